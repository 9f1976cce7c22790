//! The pairs of entities that can touch, and the systems that keep them apart.

use super::contracts::{CapsuleCollideWithCapsule, LineCollideWithPoint, PointCollideWithLine};
use super::{Bounds, Candidate, Hull, Points, Touch};
use ecs::prelude::*;
use serde::{Deserialize, Serialize};

/// Exists for every body with every ground.
#[tuple(dyn PointCollideWithLine, dyn LineCollideWithPoint)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PointLineCollisionTuple;

/// Exists for every two bodies whose [`Bounds`] overlap. Its state is made anew in each frame.
#[tuple(
    (Bounds, dyn CapsuleCollideWithCapsule),
    (Bounds, dyn CapsuleCollideWithCapsule),
    unordered,
    bounds = (|(bounds, _)| bounds.corners(), |(bounds, _)| bounds.corners()),
)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CapsuleCapsuleCollisionTuple {
    touch: Touch,
    a_against_b: Vec<Candidate>,
    b_against_a: Vec<Candidate>,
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

/// Works out, once a frame, how two bodies touch, and the points and edges that every substep has to test.
#[system]
pub fn list_candidates(mut pairs: Pairs<&mut CapsuleCapsuleCollisionTuple, Side, Side>) {
    pairs.par_for_each(|pair, a, b| {
        let ((.., collider_a), (.., collider_b)) = (a, b);
        pair.touch = Touch {
            distance: collider_a.radius() + collider_b.radius(),
            friction: collider_a.friction().midpoint(collider_b.friction()),
        };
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
    pairs.par_for_each(|_, (points, body), ground| {
        let touch = Touch {
            distance: body.radius(),
            friction: body.friction().midpoint(ground.friction()),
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
