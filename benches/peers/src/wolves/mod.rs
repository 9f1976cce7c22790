//! Wolves, sheep and grass, after `JuliaDynamics/ABMFrameworksComparison`, with a flat grid for the sheep.
//!
//! The libraries gather births and deaths in lists and apply them straight to the world, which is faster than
//! their commands. With threads the animals move in parallel. All else writes to a grid or to the world.

mod bevy;
mod field;
mod hecs;
mod plain;

use crate::all;
use workloads::Contender;
use workloads::wolves::Meadow;

/// Runs the model on `meadow` from its start to its last step.
pub fn wolves(meadow: Meadow) -> Vec<Contender> {
    all([
        bevy::wolves(meadow),
        hecs::wolves(meadow),
        vec![plain::wolves(meadow)],
    ])
}
