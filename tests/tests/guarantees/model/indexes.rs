//! An index of each kind, and what they must hold.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use ecs::prelude::*;
use ecs_tests::sorted;

use super::data::{Dense, Part, Shape, Sparse, Transient, Wide};
use super::look::Looks;
use super::witness::{self, Site, Tracked};

const KEYS: u32 = 6;

pub struct Key(Tracked);

impl Hash for Key {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        witness::pass(Site::Hash);
        self.0.get().hash(hasher);
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.0.get() == other.0.get()
    }
}

impl Eq for Key {}

#[index]
pub fn by_residue(dense: &Dense, sparse: Has<Sparse>) -> Key {
    witness::pass(Site::Index);
    Key(Tracked::new((dense.0.get() + u32::from(*sparse)) % KEYS))
}

/// Each lies at the sum of its shapes.
#[spatial_index(without(Wide))]
pub fn by_sum(shapes: Each<&dyn Shape>, transient: Option<&Transient>) -> ([f64; 2], Tracked) {
    witness::pass(Site::Index);
    let sum: u32 = shapes.map(|it| it.describe().1).sum();
    let value = transient.map_or(0, |it| it.0.get());
    ([sum.into(), 0.0], Tracked::new(value))
}

/// All that the two hold.
#[derive(Debug, Default, PartialEq)]
pub struct Indexed {
    pub keys: Vec<(u32, Entity)>,
    /// The sum, the entity and the value.
    pub points: Vec<(u32, Entity, u32)>,
}

pub fn keys(lookup: &Lookup<by_residue>) -> Vec<(u32, Entity)> {
    let mut all = Vec::new();
    for number in 0..KEYS {
        let key = Key(Tracked::new(number));
        all.extend(lookup.get(&key).map(|entity| (number, entity)));
    }
    all
}

pub fn points(near: &Near<by_sum>) -> Vec<(u32, Entity, u32)> {
    let all = near.nearest([0.0; 2], usize::MAX);
    Vec::from_iter(all.map(|it| (it.point[0] as u32, it.entity, it.value.get())))
}

impl Indexed {
    pub fn ask(world: &mut World) -> Self {
        Self {
            keys: keys(&world.lookup::<by_residue>()),
            points: points(&world.near::<by_sum>()),
        }
    }

    pub fn scan(entities: &BTreeMap<Entity, Looks>) -> Self {
        let (mut keys, mut points) = (Vec::new(), Vec::new());
        for (&entity, looks) in entities.iter().filter(|(_, it)| !it.hidden) {
            let value = |part| Some(looks.values.iter().find(|it| it.0 == part)?.1);
            let (dense, sparse) = (value(Part::Dense), value(Part::Sparse));
            keys.extend(dense.map(|it| ((it + u32::from(sparse.is_some())) % KEYS, entity)));
            if dense.or(sparse).is_some() && value(Part::Wide).is_none() {
                let sum = dense.into_iter().chain(sparse).sum();
                points.push((sum, entity, value(Part::Transient).unwrap_or(0)));
            }
        }
        Self {
            keys: sorted(keys),
            points: sorted(points),
        }
    }
}
