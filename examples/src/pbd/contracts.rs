//! What the systems ask of a body. They know no component but its [`Points`].

use super::{EdgeLength, Line, Outline, Pin, Stiffness, TriangleArea};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;

/// Makes a body move. A body should carry only one implementer.
#[contract]
pub trait PositionBasedDynamics {
    /// Added to gravity.
    fn acceleration(&self) -> Vec2;
    /// Added to the world's damping.
    fn damping(&self) -> f32;
}

/// Fixes points in place. They must be immovable.
#[contract]
pub trait PositionHardConstraints {
    /// The points and their targets.
    fn pins(&self) -> &[Pin];
}

/// Pulls points towards targets.
#[contract]
pub trait PositionSoftConstraints {
    /// The points and their targets.
    fn pins(&self) -> &[Pin];
    /// How hard they are pulled.
    fn stiffness(&self) -> Stiffness;
}

/// Resists stretching.
#[contract]
pub trait EdgeLengthConstraints {
    /// The edges and their lengths.
    fn edges(&self) -> &[EdgeLength];
    /// How strictly the lengths are kept.
    fn stiffness(&self) -> Stiffness;
}

/// Resists squashing.
#[contract]
pub trait TriangleAreaConstraints {
    /// The triangles and their areas.
    fn triangles(&self) -> &[TriangleArea];
    /// How strictly the areas are kept.
    fn stiffness(&self) -> Stiffness;
}

/// Keeps the shape of a whole body, which must have no immovable point.
#[contract]
pub trait ShapeMatchingConstraint {
    /// Each point at rest, from the centre of mass.
    fn offsets(&self) -> &[Vec2];
    /// The share of each correction that is applied, from 0 to 1.
    fn factor(&self) -> f32;
}

/// Makes a body collide with grounds.
#[contract]
pub trait PointCollideWithLine {
    /// How far its points stay from a ground.
    fn radius(&self) -> f32;
    /// Its coefficient of friction.
    fn friction(&self) -> f32;
}

/// Makes an entity a ground.
#[contract]
pub trait LineCollideWithPoint {
    /// Its surface.
    fn line(&self) -> Line;
    /// Its coefficient of friction.
    fn friction(&self) -> f32;
}

/// Makes a body collide with other bodies, as a capsule around each edge of its outline.
#[contract]
pub trait CapsuleCollideWithCapsule {
    /// The radius of the capsules.
    fn radius(&self) -> f32;
    /// Its coefficient of friction.
    fn friction(&self) -> f32;
    /// The edges, and their ends.
    fn outline(&self) -> &Outline;
}
