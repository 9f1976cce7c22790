//! hecs. It has no scheduler, so systems are bare calls, and threads are rayon's over its batches.

use crate::Threads;
use crate::components::*;
use hecs::{CommandBuffer, Entity, PreparedQuery, Query, World};
use rayon::prelude::*;
use workloads::data::{bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

const NAME: &str = "hecs";

fn populated(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch(bodies(count).map(parts)).collect();
    (world, entities)
}

fn checksum(world: &mut World) -> Checksum {
    world.query_mut::<PartRefs>().into_iter().map(digest).sum()
}

/// The ways that a system can visit its entities.
#[derive(Clone, Copy)]
enum Visit {
    Fresh,
    Prepared,
    Batches,
}

impl Visit {
    #[inline]
    fn each<Q: Query>(
        self,
        world: &mut World,
        prepared: &mut PreparedQuery<Q>,
        row: impl Fn(Q::Item<'_>) + Copy + Send + Sync,
    ) where
        for<'a> Q::Item<'a>: Send,
    {
        match self {
            Self::Fresh => world.query_mut::<Q>().into_iter().for_each(row),
            Self::Prepared => prepared.query_mut(world).for_each(row),
            Self::Batches => {
                let size = world
                    .len()
                    .div_ceil(rayon::current_num_threads() as u32 * 4);
                let batches = world.query_mut::<Q>().into_iter_batched(size);
                batches
                    .par_bridge()
                    .for_each(move |batch| batch.for_each(row));
            }
        }
    }
}

pub fn motion(scene: Scene) -> Vec<Contender> {
    let contender = |(variant, visit): (_, Visit)| {
        Contender::peer(NAME, variant, move || {
            let (mut world, entities) = populated(scene.entities);
            for (index, entity) in entities.into_iter().enumerate() {
                for number in scene.tags(index) {
                    with_tag!(number, |tag| world
                        .insert_one(entity, tag)
                        .expect("it is alive"));
                }
            }
            let mut gravity = PreparedQuery::<&mut Velocity>::new();
            let mut drag = PreparedQuery::<(&mut Velocity, &Drag)>::new();
            let mut advance = PreparedQuery::<(&mut Position, &Velocity)>::new();
            let mut bounce = PreparedQuery::<(&mut Position, &mut Velocity)>::new();
            let mut age = PreparedQuery::<&mut Age>::new();
            let frame = move |world: &mut World| {
                let dt = delta();
                if scene.systems == Systems::One {
                    visit.each(world, &mut advance, move |(p, v)| {
                        motion::advance(&mut p.0, &v.0, dt)
                    });
                }
                for _ in 0..scene.systems.rounds() {
                    visit.each(world, &mut gravity, move |v| motion::gravity(&mut v.0, dt));
                    visit.each(world, &mut drag, move |(v, d)| {
                        motion::drag(&mut v.0, d.0, dt)
                    });
                    visit.each(world, &mut advance, move |(p, v)| {
                        motion::advance(&mut p.0, &v.0, dt)
                    });
                    visit.each(world, &mut bounce, |(p, v)| {
                        motion::bounce(&mut p.0, &mut v.0)
                    });
                    visit.each(world, &mut age, move |a| motion::age(&mut a.0, dt));
                }
            };
            Trial::new(world, frame, checksum)
        })
    };
    [
        ("serial", Visit::Fresh),
        ("prepared", Visit::Prepared),
        ("threads", Visit::Batches),
    ]
    .map(contender)
    .into()
}

pub fn costly() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.spawn_batch(clouds().map(|points| (Points(points),)));
            let visit = match threads {
                Threads::Off => Visit::Prepared,
                Threads::On => Visit::Batches,
            };
            let mut query = PreparedQuery::<&mut Points>::new();
            Trial::new(
                world,
                move |world| {
                    visit.each(world, &mut query, |points| {
                        motion::relax(&mut points.0, delta())
                    })
                },
                |world| {
                    world
                        .query_mut::<&Points>()
                        .into_iter()
                        .map(digest_points)
                        .sum()
                },
            )
        })
    })
}

pub fn spawn_batch(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let spawn =
            move |world: &mut World| drop(world.spawn_batch(bodies.iter().copied().map(parts)));
        Trial::new(World::new(), spawn, checksum).prepared_by(|world| *world = World::new())
    })
}

pub fn insert_remove(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        Trial::new(
            populated(count),
            |(world, entities)| {
                for (index, &entity) in entities.iter().enumerate() {
                    world
                        .insert_one(entity, Charge(index as f32))
                        .expect("it is alive");
                }
            },
            |(world, _)| {
                let charges = world.query_mut::<&Charge>().into_iter();
                charges
                    .map(digest_charge)
                    .sum::<Checksum>()
                    .then(checksum(world))
            },
        )
        .then(|(world, entities)| {
            for &entity in &*entities {
                world.remove_one::<Charge>(entity).expect("it is charged");
            }
        })
    })
}

pub fn get(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let (mut world, entities) = populated(count);
        let entities = shuffled(entities);
        let look_up = move |total: &mut u64| {
            let view = world.view_mut::<&Position>();
            let found = entities.iter().filter_map(|&entity| view.get(entity));
            *total = found.fold(0, |total, position| tally(total, &position.0));
        };
        Trial::new(0, look_up, |total| Checksum::of(*total))
    })
}

pub fn commands(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let mut commands = CommandBuffer::new();
        let mut age = 0.0;
        let frame = move |world: &mut World| {
            age += 1.0;
            for entity in world.query_mut::<Entity>().with::<&Age>() {
                commands.despawn(entity);
            }
            for body in &bodies {
                commands.spawn(parts(body.aged(age)));
            }
            commands.run_on(world);
        };
        Trial::new(World::new(), frame, checksum)
    })
}
