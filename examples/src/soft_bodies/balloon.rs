//! A constraint that the physics library knows nothing about.

use crate::pbd::{Points, Rope, Stiffness};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// The air inside a ring of rope, which keeps the area that the ring encloses.
#[component(on(Rope))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Balloon {
    /// The area at rest: positive if the ring runs anticlockwise.
    pub area: f32,
    /// How hard the air pushes back.
    pub stiffness: Stiffness,
}

impl Balloon {
    /// Fills a ring as it is now.
    pub fn new(ring: &Points) -> Self {
        Self {
            area: enclosed_area(&ring.position),
            stiffness: Stiffness::compliant(1e-4),
        }
    }
}

/// Moves the points of a balloon towards its area at rest. It belongs in the slot `constraints`.
#[system]
pub fn keep_air(points: &mut Points, balloon: &Balloon, time: Res<Time>) {
    let (p, w) = (&mut points.position, &points.inverse_mass);
    let count = p.len();
    // How the area grows when a point moves depends only on its two neighbours.
    let gradient = |before: Vec2, after: Vec2| (before - after).perp() / 2.0;
    let weights = (0..count)
        .map(|i| w[i] * gradient(p[(i + count - 1) % count], p[(i + 1) % count]).length_squared());
    let weight = weights.sum::<f32>() + balloon.stiffness.slack(time.delta_secs());
    if count < 3 || weight <= 0.0 {
        return;
    }
    let scale = balloon.stiffness.factor * (balloon.area - enclosed_area(p)) / weight;
    let (first, mut before) = (p[0], p[count - 1]);
    for i in 0..count {
        let shift = scale * w[i] * gradient(before, p.get(i + 1).copied().unwrap_or(first));
        before = p[i];
        p[i] += shift;
    }
}

fn enclosed_area(ring: &[Vec2]) -> f32 {
    let fan = ring
        .windows(2)
        .map(|edge| (edge[0] - ring[0]).perp_dot(edge[1] - ring[0]));
    fan.sum::<f32>() / 2.0
}
