//! A whole game: colonists gather, haul, build, eat, breed and fight raiders, on a map of tiles.
//!
//! Lengths are in tiles, and times in seconds. The only function of floats that it uses is the square root,
//! so every platform gives the same checksum.

mod census;
pub mod combat;
mod data;
#[cfg(feature = "canvas")]
mod graphics;
mod labour;
mod land;
mod life;
mod motion;
mod villages;

pub use census::{Census, History};
pub use data::*;

use crate::input::{has_keyboard, pause_held, space_held};
use combat::{Attacker, Combat, Defender};
use ecs::prelude::*;
use {census::*, labour::*, land::*, life::*, motion::*, villages::*};

solver! {
    /// The whole game.
    pub Colony {
        needs(Map, Prefabs)
        stores(Torch)
        entering(Screen::Play) {
            found_villages, scatter_regions, lay_tiles, grow_plants, settle, begin_history, Count,
        }
        jobs {
            during(Screen::Menu) { when(!has_keyboard) { play } },
            on_enter(space_held) {
                during(Screen::Menu) { play.again() },
                during(Mode::Paused) { quit },
            },
            on_enter(pause_held) { toggle_pause },
            during(Mode::Running) {
                fixed(60, max_steps = 3) { Step },
                Count,
                when(died_out) { quit.again() },
            },
        }
        #[cfg(feature = "canvas")]
        group graphics(&mut crate::canvas::Canvas) { graphics::Picture }
    }
}

schedule! {
    /// A sixtieth of a second. All searches for neighbours come first, so that they share one build of their index.
    Step {
        head_for_job, rally, jostle::<Defender>, jostle::<Attacker>, breed.deferred(),
        Combat { after_damage { mourn } },
        walk,
        work, hand_over, take_in, eat, grow_old,
        parallel { choose_job, choose_plunder },
        fixed(1) { regrow, spoil, finish_houses, plan_houses, raid },
    }
}

/// A world for 2,000 colonists, at its menu, and its solver.
pub fn build(seed: u64) -> Result<(World, Colony), ecs::Error> {
    build_with_population(seed, 2_000)
}

/// As [`build`], for another number of colonists. The map grows with them.
pub fn build_with_population(seed: u64, colonists: u32) -> Result<(World, Colony), ecs::Error> {
    let parse = Prefab::parse::<Colony>;
    let prefabs = Prefabs {
        bush: parse(include_str!("prefabs/bush.ron"))?,
        colonist: parse(include_str!("prefabs/colonist.ron"))?,
        raider: parse(include_str!("prefabs/raider.ron"))?,
        site: parse(include_str!("prefabs/site.ron"))?,
        tree: parse(include_str!("prefabs/tree.ron"))?,
        village: parse(include_str!("prefabs/village.ron"))?,
    };
    let mut world = World::new();
    world.set_seed(seed);
    let solver = Colony::new(&mut world, Map::for_population(colonists), prefabs)?;
    Ok((world, solver))
}

#[system]
fn play(mut commands: Commands) {
    commands.set_state(Screen::Play);
}

#[system]
fn quit(mut commands: Commands) {
    commands.set_state(Screen::Menu);
}

#[system]
fn toggle_pause(mode: Res<Mode>, mut commands: Commands) {
    commands.set_state(match *mode {
        Mode::Running => Mode::Paused,
        Mode::Paused => Mode::Running,
    });
}
