//! The entities that are saved, hashed and forked.

use crate::Checksum;
use crate::data::bodies;

/// The number of entities in a world that is saved.
pub const UNITS: usize = 1_000_000;

/// The values of one entity's three components.
#[derive(Clone, Copy)]
pub struct Unit {
    /// Where it is.
    pub position: [f32; 3],
    /// How it moves.
    pub velocity: [f32; 3],
    /// Its health now, and at most.
    pub health: [u32; 2],
}

impl Unit {
    /// The digest of all three values.
    pub fn checksum(&self) -> Checksum {
        let motion = Checksum::of_floats([self.position, self.velocity].as_flattened());
        let health = self.health.map(|it| Checksum::of(it.into()));
        health.into_iter().fold(motion, Checksum::then)
    }
}

/// `count` units.
pub fn units(count: usize) -> impl ExactSizeIterator<Item = Unit> {
    bodies(count).map(|body| Unit {
        position: body.position,
        velocity: body.velocity,
        health: [(body.age * 1000.0) as u32, 1000],
    })
}
