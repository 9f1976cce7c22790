//! Everyday code in shipyard.

use super::{building, digest_built, summing};
use crate::Threads;
use crate::components::*;
use crate::shipyard::{NAME, checksum, each, populated, staged};
use rayon::prelude::*;
use shipyard::{Component, IntoIter, View, ViewMut, World};
use workloads::everyday::{COUNT, CROWD, other_tables, tagged};
use workloads::motion::{self, delta};
use workloads::{Contender, Trial};

#[derive(Component)]
struct Selected;

pub fn rare_tag() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let (mut world, entities) = populated(CROWD);
            tagged(entities).for_each(|entity| world.add_component(entity, Selected));
            let advance =
                move |mut p: ViewMut<Position>, v: View<Velocity>, tags: View<Selected>| {
                    let dt = delta();
                    each!(threads == Threads::On, (&tags, &mut p, &v), |(_, p, v)| {
                        motion::advance(&mut p.0, &v.0, dt)
                    });
                };
            Trial::new(world, move |world| world.run(advance), checksum)
        })
    })
}

pub fn fresh_query() -> Contender {
    Contender::peer(NAME, "", || {
        let mut world = staged(other_tables());
        world.add_entity(Charge(1.0));
        summing(move || world.run(|charges: View<Charge>| charges.iter().map(|it| it.0).sum()))
    })
}

/// It has no builder, and needs none: adding a component moves no other.
pub fn builder() -> Contender {
    Contender::peer(NAME, "", || {
        building(
            World::new(),
            |world, position, velocity, age| {
                let entity = world.add_entity(position);
                world.add_component(entity, velocity);
                world.add_component(entity, age);
                entity
            },
            |world, entity| _ = world.delete_entity(entity),
            |world| {
                world.run(|p: View<Position>, v: View<Velocity>, a: View<Age>| {
                    (&p, &v, &a).iter().map(digest_built).sum()
                })
            },
        )
    })
}

pub fn for_loop() -> Contender {
    fn advance(mut positions: ViewMut<Position>, velocities: View<Velocity>) {
        let dt = delta();
        for (position, velocity) in (&mut positions, &velocities).iter() {
            motion::advance(&mut position.0, &velocity.0, dt);
        }
    }
    Contender::peer(NAME, "", || {
        Trial::new(populated(COUNT).0, |world| world.run(advance), checksum)
    })
}
