//! The points of a body, and how they move when nothing holds them.

use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// The state of a body: four arrays with one item for each point.
#[component(requires(Bounds, Vertices))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Points {
    /// Where each point is. Constraints move these.
    pub position: Vec<Vec2>,
    /// Where each point was when the substep began.
    pub previous: Vec<Vec2>,
    /// How fast each point moved in the last substep.
    pub velocity: Vec<Vec2>,
    /// One over each point's mass. Nothing can push a point that has 0.
    pub inverse_mass: Vec<f32>,
}

impl Points {
    /// Points at rest, each given as its position and inverse mass.
    pub fn new(points: impl IntoIterator<Item = (Vec2, f32)>) -> Self {
        let (position, inverse_mass): (Vec<_>, _) = points.into_iter().unzip();
        Self {
            previous: position.clone(),
            velocity: vec![Vec2::ZERO; position.len()],
            position,
            inverse_mass,
        }
    }

    /// Starts a substep of `h` seconds by moving each point as if it were free.
    pub fn predict(&mut self, acceleration: Vec2, damping: f32, h: f32) {
        self.previous.copy_from_slice(&self.position);
        let moving = self.position.iter_mut().zip(&mut self.velocity);
        for ((position, velocity), &w) in moving.zip(&self.inverse_mass) {
            if w > 0.0 {
                *velocity += (acceleration - damping * *velocity) * h;
                *position += *velocity * h;
            }
        }
    }

    /// Ends a substep of `h` seconds by setting each velocity from how far its point really went.
    pub fn derive_velocities(&mut self, h: f32) {
        let paths = self.position.iter().zip(&self.previous);
        for (velocity, (position, previous)) in self.velocity.iter_mut().zip(paths) {
            *velocity = (position - previous) / h;
        }
    }

    /// The centre of mass. It has no meaning if a point is immovable.
    pub fn center_of_mass(&self) -> Vec2 {
        let (mut moment, mut mass) = (Vec2::ZERO, 0.0);
        for (position, w) in self.position.iter().zip(&self.inverse_mass) {
            moment += position / w;
            mass += 1.0 / w;
        }
        moment / mass
    }

    /// The speed of the fastest point.
    pub fn top_speed(&self) -> f32 {
        self.velocity
            .iter()
            .map(|v| v.length_squared())
            .fold(0.0, f32::max)
            .sqrt()
    }
}

/// A box that holds everything that a body can touch in this frame.
#[component]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Bounds {
    /// The lower left corner.
    pub min: Vec2,
    /// The upper right corner.
    pub max: Vec2,
    /// How far the box reaches beyond the points.
    pub margin: f32,
}

impl Bounds {
    /// The bounds of a body with a collision radius, for a frame of `dt` seconds.
    pub fn of(points: &Points, radius: f32, dt: f32) -> Self {
        /// Room for the speed that a body gains during the frame.
        const SLACK: f32 = 0.1;
        Self::around(&points.position, radius + SLACK + dt * points.top_speed())
    }

    /// The box that reaches `margin` beyond `positions`.
    pub fn around(positions: &[Vec2], margin: f32) -> Self {
        let min = positions.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        let max = positions
            .iter()
            .copied()
            .fold(Vec2::NEG_INFINITY, Vec2::max);
        Self {
            min: min - margin,
            max: max + margin,
            margin,
        }
    }

    /// Whether two boxes share a point.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// Both corners, as a tuple's `bounds` option takes them.
    pub fn corners(&self) -> ([f32; 2], [f32; 2]) {
        (self.min.into(), self.max.into())
    }
}

/// A body's positions at the end of the last frame, for drawing.
#[component]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Vertices(pub Vec<Vec2>);
