//! The Circles model: agents in 3D that push their near neighbours away and pull the farther ones in.
//!
//! The model, its starting positions and its statistic are those of the benchmark of FLAME GPU 2,
//! `FLAMEGPU/FLAMEGPU2-circles-benchmark`.

use ecs::prelude::*;
use ecs::transform::glam::{IVec3, Vec3, ivec3};
use rand_mt::Mt64;

solver! {
    /// One step of the model.
    pub Circles { jobs { push } }
}

/// How far an agent sees.
pub const RADIUS: f32 = 2.0;
/// The length of a published run.
pub const STEPS: u32 = 200;

/// Where an agent is.
#[component]
#[derive(Clone, Copy, Debug)]
pub struct Position(pub Vec3);

#[spatial_index]
fn agents(position: &Position) -> ([f32; 3], ()) {
    (position.0.into(), ())
}

/// The index stands still while this runs, so each agent sees where the others were before the step.
#[system]
fn push(position: &mut Position, others: Near<agents>) {
    let (mut sum, mut count) = (Vec3::ZERO, 0.0f32);
    for other in others.within(position.0.into(), RADIUS) {
        let distance = other.distance_squared.sqrt();
        if distance > 0.0 && distance < RADIUS {
            #[expect(clippy::approx_constant, reason = "the model rounds it so")]
            let force = 0.05 * (distance / RADIUS * 3.141 * -2.0).sin();
            sum += force * Vec3::from(other.offset) / distance;
            count += 1.0;
        }
    }
    position.0 += sum / count.max(1.0);
}

/// A world of `width`³ agents in a cube of that width around the origin, and its solver.
pub fn build(width: u8, seed: u64) -> Result<(World, Circles), ecs::Error> {
    let (mut world, mut random, side) = (World::new(), Mt64::new(seed), f32::from(width));
    let mut coordinate = || random.next_u64() as f32 / u64::MAX as f32 * side - side / 2.0;
    let agent = |_| Position(Vec3::new(coordinate(), coordinate(), coordinate()));
    world.spawn_batch((0..u32::from(width).pow(3)).map(agent));
    let solver = Circles::new(&mut world)?;
    Ok((world, solver))
}

/// The mean number of agents in the 27 cells around an agent, itself included. The cells cut up the
/// starting cube, are [`RADIUS`] wide, and each also holds the agents outside that are nearest to it.
pub fn crowding(world: &World, width: u8) -> f64 {
    let half = f32::from(width) / 2.0;
    let last = (f32::from(width) / RADIUS).ceil() as i32 - 1;
    // An empty cell at each end of each axis spares a test for the border.
    let side = last + 3;
    let slot = |cell: IVec3| cell.dot(ivec3(1, side, side * side));
    let mut counts = vec![0u32; side.pow(3) as usize];
    for position in world.query::<&Position>() {
        let cell = ((position.0 + half) / RADIUS).as_ivec3();
        counts[slot(cell.clamp(IVec3::ZERO, IVec3::splat(last)) + 1) as usize] += 1;
    }
    let around = Vec::from_iter((0..27).map(|it| slot(ivec3(it % 3, it / 3 % 3, it / 9) - 1)));
    let mut seen = 0;
    for (cell, &count) in (0..).zip(&counts).filter(|(_, count)| **count > 0) {
        let others: u32 = around.iter().map(|by| counts[(cell + by) as usize]).sum();
        seen += u64::from(count) * u64::from(others);
    }
    seen as f64 / world.len() as f64
}

/// What FLAME GPU publishes for seed 0: the mean of [`crowding`] before each of [`STEPS`] steps.
pub fn published(width: u8) -> Option<f64> {
    match width {
        22 => Some(181.4200),
        40 => Some(194.3185),
        100 => Some(204.5084),
        _ => None,
    }
}
