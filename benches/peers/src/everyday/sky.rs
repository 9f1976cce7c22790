//! Everyday code in sky_ecs.

use super::{building, digest_built, summing};
use crate::components::*;
use crate::sky::{NAME, staged, sum};
use sky_ecs::World;
use sky_ecs::dynamic::{DynamicBundle, WorldDynamicExt};
use workloads::Contender;
use workloads::everyday::other_tables;

pub fn fresh_query() -> Contender {
    Contender::peer(NAME, "", || {
        let mut world = staged(other_tables());
        world.spawn((Charge(1.0),));
        summing(move || {
            let mut sum = 0.0;
            world.query::<&Charge>().for_each(|charge| sum += charge.0);
            sum
        })
    })
}

pub fn builder() -> Contender {
    Contender::peer(NAME, "", || {
        building(
            World::new(),
            |world, position, velocity, age| {
                let bundle = DynamicBundle::new().with(position).with(velocity).with(age);
                world.spawn_dynamic(bundle).expect("no type is there twice")
            },
            |world, entity| _ = world.despawn(entity),
            |world| {
                sum!(world, (&Position, &Velocity, &Age), |p, v, a| digest_built(
                    (p, v, a)
                ))
            },
        )
    })
}
