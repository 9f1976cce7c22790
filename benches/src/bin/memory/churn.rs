//! A long run in which entities and events come and go, and one reader is disabled.

use crate::live_bytes;
use anyhow::{Result, ensure};
use ecs::prelude::*;

const BIRTHS: u64 = 100;
const LONGEST_LIFE: u64 = 10;

#[component]
struct FramesLeft(u64);

#[event]
struct Died;

#[resource(default)]
#[derive(Default)]
struct Deaths(u64);

#[system]
fn emit(mut commands: Commands) {
    for index in 0..BIRTHS {
        commands.spawn(FramesLeft(1 + index % LONGEST_LIFE));
    }
}

#[system]
fn expire(
    entity: Entity,
    left: &mut FramesLeft,
    mut died: EventWriter<Died>,
    mut commands: Commands,
) {
    left.0 -= 1;
    if left.0 == 0 {
        died.send(Died);
        commands.despawn(entity);
    }
}

#[system]
fn count(mut died: EventReader<Died>, mut deaths: ResMut<Deaths>) {
    deaths.0 += died.read().count() as u64;
}

#[system]
fn count_again(died: EventReader<Died>, deaths: ResMut<Deaths>) {
    count(died, deaths);
}

solver! { Churn { jobs { emit, expire, count, count_again.disabled() } } }

/// The most bytes held after any of `frames` frames, over the most after any of the first `early`.
pub fn growth(early: u64, frames: u64) -> Result<f64> {
    let before = live_bytes();
    let mut world = World::new();
    let mut churn = Churn::new(&mut world)?;
    // Rayon's queues grow and shrink on their own, which is not what this run is about.
    churn.set_executor(Executor::Serial);
    let (mut early_peak, mut peak) = (0.0, 0.0);
    for frame in 0..frames {
        churn.update(&mut world)?;
        peak = f64::max(peak, live_bytes() - before);
        if frame < early {
            early_peak = peak;
        }
    }
    let deaths = world.resource::<Deaths>().map_or(0, |deaths| deaths.0);
    ensure!(
        deaths + world.len() as u64 == frames * BIRTHS,
        "a death was missed or counted twice"
    );
    Ok(peak / early_peak)
}
