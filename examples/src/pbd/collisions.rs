//! The pairs of entities that can touch, and the systems that keep them apart.

use super::contracts::{CapsuleCollideWithCapsule, LineCollideWithPoint, PointCollideWithLine};
use super::{Bounds, Candidate, Hull, Points, Touch};
use ecs::prelude::*;

/// Exists for every body with every ground.
#[tuple(
    dyn PointCollideWithLine,
    dyn LineCollideWithPoint,
    init = |body, ground| PointLineCollisionTuple { friction: body.friction().midpoint(ground.friction()) },
)]
#[derive(Clone, Debug)]
pub struct PointLineCollisionTuple {
    friction: f32,
}

/// Exists for every two bodies whose [`Bounds`] overlap.
#[tuple(
    (Bounds, dyn CapsuleCollideWithCapsule),
    (Bounds, dyn CapsuleCollideWithCapsule),
    unordered,
    bounds = (|(bounds, _)| bounds.corners(), |(bounds, _)| bounds.corners()),
    init = |(_, a), (_, b)| CapsuleCapsuleCollisionTuple::new(a, b),
)]
#[derive(Clone, Debug)]
pub struct CapsuleCapsuleCollisionTuple {
    touch: Touch,
    a_against_b: Vec<Candidate>,
    b_against_a: Vec<Candidate>,
}

impl CapsuleCapsuleCollisionTuple {
    fn new(a: &dyn CapsuleCollideWithCapsule, b: &dyn CapsuleCollideWithCapsule) -> Self {
        let touch = Touch {
            distance: a.radius() + b.radius(),
            friction: a.friction().midpoint(b.friction()),
        };
        Self {
            touch,
            a_against_b: Vec::new(),
            b_against_a: Vec::new(),
        }
    }
}

/// Fits each body's bounds to where it can get in this frame.
#[system]
pub fn update_bounds(
    bounds: &mut Bounds,
    points: &Points,
    collider: &dyn CapsuleCollideWithCapsule,
    time: Res<Time>,
) {
    *bounds = Bounds::of(points, collider.radius(), time.delta_secs());
}

type Side<'a> = (&'a Points, &'a Bounds, &'a dyn CapsuleCollideWithCapsule);

fn hull((points, bounds, collider): Side<'_>) -> Hull<'_> {
    Hull {
        points,
        bounds,
        outline: collider.outline(),
    }
}

/// Lists, once a frame, the points and edges that every substep has to test.
#[system]
pub fn list_candidates(mut pairs: Pairs<&mut CapsuleCapsuleCollisionTuple, Side, Side>) {
    pairs.par_for_each(|pair, a, b| {
        hull(a).find_candidates(hull(b), &mut pair.a_against_b);
        hull(b).find_candidates(hull(a), &mut pair.b_against_a);
    });
}

/// Keeps bodies out of grounds. Grounds are only read, so all bodies can be solved at once.
#[system]
pub fn collide_with_grounds(
    mut pairs: Pairs<
        &PointLineCollisionTuple,
        (&mut Points, &dyn PointCollideWithLine),
        &dyn LineCollideWithPoint,
    >,
    time: Res<Time>,
) {
    let h = time.delta_secs();
    pairs.par_for_each(|pair, (points, body), ground| {
        let touch = Touch {
            distance: body.radius(),
            friction: pair.friction,
        };
        points.collide_with_line(ground.line(), touch, h);
    });
}

/// Keeps bodies out of each other. Pairs that share a body keep their order, on any thread.
#[system]
pub fn collide_bodies(mut pairs: Pairs<&CapsuleCapsuleCollisionTuple, &mut Points, &mut Points>) {
    pairs.par_for_each(|pair, a, b| {
        a.collide_with_edges(b, &pair.a_against_b, pair.touch);
        b.collide_with_edges(a, &pair.b_against_a, pair.touch);
    });
}
