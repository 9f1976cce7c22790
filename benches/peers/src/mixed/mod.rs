//! Seven mixed systems, after `abeimler/ecs_benchmark`, in other libraries and in `Vec`s.
//!
//! The screen has one writer, so each library draws on one thread, as `ecs` does.

mod bevy;
mod components;
mod flecs;
mod gecs;
mod hecs;
mod legion;
mod shipyard;
mod sky;
mod vecs;

use crate::all;
use workloads::Contender;

/// Runs the seven mixed systems over `entities` actors.
pub fn mixed(entities: usize) -> Vec<Contender> {
    all([
        bevy::mixed(entities),
        flecs::mixed(entities),
        vec![gecs::mixed(entities)],
        hecs::mixed(entities),
        legion::mixed(entities),
        shipyard::mixed(entities),
        sky::mixed(entities),
        vec![vecs::plain(entities)],
        vecs::tuned(entities),
    ])
}
