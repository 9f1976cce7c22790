//! Relations: `docs/relations.md`.

mod commands;
mod data;
mod despawning;
mod linking;
mod model;
mod scale;
mod snapshots;
mod systems;
mod tuples;

use ecs::prelude::*;

/// Declares relations whose data is a number.
macro_rules! numbered {
    ($($name:ident($($option:ident),*);)*) => {$(
        #[relation($($option),*)]
        #[derive(Clone, Copy, Debug, PartialEq)]
        struct $name(u32);

        impl Numbered for $name {
            fn new(number: u32) -> Self {
                Self(number)
            }

            fn number(&self) -> u32 {
                self.0
            }
        }
    )*};
}

trait Numbered: Relation {
    fn new(number: u32) -> Self;
    fn number(&self) -> u32;
}

numbered! {
    Likes();
    Follows(one_target);
    Owns(one_source);
    Rides(one_target, one_source);
    Knows(symmetric);
    Married(symmetric, one_target);
    Needs(acyclic);
    PartOf(despawn_with_target);
    Inside(one_target, acyclic, despawn_with_target);
}

fn world_of<const N: usize>() -> (World, [Entity; N]) {
    let mut world = World::new();
    let entities = [(); N].map(|()| world.spawn(()));
    (world, entities)
}

fn targets<T: Tuple>(world: &World, source: Entity) -> Vec<Entity> {
    world.links::<T>().targets(source).map(|it| it.0).collect()
}

fn sources<T: Tuple>(world: &World, target: Entity) -> Vec<Entity> {
    world.links::<T>().sources(target).map(|it| it.0).collect()
}

/// What `Pairs` visits.
fn pairs<T: Tuple>(world: &mut World) -> Vec<(Entity, Entity)> {
    let (mut pairs, mut all) = (world.pairs::<&T, Entity, Entity>().unwrap(), Vec::new());
    pairs.for_each(|_, a, b| all.push((a, b)));
    assert_eq!(
        (pairs.count(), pairs.is_empty()),
        (all.len(), all.is_empty())
    );
    all
}

#[resource(default)]
#[derive(Clone, Debug, Default, PartialEq)]
struct Reports {
    began: Vec<(Entity, Entity)>,
    ended: Vec<(Entity, Entity)>,
}

#[system]
fn listen<T: Tuple>(mut began: Began<T>, mut ended: Ended<T>, mut reports: ResMut<Reports>) {
    reports.began = began.read().map(|it| (it.a, it.b)).collect();
    reports.ended = ended.read().map(|it| (it.a, it.b)).collect();
}

/// What `Began` and `Ended` have reported since the last call.
fn reports<T: Tuple>(world: &mut World) -> Reports {
    world.run_system::<listen<T>>(()).unwrap();
    std::mem::take(world.resource_mut().unwrap())
}

solver! { Idle { jobs {} } }
