//! Boids in a world that wraps: three rules that steer, and a move. Each boid is an entity.
//!
//! Positions are in [screen units](crate::SCREEN). The rules are Craig Reynolds's (1987).

mod graphics;

use crate::{SCREEN, canvas::Canvas};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use rand::RngExt;
use serde::{Deserialize, Serialize};

solver! {
    /// The jobs of a frame, and a group that draws it.
    pub Flock {
        jobs { separate, align, gather, fly }
        group graphics(&mut Canvas) { graphics::Picture }
    }
}

/// A world of 100,000 boids that are scattered at random, and its solver.
pub fn build(seed: u64) -> Result<(World, Flock), ecs::Error> {
    build_with_population(seed, 100_000)
}

/// As [`build`], for another number of boids.
pub fn build_with_population(seed: u64, population: u32) -> Result<(World, Flock), ecs::Error> {
    let (mut world, mut random) = (World::new(), crate::seeded(seed));
    world.spawn_batch((0..population).map(|_| {
        let [place, heading] = random.random::<[[f32; 2]; 2]>().map(Vec2::from);
        boid(place * SCREEN, heading - 0.5)
    }));
    let solver = Flock::new(&mut world)?;
    Ok((world, solver))
}

/// The components of a boid at `place` that flies along `heading`.
pub fn boid(place: Vec2, heading: Vec2) -> (Position, Heading, Steering) {
    let heading = Heading(heading.normalize_or(Vec2::X));
    (Position(place), heading, Steering::default())
}

/// How far a boid flies in a second.
pub const SPEED: f32 = 40.0;
/// How far a boid sees.
pub const SIGHT: f32 = 4.0;
/// How near another boid may come before this one turns away.
pub const ROOM: f32 = 2.5;
// How hard each rule turns a boid.
const SEPARATION: f32 = 12.0;
const ALIGNMENT: f32 = 40.0;
const COHESION: f32 = 1.0;

/// Where a boid is.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position(pub Vec2);

/// Which way a boid flies, as a vector of length 1.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heading(pub Vec2);

/// Where the rules would turn a boid. They write this and not its heading, so the index is built
/// once in a frame.
#[component]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Steering(Vec2);

#[spatial_index]
fn boids(position: &Position, heading: &Heading) -> ([f32; 2], Vec2) {
    (position.0.into(), heading.0)
}

/// Steers away from each boid that is too near, and the harder the nearer.
#[system]
fn separate(position: &Position, steering: &mut Steering, flock: Near<boids>) {
    for other in flock.within_wrapped(position.0.into(), ROOM, SCREEN.into()) {
        let offset = Vec2::from(other.offset);
        steering.0 -= SEPARATION * (offset.normalize_or_zero() - offset / ROOM);
    }
}

/// Steers the way that the boids in sight fly.
#[system]
fn align(position: &Position, steering: &mut Steering, flock: Near<boids>) {
    let in_sight = flock.within_wrapped(position.0.into(), SIGHT, SCREEN.into());
    steering.0 += ALIGNMENT * mean(in_sight.map(|other| *other.value));
}

/// Steers towards the middle of the boids in sight.
#[system]
fn gather(position: &Position, steering: &mut Steering, flock: Near<boids>) {
    let in_sight = flock.within_wrapped(position.0.into(), SIGHT, SCREEN.into());
    steering.0 += COHESION * mean(in_sight.map(|other| other.offset.into()));
}

#[system]
fn fly(position: &mut Position, heading: &mut Heading, steering: &mut Steering, time: Res<Time>) {
    let turn = std::mem::take(&mut steering.0) * time.delta_secs();
    heading.0 = (heading.0 + turn).normalize_or(heading.0);
    position.0 = (position.0 + heading.0 * SPEED * time.delta_secs()).rem_euclid(SCREEN);
}

/// A boid is in its own sight, so there is always a vector.
fn mean(vectors: impl Iterator<Item = Vec2>) -> Vec2 {
    let (sum, count) = vectors.fold((Vec2::ZERO, 0.0), |(sum, count), it| {
        (sum + it, count + 1.0)
    });
    sum / count
}
