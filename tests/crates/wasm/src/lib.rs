//! A solver for `wasm32-unknown-unknown`, where starting a thread fails and reading a clock traps.

pub mod colony;
mod exchange;

use std::time::{Duration, Instant};

use ecs::prelude::*;
use ecs::transform::glam::Vec3;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};

#[component]
struct Velocity(f32);

#[component]
struct Age(u32);

#[entity_kind]
struct Beacon;

#[tuple(Beacon, Age)]
#[derive(Default)]
struct Sighting;

#[system]
fn advance(transform: &mut LocalTransform, velocity: &Velocity, time: Res<Time>) {
    transform.position += Vec3::X * velocity.0 * time.delta_secs();
}

#[system]
fn grow(mut ages: Query<&mut Age>) {
    ages.par_for_each(|age| age.0 += 1);
}

#[system]
fn sight(mut pairs: Pairs<&Sighting, Entity, &mut Age>) {
    pairs.par_for_each(|_, _, age| age.0 += 10);
}

solver! { Game { jobs { parallel { advance, grow }, sight, Transforms } } }

/// Plays four half seconds on the executor of that number, and gives the sum of all places and ages.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn play(executor: usize, entities: u32) -> f64 {
    let mut world = World::new();
    world.spawn(Beacon);
    world.spawn_batch((0..entities).map(|_| (LocalTransform::default(), Velocity(3.0), Age(0))));
    let mut game = Game::new(&mut world).unwrap();
    game.set_executor([Executor::Auto, Executor::Serial, Executor::Parallel][executor]);
    game.start_timings();
    for _ in 0..4 {
        world.advance_time(Duration::from_millis(500));
        game.update(&mut world).unwrap();
    }
    let rows = world.query::<(&LocalToWorld, &Age)>().into_iter();
    rows.map(|(pose, age)| f64::from(pose.position().x) + f64::from(age.0))
        .sum()
}

/// Shows what would happen if `ecs` did the same.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn read_clock() {
    std::hint::black_box(Instant::now());
}

/// Counts the aged entities in a group that also has a table with none. The query's position for
/// that table is `u32::MAX`, which here is the largest `usize`.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn count_in_group() -> u32 {
    let (mut world, mut count) = (World::new(), 0);
    world.spawn(Velocity(1.0));
    world.spawn((Velocity(1.0), Age(0)));
    let moving = world.component_group(Filter::new().all_of::<Velocity>());
    world.query::<&Age>().for_each_in(&moving, |_| count += 1);
    count
}
