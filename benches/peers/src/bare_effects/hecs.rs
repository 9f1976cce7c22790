//! Effects in hecs, from one loop or from batches on rayon.

use super::{Mark, Outbox, State};
use crate::Threads;
use crate::hecs::{NAME, batch_size};
use hecs::{Entity, Satisfies, World};
use rayon::prelude::*;
use workloads::effects::{ENTITIES, Effect};
use workloads::{Checksum, Contender, Trial};

fn checksum((world, total): &mut (World, u64)) -> Checksum {
    let marks = world.query_mut::<&Mark>().into_iter();
    Checksum::of(*total).then(marks.map(|mark| Checksum::of(mark.0)).sum())
}

fn clear_marks((world, _): &mut (World, u64)) {
    let marked = world.query_mut::<(Entity, Satisfies<&State>)>();
    for (entity, has_state) in marked.with::<&Mark>().into_iter().collect::<Vec<_>>() {
        if has_state {
            world.remove_one::<Mark>(entity).expect("it is marked");
        } else {
            world.despawn(entity).expect("it is alive");
        }
    }
}

pub fn effects(effect: Effect) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let world = (1..=ENTITIES).map(|state| (State(state),)).collect();
            let frame = move |(world, total): &mut (World, u64)| {
                let size = batch_size(world);
                let rows = world.query_mut::<(Entity, &mut State)>();
                let outbox = match threads {
                    Threads::Off => Outbox::of(effect, rows.into_iter()),
                    Threads::On => (rows.into_iter_batched(size).par_bridge())
                        .map(|batch| Outbox::of(effect, batch))
                        .reduce(Outbox::default, Outbox::merge),
                };
                for (entity, mark) in outbox.settle(effect, total) {
                    match effect {
                        Effect::Insert => world.insert_one(entity, mark).expect("it is alive"),
                        _ => _ = world.spawn((mark,)),
                    }
                }
            };
            Trial::new((world, 0), frame, checksum).prepared_by(clear_marks)
        })
    })
}
