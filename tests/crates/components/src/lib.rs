//! Components that implement the contracts of another crate.

use ecs::{Entity, World, component};
use ecs_tests_contracts::{Erodes, Massive};

/// A rock of some kilograms.
#[component(implements(Erodes))]
pub struct Rock(pub u32);

impl Massive for Rock {
    fn mass(&self) -> u32 {
        self.0
    }
}

impl Erodes for Rock {
    fn erode(&mut self) {
        self.0 -= 1;
    }
}

#[component(implements(Massive))]
struct Secret;

impl Massive for Secret {
    fn mass(&self) -> u32 {
        100
    }
}

/// Spawns 100 kilograms, of a type that no other crate can name.
pub fn spawn_secret(world: &mut World) -> Entity {
    world.spawn(Secret)
}
