//! Everyday code in hecs.

use super::{building, digest_built, summing};
use crate::components::*;
use crate::hecs::{NAME, checksum, populated, staged};
use hecs::{EntityBuilder, PreparedQuery, World};
use workloads::everyday::{COUNT, other_tables};
use workloads::motion::{self, delta};
use workloads::{Contender, Trial};

pub fn fresh_query() -> Contender {
    Contender::peer(NAME, "", || {
        let mut world = staged(other_tables());
        world.spawn((Charge(1.0),));
        summing(move || {
            world
                .query_mut::<&Charge>()
                .into_iter()
                .map(|it| it.0)
                .sum()
        })
    })
}

pub fn builder() -> Contender {
    Contender::peer(NAME, "", || {
        let mut builder = EntityBuilder::new();
        building(
            World::new(),
            move |world, p, v, a| world.spawn(builder.add(p).add(v).add(a).build()),
            |world, entity| world.despawn(entity).expect("it is alive"),
            |world| {
                let built = world.query_mut::<(&Position, &Velocity, &Age)>();
                built.into_iter().map(digest_built).sum()
            },
        )
    })
}

pub fn for_loop() -> Vec<Contender> {
    #[inline]
    fn advance<'a>(query: impl IntoIterator<Item = (&'a mut Position, &'a Velocity)>) {
        let dt = delta();
        for (position, velocity) in query {
            motion::advance(&mut position.0, &velocity.0, dt);
        }
    }
    let fresh = || {
        let frame = |world: &mut World| advance(world.query_mut::<(&mut Position, &Velocity)>());
        Trial::new(populated(COUNT).0, frame, checksum)
    };
    let prepared = || {
        let mut query = PreparedQuery::<(&mut Position, &Velocity)>::new();
        let frame = move |world: &mut World| advance(query.query_mut(world));
        Trial::new(populated(COUNT).0, frame, checksum)
    };
    vec![
        Contender::peer(NAME, "serial", fresh),
        Contender::peer(NAME, "prepared", prepared),
    ]
}
