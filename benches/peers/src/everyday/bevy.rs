//! Everyday code in bevy_ecs.

use super::{building, digest_built, summing};
use crate::Threads;
use crate::bevy::{App, NAME, checksum, populated, staged};
use crate::components::*;
use bevy_ecs::bundle::BundleScratch;
use bevy_ecs::prelude::*;
use workloads::everyday::{COUNT, CROWD, other_tables, tagged};
use workloads::{Checksum, Contender, Trial, motion};

#[derive(Component)]
#[component(storage = "SparseSet")]
struct Selected;

pub fn rare_tag() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let (mut world, entities) = populated(CROWD);
            world.insert_batch(tagged(entities).map(|entity| (entity, Selected)));
            let advance = move |mut query: Query<(&mut Position, &Velocity), With<Selected>>,
                                delta: Res<Delta>| {
                let dt = delta.0;
                let row = move |(mut p, v): (Mut<Position>, &Velocity)| {
                    motion::advance(&mut p.0, &v.0, dt);
                };
                match threads {
                    Threads::Off => query.iter_mut().for_each(row),
                    Threads::On => query.par_iter_mut().for_each(row),
                }
            };
            let app = App::new(world, Threads::Off, advance);
            Trial::new(app, App::update, |app| checksum(&mut app.world))
        })
    })
}

pub fn fresh_query() -> Contender {
    Contender::peer(NAME, "", || {
        let mut world = staged(other_tables());
        world.spawn(Charge(1.0));
        summing(move || world.query::<&Charge>().iter(&world).map(|it| it.0).sum())
    })
}

pub fn builder() -> Vec<Contender> {
    fn despawn(world: &mut World, entity: Entity) {
        world.despawn(entity);
    }
    fn checksum(world: &mut World) -> Checksum {
        let mut built = world.query::<(&Position, &Velocity, &Age)>();
        built.iter(world).map(digest_built).sum()
    }
    let inserts = || {
        let spawn = |world: &mut World, p, v, a| world.spawn(p).insert(v).insert(a).id();
        building(World::new(), spawn, despawn, checksum)
    };
    let writer = || {
        let mut scratch = BundleScratch::default();
        let spawn = move |world: &mut World, position, velocity, age| {
            let mut writer = scratch.writer();
            let mut components = world.components_registrator();
            // SAFETY: the components are all registered in the world of the entity that they are written to.
            unsafe {
                writer.push_component(&mut components, position);
                writer.push_component(&mut components, velocity);
                writer.push_component(&mut components, age);
                let mut entity = world.spawn_empty();
                writer.write(&mut entity);
                entity.id()
            }
        };
        building(World::new(), spawn, despawn, checksum)
    };
    vec![
        Contender::peer(NAME, "inserts", inserts),
        Contender::peer(NAME, "`BundleWriter`", writer),
    ]
}

pub fn for_loop() -> Vec<Contender> {
    fn advance(mut query: Query<(&mut Position, &Velocity)>, delta: Res<Delta>) {
        let dt = delta.0;
        for (mut position, velocity) in &mut query {
            motion::advance(&mut position.0, &velocity.0, dt);
        }
    }
    Threads::both(|executor, variant| {
        Contender::peer(NAME, variant, move || {
            let app = App::new(populated(COUNT).0, executor, advance);
            Trial::new(app, App::update, |app| checksum(&mut app.world))
        })
    })
}
