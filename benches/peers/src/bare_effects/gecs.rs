//! Effects in gecs, on one thread. It cannot insert a component.

use super::{Mark, Outbox, State};
use crate::gecs::{NAME, sum};
use gecs::prelude::*;
use workloads::effects::{ENTITIES, Effect};
use workloads::{Checksum, Contender, Trial};

ecs_world! {
    ecs_archetype!(Agents, dyn, State);
    ecs_archetype!(Marks, dyn, Mark);
}

fn checksum((world, total): &mut (EcsWorld, u64)) -> Checksum {
    Checksum::of(*total).then(sum!(world, |mark: &Mark| Checksum::of(mark.0)))
}

fn clear_marks((world, _): &mut (EcsWorld, u64)) {
    while let Some(&entity) = world.archetype::<Marks>().get_slice_entities().last() {
        world.destroy(entity);
    }
}

pub fn effects(effect: Effect) -> Vec<Contender> {
    if effect == Effect::Insert {
        return Vec::new();
    }
    vec![Contender::peer(NAME, "", move || {
        let mut world = EcsWorld::default();
        for state in 1..=ENTITIES {
            world.create::<Agents>((State(state),));
        }
        let frame = move |(world, total): &mut (EcsWorld, u64)| {
            let states = world.archetype_mut::<Agents>().get_slice_mut::<State>();
            let outbox = Outbox::of(effect, states.iter_mut().map(|state| ((), state)));
            for ((), mark) in outbox.settle(effect, total) {
                world.create::<Marks>((mark,));
            }
        };
        Trial::new((world, 0), frame, checksum).prepared_by(clear_marks)
    })]
}
