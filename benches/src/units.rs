//! Components with named fields and serde, and worlds of them.

use ecs::prelude::*;
use serde::{Deserialize, Serialize};
use workloads::Checksum;
use workloads::saves::{Unit, units};

#[component]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Position {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[component]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Velocity {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

#[component]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Health {
    pub now: u32,
    pub max: u32,
}

solver! { pub(crate) Keeping { stores(Position, Velocity, Health) } }

pub(crate) fn parts(unit: Unit) -> (Position, Velocity, Health) {
    let ([x, y, z], [u, v, w], [now, max]) = (unit.position, unit.velocity, unit.health);
    (
        Position { x, y, z },
        Velocity { x: u, y: v, z: w },
        Health { now, max },
    )
}

/// A world of units, and a solver that knows their types.
pub struct Game {
    pub(crate) world: World,
    pub(crate) solver: Keeping,
}

impl Game {
    /// A game of `count` units in one table.
    pub fn new(count: usize) -> Self {
        let mut game = Self::empty();
        game.world.spawn_batch(units(count).map(parts));
        game
    }

    /// A game with no entities and no table for them.
    pub fn empty() -> Self {
        let mut world = World::new();
        let solver = Keeping::new(&mut world).expect("it needs nothing");
        Self { world, solver }
    }

    /// Writes a save to `output`.
    pub fn save(&self, output: impl std::io::Write) {
        (self.solver.save(&self.world, output)).expect("all types have serde");
    }

    /// Replaces the units with those of a save.
    pub fn load(&mut self, file: &[u8]) {
        (self.solver.load(&mut self.world, file)).expect("it is a whole save");
    }

    /// The id and the digest of each unit, in the order of rows.
    fn rows(&self) -> Vec<(Entity, Checksum)> {
        let all = (self.world).query::<(Entity, &Position, &Velocity, &Health)>();
        let rows = all.iter().map(|(id, position, velocity, health)| {
            let unit = Unit {
                position: [position.x, position.y, position.z],
                velocity: [velocity.x, velocity.y, velocity.z],
                health: [health.now, health.max],
            };
            (id, unit.checksum())
        });
        rows.collect()
    }

    /// The digest of all units, without their ids.
    pub(crate) fn digest(&self) -> Checksum {
        self.rows().into_iter().map(|(_, digest)| digest).sum()
    }

    /// The digest of `copy`.
    ///
    /// # Panics
    /// Panics unless it has the ids and the values of this game, in the same order.
    pub fn verify(&self, copy: &Self) -> Checksum {
        assert!(copy.rows() == self.rows(), "the copy differs");
        copy.digest()
    }
}
