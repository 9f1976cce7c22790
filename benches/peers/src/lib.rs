//! Each workload in other libraries, in plain loops, and tuned by hand.
//!
//! This crate does not depend on `ecs`, so a change there never rebuilds it. Each function gives
//! every contender for one workload, and each module holds one library's side of them.

mod bare_effects;
mod bevy;
mod bevy_changes;
mod bevy_effects;
mod bevy_growth;
mod bevy_links;
#[cfg(feature = "scenes")]
mod bevy_scenes;
mod bevy_trees;
pub mod circles;
mod components;
pub mod everyday;
mod flecs;
mod flecs_links;
mod gecs;
mod gecs_tables;
mod hashes;
mod hecs;
mod hecs_saves;
mod legion;
mod lookups;
mod mixed;
pub mod pairs;
pub mod plain;
mod shipyard;
mod sky;
mod tuned;
mod units;
mod wolves;

pub use bevy::recorded_motion as bevy_motion;
pub use bevy_changes::{Writes, changed, events};
pub use bevy_growth::{clone_trees, spawn_children};
#[cfg(feature = "scenes")]
pub use bevy_scenes::scenes;
pub use bevy_trees::transforms;
pub use hashes::hashes;
pub use hecs_saves::{TrialDecode, save_and_load};
pub use lookups::rebuilt_map;
pub use mixed::mixed;
pub use tuned::work_alone;
pub use wolves::wolves;

use workloads::Contender;
use workloads::effects::Effect;
use workloads::links::Fate;
use workloads::motion::Scene;

/// Whether a contender uses its library's threads.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Threads {
    Off,
    On,
}

impl Threads {
    /// One contender without threads and one with, each given its variant's name.
    fn both(contender: impl Fn(Self, &'static str) -> Contender) -> Vec<Contender> {
        vec![
            contender(Self::Off, "serial"),
            contender(Self::On, "threads"),
        ]
    }
}

fn all<const N: usize>(lists: [Vec<Contender>; N]) -> Vec<Contender> {
    lists.into_iter().flatten().collect()
}

/// Runs the systems of `scene` over its bodies.
pub fn motion(scene: Scene) -> Vec<Contender> {
    all([
        bevy::motion(scene),
        flecs::motion(scene),
        vec![gecs::motion(scene)],
        hecs::motion(scene),
        legion::motion(scene),
        shipyard::motion(scene),
        sky::motion(scene),
        vec![plain::motion(scene)],
        tuned::motion(scene),
    ])
}

/// Relaxes every cloud of points.
pub fn costly() -> Vec<Contender> {
    all([
        bevy::costly(),
        flecs::costly(),
        vec![gecs::costly()],
        hecs::costly(),
        legion::costly(),
        shipyard::costly(),
        sky::costly(),
        vec![plain::costly()],
        tuned::costly(),
    ])
}

/// Spawns `count` bodies into a new world. Making and dropping the world is off the clock.
///
/// All start from one list of bodies, so a form that takes columns fills them on the clock.
pub fn spawn_batch(count: usize) -> Vec<Contender> {
    all([
        vec![
            bevy::spawn_batch(count),
            flecs::spawn_batch(count),
            gecs::spawn_batch(count),
            shipyard::spawn_batch(count),
            plain::spawn_batch(count),
        ],
        hecs::spawn_batch(count),
        legion::spawn_batch(count),
        sky::spawn_batch(count),
    ])
}

/// Inserts a component on each of `count` bodies, then removes it, in libraries that move rows between tables.
pub fn insert_remove(count: usize) -> Vec<Contender> {
    all([
        bevy::insert_remove(count),
        vec![
            flecs::insert_remove(count),
            hecs::insert_remove(count),
            legion::insert_remove(count),
            sky::insert_remove(count),
        ],
    ])
}

/// As [`insert_remove`], with the component in a sparse set.
pub fn insert_remove_sparse(count: usize) -> Vec<Contender> {
    all([
        bevy::insert_remove_sparse(count),
        vec![
            flecs::insert_remove_sparse(count),
            shipyard::insert_remove(count),
        ],
    ])
}

/// Looks up the position of each of `count` bodies by its id, in shuffled order.
pub fn get(count: usize) -> Vec<Contender> {
    all([
        bevy::get(count),
        hecs::get(count),
        vec![
            flecs::get(count),
            gecs::get(count),
            legion::get(count),
            shipyard::get(count),
            sky::get(count),
        ],
    ])
}

/// Despawns the last frame's bodies and spawns `count` more, through commands. gecs and shipyard have none.
pub fn commands(count: usize) -> Vec<Contender> {
    all([
        bevy::commands(count),
        vec![
            flecs::commands(count),
            hecs::commands(count),
            sky::commands(count),
        ],
        legion::commands(count),
    ])
}

/// Entities that do some work each, and have `effect`.
pub fn effects(effect: Effect) -> Vec<Contender> {
    all([bevy_effects::effects(effect), bare_effects::effects(effect)])
}

/// Links each item to its holder, sums the weights of each holder's items, and unlinks each item.
pub fn links() -> Vec<Contender> {
    all([bevy_links::cycle(), flecs_links::cycle()])
}

/// Despawns the holder of all items.
pub fn hub(fate: Fate) -> Vec<Contender> {
    all([bevy_links::hub(fate), flecs_links::hub(fate)])
}
