//! shipyard. Its workloads always go through rayon, so without threads the systems are run in turn.

use crate::Threads;
use crate::components::*;
use rayon::prelude::*;
use shipyard::{
    EntitiesView, EntityId, Get, IntoIter, Remove, UniqueView, View, ViewMut, Workload, World,
};
use workloads::data::{bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "shipyard";

pub fn populated(count: usize) -> (World, Vec<EntityId>) {
    let mut world = World::new();
    world.add_unique(Delta(delta()));
    let entities = world.bulk_add_entity(bodies(count).map(parts)).collect();
    (world, entities)
}

pub fn staged(scene: Scene) -> World {
    let (mut world, entities) = populated(scene.entities);
    for (index, entity) in entities.into_iter().enumerate() {
        for number in scene.tags(index) {
            with_tag!(number, |tag| world.add_component(entity, tag));
        }
    }
    world
}

pub fn checksum(world: &mut World) -> Checksum {
    world.run(
        |p: View<Position>, v: View<Velocity>, d: View<Drag>, a: View<Age>| {
            (&p, &v, &d, &a).iter().map(digest).sum()
        },
    )
}

/// Calls `$row` for each entity of `$views`, on rayon's threads if `$threads` is true.
macro_rules! each {
    ($threads:expr, $views:expr, $row:expr) => {
        if $threads {
            $views.par_iter().for_each($row)
        } else {
            $views.iter().for_each($row)
        }
    };
}
pub(crate) use each;

fn gravity<const THREADS: bool>(mut v: ViewMut<Velocity>, delta: UniqueView<Delta>) {
    let dt = delta.0;
    each!(THREADS, &mut v, move |v| motion::gravity(&mut v.0, dt));
}

fn drag<const THREADS: bool>(mut v: ViewMut<Velocity>, d: View<Drag>, delta: UniqueView<Delta>) {
    let dt = delta.0;
    each!(THREADS, (&mut v, &d), move |(v, d)| motion::drag(
        &mut v.0, d.0, dt
    ));
}

fn advance<const THREADS: bool>(
    mut p: ViewMut<Position>,
    v: View<Velocity>,
    delta: UniqueView<Delta>,
) {
    let dt = delta.0;
    each!(THREADS, (&mut p, &v), move |(p, v)| motion::advance(
        &mut p.0, &v.0, dt
    ));
}

fn bounce<const THREADS: bool>(mut p: ViewMut<Position>, mut v: ViewMut<Velocity>) {
    each!(THREADS, (&mut p, &mut v), |(p, v)| motion::bounce(
        &mut p.0, &mut v.0
    ));
}

fn age<const THREADS: bool>(mut a: ViewMut<Age>, delta: UniqueView<Delta>) {
    let dt = delta.0;
    each!(THREADS, &mut a, move |a| motion::age(&mut a.0, dt));
}

fn in_turn(systems: Systems) -> impl FnMut(&mut World) {
    move |world| {
        if systems == Systems::One {
            world.run(advance::<false>);
        }
        for _ in 0..systems.rounds() {
            world.run(gravity::<false>);
            world.run(drag::<false>);
            world.run(advance::<false>);
            world.run(bounce::<false>);
            world.run(age::<false>);
        }
    }
}

fn scheduled(systems: Systems) -> impl FnMut(&mut World) {
    let mut workload = Workload::new("frame");
    if systems == Systems::One {
        workload = workload.with_system(advance::<true>);
    }
    for _ in 0..systems.rounds() {
        workload = workload
            .with_system(gravity::<true>)
            .with_system(drag::<true>)
            .with_system(advance::<true>)
            .with_system(bounce::<true>)
            .with_system(age::<true>);
    }
    let (workload, _) = workload.build().expect("the workload is valid");
    move |world| {
        workload
            .run_with_world(world)
            .expect("nothing else borrows the world")
    }
}

pub fn motion(scene: Scene) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let world = staged(scene);
            match threads {
                Threads::Off => Trial::new(world, in_turn(scene.systems), checksum),
                Threads::On => Trial::new(world, scheduled(scene.systems), checksum),
            }
        })
    })
}

pub fn costly() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.bulk_add_entity(clouds().map(Points));
            let relax = move |mut clouds: ViewMut<Points>| {
                each!(threads == Threads::On, &mut clouds, |points| motion::relax(
                    &mut points.0,
                    delta()
                ));
            };
            Trial::new(
                world,
                move |world| world.run(relax),
                |world| world.run(|clouds: View<Points>| clouds.iter().map(digest_points).sum()),
            )
        })
    })
}

pub fn spawn_batch(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let spawn = move |world: &mut World| {
            world.bulk_add_entity(bodies.iter().copied().map(parts));
        };
        Trial::new(World::new(), spawn, checksum).prepared_by(|world| *world = World::new())
    })
}

pub fn insert_remove(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        Trial::new(
            populated(count),
            |(world, entities)| {
                world.run(|living: EntitiesView, mut charges: ViewMut<Charge>| {
                    for (index, &entity) in entities.iter().enumerate() {
                        living.add_component(entity, &mut charges, Charge(index as f32));
                    }
                });
            },
            |(world, _)| {
                let charges: Checksum =
                    world.run(|charges: View<Charge>| charges.iter().map(digest_charge).sum());
                charges.then(checksum(world))
            },
        )
        .then(|(world, entities)| {
            world.run(|mut charges: ViewMut<Charge>| {
                for &entity in &*entities {
                    charges.remove(entity);
                }
            });
        })
    })
}

pub fn get(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let (world, entities) = populated(count);
        let entities = shuffled(entities);
        let look_up = move |total: &mut u64| {
            *total = world.run(|positions: View<Position>| {
                let found = entities
                    .iter()
                    .filter_map(|&entity| (&positions).get(entity).ok());
                found.fold(0, |total, position| tally(total, &position.0))
            });
        };
        Trial::new(0, look_up, |total| Checksum::of(*total))
    })
}
