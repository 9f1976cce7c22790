//! One frame of physics: its settings, its systems and their order.

use super::bodies::*;
use super::collisions::*;
use super::contracts::*;
use super::{Points, Vertices};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

schedule! {
    /// Advances every body by the frame's time. Nest it in a solver's `jobs`.
    ///
    /// The slot `constraints` runs in each substep, after the library's constraints and before collisions.
    pub Physics {
        provides(Forces)
        // The systems see these only through contracts, so a save has to be told of them.
        stores(Mesh, Rope, Ground, Dynamics, HardPins, SoftPins, Edges, Areas, Rigid, Collider)
        on_start { start_forces }
        jobs {
            when(time_passes) {
                accept_forces,
                update_bounds,
                recheck::<CapsuleCapsuleCollisionTuple>,
                list_candidates,
                substeps(substep_count) {
                    begin_substep,
                    solve_hard_pins,
                    solve_soft_pins,
                    solve_edge_lengths,
                    solve_triangle_areas,
                    match_shapes,
                    slot(constraints),
                    collide_with_grounds,
                    collide_bodies,
                    end_substep,
                },
            },
            copy_vertices,
        }
    }
}

/// The acceleration of every body.
#[configuration(default)]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Gravity(pub Vec2);

impl Default for Gravity {
    fn default() -> Self {
        Self(Vec2::new(0.0, -9.81))
    }
}

/// The rate, per second, at which every body loses speed.
#[configuration(default)]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Damping(pub f32);

/// How many steps a frame is cut into. More make bodies stiffer, and cost more.
#[configuration(default)]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Substeps(pub u32);

impl Default for Substeps {
    fn default() -> Self {
        Self(8)
    }
}

/// The last finite [`Gravity`] and [`Damping`]. One frame with another would ruin every body for good.
#[resource]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Forces {
    gravity: Vec2,
    damping: f32,
}

#[solver_action]
fn start_forces(mut commands: Commands) {
    commands.insert_resource(Forces {
        gravity: Gravity::default().0,
        damping: Damping::default().0,
    });
}

#[system]
fn accept_forces(gravity: Res<Gravity>, damping: Res<Damping>, mut forces: ResMut<Forces>) {
    if gravity.0.is_finite() && damping.0.is_finite() {
        (forces.gravity, forces.damping) = (gravity.0, damping.0);
    }
}

/// Velocities are distances over the time, so a frame that takes none is skipped.
#[condition]
pub fn time_passes(time: Res<Time>) -> bool {
    !time.delta().is_zero()
}

/// The count that [`Substeps`] holds.
#[condition]
pub fn substep_count(substeps: Res<Substeps>) -> u32 {
    substeps.0
}

/// Moves each body as if nothing held it. Inside `substeps`, the time is that of one substep.
#[system]
fn begin_substep(
    points: &mut Points,
    body: &dyn PositionBasedDynamics,
    forces: Res<Forces>,
    time: Res<Time>,
) {
    points.predict(
        forces.gravity + body.acceleration(),
        forces.damping + body.damping(),
        time.delta_secs(),
    );
}

/// Solves every [`PositionHardConstraints`].
#[system]
pub fn solve_hard_pins(points: &mut Points, hard: &dyn PositionHardConstraints) {
    points.solve_hard_pins(hard.pins());
}

/// Solves every [`PositionSoftConstraints`].
#[system]
pub fn solve_soft_pins(points: &mut Points, soft: &dyn PositionSoftConstraints, time: Res<Time>) {
    points.solve_soft_pins(soft.pins(), soft.stiffness(), time.delta_secs());
}

/// Solves every [`EdgeLengthConstraints`].
#[system]
pub fn solve_edge_lengths(
    points: &mut Points,
    lengths: &dyn EdgeLengthConstraints,
    time: Res<Time>,
) {
    points.solve_edge_lengths(lengths.edges(), lengths.stiffness(), time.delta_secs());
}

/// Solves every [`TriangleAreaConstraints`].
#[system]
pub fn solve_triangle_areas(
    points: &mut Points,
    areas: &dyn TriangleAreaConstraints,
    time: Res<Time>,
) {
    points.solve_triangle_areas(areas.triangles(), areas.stiffness(), time.delta_secs());
}

/// Solves every [`ShapeMatchingConstraint`].
#[system]
pub fn match_shapes(points: &mut Points, shape: &dyn ShapeMatchingConstraint) {
    points.match_shape(shape.offsets(), shape.factor());
}

/// Turns the distance that each point went into its velocity.
#[system(with(dyn PositionBasedDynamics))]
pub fn end_substep(points: &mut Points, time: Res<Time>) {
    points.derive_velocities(time.delta_secs());
}

/// Publishes the frame's result for drawing.
#[system]
pub fn copy_vertices(vertices: &mut Vertices, points: &Points) {
    vertices.0.clone_from(&points.position);
}
