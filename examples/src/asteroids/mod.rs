//! A small, complete game: a title screen, waves of rocks, a score, three lives and a pause.
//!
//! Positions are in [screen units](crate::SCREEN). Without a keyboard, the game plays itself.

mod controls;
mod data;
mod graphics;
mod motion;
mod rules;

pub use data::*;

use crate::canvas::Canvas;
use crate::input::{has_keyboard, pause_held};
use controls::{autopilot, fire_held, read_keyboard};
use ecs::prelude::*;
use motion::{burn_out, drift, fire, spin, steer};
use rules::*;

solver! {
    /// The whole game.
    pub Asteroids {
        entering(Screen::Playing) { start_game }
        jobs {
            when(has_keyboard) { read_keyboard },
            when(!has_keyboard) { autopilot },
            // Only a fresh press counts, so a trigger that is still held skips no screen.
            on_enter(fire_held) { during(Screen::Title | Screen::GameOver) { play } },
            on_enter(pause_held) { toggle_pause },
            when(!paused) {
                fixed(60) {
                    when(no_rocks) { start_wave },
                    during(Screen::Playing) { launch_ship, steer, fire },
                    parallel { drift, spin, burn_out },
                    shoot_rocks,
                    crash_ship,
                    split_rocks,
                    parallel { explode, keep_score },
                },
            },
        }
        group graphics(&mut Canvas) { graphics::Picture }
    }
}

/// A world on the title screen, and its solver.
pub fn build(seed: u64) -> Result<(World, Asteroids), ecs::Error> {
    let mut world = World::new();
    world.set_seed(seed);
    let solver = Asteroids::new(&mut world)?;
    Ok((world, solver))
}
