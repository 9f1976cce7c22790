//! Rows that spawn unevenly, so that their ids leave gaps.

use crate::live_bytes;
use anyhow::Result;
use ecs::prelude::*;
use rand::RngExt;

const NESTS: u32 = 1000;
const BURST: u32 = 1_000_000;

#[component]
struct Nest(u32);

#[component]
struct FramesLeft(u32);

#[system]
fn burst_from_a_row(nest: &Nest, mut commands: Commands) {
    if nest.0 == 500 {
        (0..BURST).for_each(|life| _ = commands.spawn(FramesLeft(life)));
    }
}

#[system]
fn burst(mut commands: Commands) {
    (0..BURST).for_each(|life| _ = commands.spawn(FramesLeft(life)));
}

/// The one nest that breeds in this frame. With none, each may, so the largest frame keeps growing.
#[resource]
struct Chosen(Option<u32>);

#[system]
fn choose(mut chosen: ResMut<Chosen>, mut random: Random) {
    chosen.0 = chosen.0.map(|_| random.random_range(0..NESTS));
}

#[system]
fn breed(nest: &Nest, chosen: Res<Chosen>, mut random: Random, mut commands: Commands) {
    if (chosen.0).map_or_else(|| random.random_ratio(1, NESTS), |it| it == nest.0) {
        for _ in 0..random.random_range(1..200) {
            commands.spawn(FramesLeft(random.random_range(1..20)));
        }
    }
}

#[system]
fn expire(entity: Entity, left: &mut FramesLeft, mut commands: Commands) {
    left.0 -= 1;
    if left.0 == 0 {
        commands.despawn(entity);
    }
}

solver! { RowBurst { jobs { burst_from_a_row } } }
solver! { Burst { jobs { burst } } }
solver! { Uneven { needs(Chosen) jobs { choose, breed, expire } } }

fn nests() -> World {
    (0..NESTS).map(Nest).collect()
}

/// The bytes held after one row of 1,000 has spawned a million on threads, over those after a
/// system that is called once has, whose ids have no gaps.
pub fn cost_of_gaps() -> Result<f64> {
    let (before, mut dense) = (live_bytes(), nests());
    let mut solver = Burst::new(&mut dense)?;
    solver.update(&mut dense)?;
    let (between, mut world) = (live_bytes(), nests());
    let mut solver = RowBurst::new(&mut world)?;
    solver.set_executor(Executor::Parallel);
    solver.update(&mut world)?;
    Ok((live_bytes() - between) / (between - before))
}

/// The most bytes held after any of `frames` frames, over the most after any of the first `early`.
pub fn growth(early: u64, frames: u64, one_nest_a_frame: bool) -> Result<f64> {
    let (before, mut world) = (live_bytes(), nests());
    let mut solver = Uneven::new(&mut world, Chosen(one_nest_a_frame.then_some(0)))?;
    solver.set_executor(Executor::Serial);
    let (mut early_peak, mut peak) = (0.0, 0.0);
    for frame in 0..frames {
        solver.update(&mut world)?;
        peak = f64::max(peak, live_bytes() - before);
        if frame < early {
            early_peak = peak;
        }
    }
    Ok(peak / early_peak)
}
