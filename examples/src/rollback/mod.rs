//! A race between two players, and all that it takes to play it over a network with ggrs.

mod lossy;
mod peer;

pub use lossy::{Conditions, LossySocket};
pub use peer::{Netplay, Peer};

use ecs::prelude::*;
use rand::RngExt;
use serde::{Deserialize, Serialize};
use std::time::{SystemTime, UNIX_EPOCH};

/// Frames a second.
pub const RATE: u32 = 60;
/// The frame in which [`gust`] blows.
pub const GUST: u64 = 30;

solver! {
    /// One frame. Its input is how hard each player pushes.
    pub Race {
        on_start { line_up }
        jobs([i8; 2]) { run, skid, fade, gust.disabled() }
    }
}

/// One of the two.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Runner {
    player: usize,
    /// How far it has come.
    pub position: f64,
    speed: f64,
}

/// Left behind by a runner who brakes, so a wrong guess also gets entities and their ids wrong.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SkidMark {
    position: f64,
    frames_left: u32,
}

#[system]
fn line_up(mut commands: Commands) {
    commands.spawn_batch([0, 1].map(|player| Runner {
        player,
        position: 0.0,
        speed: 0.0,
    }));
}

#[system]
fn run(runner: &mut Runner, pushes: In<[i8; 2]>, time: Res<Time>) {
    runner.speed += f64::from(pushes[runner.player]) * time.delta_secs_f64();
    runner.position += runner.speed * time.delta_secs_f64();
}

#[system]
fn skid(runner: &Runner, pushes: In<[i8; 2]>, mut random: Random, mut commands: Commands) {
    if pushes[runner.player] < 0 {
        commands.spawn(SkidMark {
            position: runner.position,
            frames_left: random.random_range(10..40),
        });
    }
}

#[system]
fn fade(me: Entity, mark: &mut SkidMark, mut commands: Commands) {
    mark.frames_left -= 1;
    if mark.frames_left == 0 {
        commands.despawn(me);
    }
}

/// A mistake on purpose, which is off unless it is enabled: it reads the clock of the machine.
#[system]
pub fn gust(runner: &mut Runner, time: Res<Time>) {
    if time.frame() == GUST && runner.player == 1 {
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        runner.speed += f64::from(now.unwrap_or_default().subsec_nanos()) * 1e-9;
    }
}

/// What a player really does in a frame.
pub fn push(player: usize, frame: ggrs::Frame) -> i8 {
    [3, -1, 2, -2][frame as usize / (9 + 3 * player) % 4]
}
