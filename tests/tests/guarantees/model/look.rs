//! Reads a real world in several ways, and checks that they agree.

use std::collections::BTreeMap;

use ecs::prelude::*;

use super::data::{Link, Part, Shape};

/// All that can be seen of one entity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Looks {
    pub values: Vec<(Part, u32)>,
    pub parent: Option<Entity>,
    pub children: Vec<Entity>,
    pub hidden: bool,
    pub lingering: bool,
}

/// Every entity, in the order of a query.
pub fn rows(world: &World) -> Vec<Entity> {
    world
        .query::<(Entity, Has<Disabled>)>()
        .iter()
        .map(|(entity, _)| entity)
        .collect()
}

/// # Panics
/// If `get`, queries, `len` and the two sides of the hierarchy do not tell one story.
pub fn entities(world: &World) -> BTreeMap<Entity, Looks> {
    let rows = rows(world);
    let looks = |entity| Looks {
        values: Part::ALL
            .iter()
            .filter_map(|part| Some((*part, part.get(world, entity)?)))
            .collect(),
        parent: world.get::<Parent>(entity).map(Parent::get),
        children: world
            .get::<Children>(entity)
            .into_iter()
            .flatten()
            .collect(),
        hidden: world.has::<Disabled>(entity),
        lingering: world.has::<Despawned>(entity),
    };
    let all: BTreeMap<_, _> = rows
        .iter()
        .map(|entity| (*entity, looks(*entity)))
        .collect();
    assert_eq!((rows.len(), all.len()), (world.len(), world.len()));

    let mut values = 0;
    for part in Part::ALL {
        for (entity, value) in part.query(world) {
            assert!(all[&entity].values.contains(&(*part, value)));
            values += 1;
        }
    }
    assert_eq!(
        all.values().map(|looks| looks.values.len()).sum::<usize>(),
        values
    );
    for (entity, shapes) in &world.query::<(Entity, Each<&dyn Shape>)>() {
        let expected = all[&entity]
            .values
            .iter()
            .filter(|(part, _)| matches!(part, Part::Dense | Part::Sparse));
        assert!(!all[&entity].hidden && shapes.map(Shape::describe).eq(expected.copied()));
    }
    for (entity, looks) in &all {
        assert!(
            looks
                .parent
                .is_none_or(|parent| all[&parent].children.contains(entity))
        );
        assert!(
            looks
                .children
                .iter()
                .all(|child| all[child].parent == Some(*entity))
        );
    }
    all
}

/// One pair, and its state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pairing {
    pub a: Entity,
    pub b: Entity,
    pub implementer: Part,
    pub state: u32,
}

/// The pairs of enabled entities, oldest first.
pub fn pairs(world: &mut World) -> Vec<Pairing> {
    let (mut pairs, mut all) = (
        world
            .pairs::<&Link, Entity, (Entity, &dyn Shape)>()
            .unwrap(),
        Vec::new(),
    );
    pairs.for_each(|link, a, (b, shape)| {
        all.push(Pairing {
            a,
            b,
            implementer: shape.describe().0,
            state: link.0.get(),
        })
    });
    all
}
