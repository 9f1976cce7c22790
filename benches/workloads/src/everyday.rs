//! The inputs of the rows of everyday code, which are our own: calls as games write them, not tuned loops.

use crate::Checksum;
use crate::data::shuffled;
use crate::motion::Scene;

/// The number of bodies among which a few have a sparse tag.
pub const CROWD: usize = 1_000_000;

/// The number of entities that are built, and that a `for` loop visits.
pub const COUNT: usize = 10_000;

/// The 100 of `entities` that get the tag.
pub fn tagged<E>(entities: Vec<E>) -> impl Iterator<Item = E> {
    shuffled(entities).into_iter().take(100)
}

/// The 1,024 tables that a fresh query does not match. The one that it matches holds one entity.
pub fn other_tables() -> Scene {
    Scene::fragmented(1_024)
}

/// The digest of an entity that was built of three components.
pub fn digest_built(position: &[f32; 3], velocity: &[f32; 3], age: f32) -> Checksum {
    Checksum::of_floats([*position, *velocity, [age; 3]].as_flattened())
}
