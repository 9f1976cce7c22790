//! Effects in shipyard, from a serial or a parallel iterator.

use super::{Mark, Outbox, State};
use crate::Threads;
use crate::shipyard::NAME;
use rayon::prelude::*;
use shipyard::{EntityId, IntoIter, View, ViewMut, World};
use workloads::effects::{ENTITIES, Effect};
use workloads::{Checksum, Contender, Trial};

fn checksum((world, total): &mut (World, u64)) -> Checksum {
    let marks = world.run(|marks: View<Mark>| marks.iter().map(|it| Checksum::of(it.0)).sum());
    Checksum::of(*total).then(marks)
}

fn clear_marks((world, _): &mut (World, u64)) {
    let spawned: Vec<EntityId> = world
        .run(|marks: View<Mark>, states: View<State>| (&marks, !&states).iter().ids().collect());
    for entity in spawned {
        world.delete_entity(entity);
    }
    world.run(|mut marks: ViewMut<Mark>| marks.clear());
}

pub fn effects(effect: Effect) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.bulk_add_entity((1..=ENTITIES).map(State));
            let frame = move |(world, total): &mut (World, u64)| {
                let outbox = world.run(|mut states: ViewMut<State>| match threads {
                    Threads::Off => Outbox::of(effect, (&mut states).iter().with_id()),
                    Threads::On => ((&mut states).par_iter().with_id())
                        .fold(Outbox::default, |outbox, row| outbox.visit(effect, row))
                        .reduce(Outbox::default, Outbox::merge),
                });
                for (entity, mark) in outbox.settle(effect, total) {
                    match effect {
                        Effect::Insert => world.add_component(entity, mark),
                        _ => _ = world.add_entity(mark),
                    }
                }
            };
            Trial::new((world, 0), frame, checksum).prepared_by(clear_marks)
        })
    })
}
