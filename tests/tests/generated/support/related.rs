//! The relations of generated programs, and what they ask of an index.
//!
//! The serial model has its rows in another order. So an entity changes only the links of which it is
//! the source, and the relations have no option by which one link could end another.

use ecs::prelude::*;

use super::mix;

pub const RELATIONS: usize = 2;
/// A `Lookup` has the keys below this.
pub const KEYS: u64 = 5;
pub const RADIUS: f32 = 4.0;

#[relation]
#[derive(Clone)]
pub struct L0(pub u64);
#[relation]
#[derive(Clone)]
pub struct L1(pub u64);

pub fn point(hash: u64) -> [f32; 2] {
    [hash % 12, hash / 12 % 12].map(|it| it as f32)
}

/// The relation, source and target of the links that a world of so many entities starts with. A large
/// world has few for its size, which keeps its runs short.
pub fn first_links(entities: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let all = (0..entities.min(100) as u64).map(move |seed| {
        let [a, b] = [20, 21].map(|it| mix(seed, it) as usize % entities);
        (seed as usize % RELATIONS, a, b)
    });
    all.filter(|(_, a, b)| a != b)
}

/// What a per-entity system with `Commands` does to the link from its entity to a peer: the relation,
/// and new data or none.
pub fn relinking(seed: u64) -> (usize, Option<u64>) {
    let seed = mix(seed, 22);
    (
        seed as usize % RELATIONS,
        Some(seed).filter(|it| it % 3 != 0),
    )
}

pub fn link_first(world: &mut World, all: &[Entity]) {
    for (relation, a, b) in first_links(all.len()) {
        match relation {
            0 => world.link(all[a], all[b], L0(b as u64)).unwrap(),
            _ => world.link(all[a], all[b], L1(b as u64)).unwrap(),
        }
    }
}

pub fn relink_later(commands: &mut Commands, entity: Entity, peer: Entity, seed: u64) {
    match relinking(seed) {
        _ if peer == entity => {}
        (0, Some(value)) => commands.link(entity, peer, L0(value)),
        (_, Some(value)) => commands.link(entity, peer, L1(value)),
        (0, None) => commands.unlink::<L0>(entity, peer),
        (_, None) => commands.unlink::<L1>(entity, peer),
    }
}

/// The targets of an entity with their data, by relation and then oldest first.
pub fn targets(world: &World, entity: Entity) -> Vec<(Entity, u64)> {
    let (first, second) = (world.links::<L0>(), world.links::<L1>());
    let first = first.targets(entity).map(|(to, data)| (to, data.0));
    (first.chain(second.targets(entity).map(|(to, data)| (to, data.0)))).collect()
}
