//! hecs. It has no scheduler, so systems are bare calls, and threads are rayon's over its batches.

use crate::Threads;
use crate::components::*;
use hecs::{
    ColumnBatchBuilder, ColumnBatchType, CommandBuffer, Component, Entity, PreparedQuery, Query,
    World,
};
use rayon::prelude::*;
use workloads::data::{Body, bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "hecs";

pub fn populated(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch(bodies(count).map(parts)).collect();
    (world, entities)
}

pub fn staged(scene: Scene) -> World {
    let (mut world, entities) = populated(scene.entities);
    for (index, entity) in entities.into_iter().enumerate() {
        for number in scene.tags(index) {
            with_tag!(number, |tag| world
                .insert_one(entity, tag)
                .expect("it is alive"));
        }
    }
    world
}

pub fn checksum(world: &mut World) -> Checksum {
    world.query_mut::<PartRefs>().into_iter().map(digest).sum()
}

/// The rows in a batch that gives each thread four.
pub fn batch_size(world: &World) -> u32 {
    let batches = rayon::current_num_threads() as u32 * 4;
    world.len().div_ceil(batches).max(1)
}

/// The ways that a system can visit its entities.
#[derive(Clone, Copy)]
pub enum Visit {
    Fresh,
    Prepared,
    Batches,
}

impl Visit {
    /// Each way, after the name of its variant.
    pub const ALL: [(&str, Self); 3] = [
        ("serial", Self::Fresh),
        ("prepared", Self::Prepared),
        ("threads", Self::Batches),
    ];

    #[inline]
    pub fn each<Q: Query>(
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
                let size = batch_size(world);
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
            Trial::new(staged(scene), frame, checksum)
        })
    };
    Visit::ALL.map(contender).into()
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

pub fn spawn_batch(count: usize) -> Vec<Contender> {
    fn by_rows(world: &mut World, bodies: &[Body]) {
        world.spawn_batch(bodies.iter().copied().map(parts));
    }
    fn fill<T: Component>(batch: &ColumnBatchBuilder, values: impl Iterator<Item = T>) {
        let mut column = batch.writer().expect("the batch has the type");
        values.for_each(|value| _ = column.push(value));
    }
    fn by_columns(world: &mut World, bodies: &[Body]) {
        let mut types = ColumnBatchType::new();
        types.add_bundle::<Parts>();
        let batch = types.into_batch(bodies.len() as u32);
        fill(&batch, bodies.iter().map(|body| Position(body.position)));
        fill(&batch, bodies.iter().map(|body| Velocity(body.velocity)));
        fill(&batch, bodies.iter().map(|body| Drag(body.drag)));
        fill(&batch, bodies.iter().map(|body| Age(body.age)));
        world.spawn_column_batch(batch.build().expect("each column is full"));
    }
    let contender = |variant, spawn: fn(&mut World, &[Body])| {
        Contender::peer(NAME, variant, move || {
            let bodies: Vec<_> = bodies(count).collect();
            Trial::new(World::new(), move |world| spawn(world, &bodies), checksum)
                .prepared_by(|world| *world = World::new())
        })
    };
    vec![contender("rows", by_rows), contender("columns", by_columns)]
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

pub fn get(count: usize) -> Vec<Contender> {
    let contender = |(variant, is_prepared)| {
        Contender::peer(NAME, variant, move || {
            let (mut world, entities) = populated(count);
            let entities = shuffled(entities);
            let mut prepared = PreparedQuery::<&Position>::new();
            let look_up = move |total: &mut u64| {
                let add = |total, position: &Position| tally(total, &position.0);
                *total = if is_prepared {
                    let view = prepared.view_mut(&mut world);
                    entities.iter().filter_map(|&it| view.get(it)).fold(0, add)
                } else {
                    let view = world.view_mut::<&Position>();
                    entities.iter().filter_map(|&it| view.get(it)).fold(0, add)
                };
            };
            Trial::new(0, look_up, |total| Checksum::of(*total))
        })
    };
    [("view", false), ("prepared view", true)]
        .map(contender)
        .into()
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
