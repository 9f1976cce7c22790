//! Effects in sky_ecs, from serial or parallel chunks.

use super::{Mark, Outbox, State};
use crate::Threads;
use crate::sky::{NAME, sum};
use sky_ecs::{EntityId, PreparedQuery, World};
use std::iter::zip;
use std::sync::Mutex;
use workloads::effects::{ENTITIES, Effect};
use workloads::{Checksum, Contender, Trial};

fn checksum((world, total): &mut (World, u64)) -> Checksum {
    Checksum::of(*total).then(sum!(world, &Mark, |mark| Checksum::of(mark.0)))
}

fn clear_marks((world, _): &mut (World, u64)) {
    let mut marked = Vec::new();
    (world.query::<&Mark>()).for_each_with_entity(|entity, _| marked.push(entity));
    for entity in marked {
        if world.has::<State>(entity) {
            world.remove::<Mark>(entity);
        } else {
            world.despawn(entity);
        }
    }
}

pub fn effects(effect: Effect) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.spawn_batch((1..=ENTITIES).map(|state| (State(state),)));
            let mut query = PreparedQuery::<&mut State>::new();
            let frame = move |(world, total): &mut (World, u64)| {
                let outboxes = Mutex::new(Vec::new());
                let visit = |entities: &[EntityId], states: &mut [State]| {
                    let outbox = Outbox::of(effect, zip(entities.iter().copied(), states));
                    outboxes.lock().expect("no chunk panics").push(outbox);
                };
                match threads {
                    Threads::Off => query.for_each_chunk_with_entities(&mut *world, visit),
                    Threads::On => query.par_for_each_chunk_with_entities(&mut *world, visit),
                }
                for outbox in outboxes.into_inner().expect("no chunk panics") {
                    for (entity, mark) in outbox.settle(effect, total) {
                        match effect {
                            Effect::Insert => _ = world.insert(entity, mark),
                            _ => _ = world.spawn((mark,)),
                        }
                    }
                }
            };
            Trial::new((world, 0), frame, checksum).prepared_by(clear_marks)
        })
    })
}
