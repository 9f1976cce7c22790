//! sky_ecs. Systems are bare calls of prepared queries, which its docs give for hot paths.

use crate::Threads;
use crate::components::*;
use sky_ecs::{CommandBuffer, EntityId, PreparedEntityAccessor, PreparedQuery, World};
use std::iter::zip;
use workloads::data::{Body, bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "sky_ecs";

fn populated(count: usize) -> (World, Vec<EntityId>) {
    let mut world = World::new();
    world.spawn_batch(bodies(count).map(parts));
    // `spawn_batch` gives no ids. Those of a new world are listed in the order of spawning.
    let entities = world.entities().collect();
    (world, entities)
}

pub fn staged(scene: Scene) -> World {
    let (mut world, entities) = populated(scene.entities);
    for (index, entity) in entities.into_iter().enumerate() {
        for number in scene.tags(index) {
            with_tag!(number, |tag| world.insert(entity, tag));
        }
    }
    world
}

/// The sum of `$digest` over the matches of `$data`.
macro_rules! sum {
    ($world:expr, $data:ty, |$($item:ident),*| $digest:expr) => {{
        let mut digests = Vec::new();
        $world.query::<$data>().for_each(|$($item),*| digests.push($digest));
        digests.into_iter().sum::<workloads::Checksum>()
    }};
}
pub(crate) use sum;

fn checksum(world: &mut World) -> Checksum {
    sum!(world, PartRefs, |p, v, d, a| digest((p, v, d, a)))
}

/// The ways that a system can visit its entities.
#[derive(Clone, Copy)]
pub enum Visit {
    Rows,
    Chunks,
    ParallelChunks,
}

impl Visit {
    /// Each way, after the name of its variant.
    pub const ALL: [(&str, Self); 3] = [
        ("serial", Self::Rows),
        ("chunks", Self::Chunks),
        ("chunks, threads", Self::ParallelChunks),
    ];
}

/// Evaluates `$row` for each match of the prepared `$query`.
macro_rules! each {
    ($visit:expr, $query:expr, $world:expr, |$($item:ident),*| $row:expr) => {
        match $visit {
            Visit::Rows => $query.for_each(&mut *$world, move |$($item),*| $row),
            Visit::Chunks => {
                $query.for_each_chunk(&mut *$world, move |$($item),*| each!(@ $($item),* => $row))
            }
            Visit::ParallelChunks => {
                $query.par_for_each_chunk(&mut *$world, move |$($item),*| each!(@ $($item),* => $row))
            }
        }
    };
    (@ $a:ident => $row:expr) => { for $a in $a { $row } };
    (@ $a:ident, $b:ident => $row:expr) => { for ($a, $b) in zip($a, $b) { $row } };
    (@ $a:ident, $b:ident, $c:ident => $row:expr) => { for (($a, $b), $c) in zip($a, $b).zip($c) { $row } };
}
pub(crate) use each;

pub fn motion(scene: Scene) -> Vec<Contender> {
    let contender = |(variant, visit)| {
        Contender::peer(NAME, variant, move || {
            let mut gravity = PreparedQuery::<&mut Velocity>::new();
            let mut drag = PreparedQuery::<(&mut Velocity, &Drag)>::new();
            let mut advance = PreparedQuery::<(&mut Position, &Velocity)>::new();
            let mut bounce = PreparedQuery::<(&mut Position, &mut Velocity)>::new();
            let mut age = PreparedQuery::<&mut Age>::new();
            let frame = move |world: &mut World| {
                let dt = delta();
                if scene.systems == Systems::One {
                    each!(visit, advance, world, |p, v| motion::advance(
                        &mut p.0, &v.0, dt
                    ));
                }
                for _ in 0..scene.systems.rounds() {
                    each!(visit, gravity, world, |v| motion::gravity(&mut v.0, dt));
                    each!(visit, drag, world, |v, d| motion::drag(&mut v.0, d.0, dt));
                    each!(visit, advance, world, |p, v| motion::advance(
                        &mut p.0, &v.0, dt
                    ));
                    each!(visit, bounce, world, |p, v| motion::bounce(
                        &mut p.0, &mut v.0
                    ));
                    each!(visit, age, world, |a| motion::age(&mut a.0, dt));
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
            let mut query = PreparedQuery::<&mut Points>::new();
            let relax = |points: &mut Points| motion::relax(&mut points.0, delta());
            let frame = move |world: &mut World| match threads {
                Threads::Off => query.for_each(world, relax),
                Threads::On => query.par_for_each(world, relax),
            };
            Trial::new(world, frame, |world| {
                sum!(world, &Points, |it| digest_points(it))
            })
        })
    })
}

pub fn spawn_batch(count: usize) -> Vec<Contender> {
    fn by_rows(world: &mut World, bodies: &[Body], _: &mut Columns) {
        world.spawn_batch(bodies.iter().copied().map(parts));
    }
    /// The columns come back empty, and keep their memory for the next frame.
    fn by_columns(world: &mut World, bodies: &[Body], columns: &mut Columns) {
        let (positions, velocities, drags, ages) = columns;
        positions.extend(bodies.iter().map(|body| Position(body.position)));
        velocities.extend(bodies.iter().map(|body| Velocity(body.velocity)));
        drags.extend(bodies.iter().map(|body| Drag(body.drag)));
        ages.extend(bodies.iter().map(|body| Age(body.age)));
        world.spawn_columns(columns).expect("they have one length");
    }
    let contender = |variant, spawn: fn(&mut World, &[Body], &mut Columns)| {
        Contender::peer(NAME, variant, move || {
            let bodies: Vec<_> = bodies(count).collect();
            let mut columns = Columns::default();
            let spawn = move |world: &mut World| spawn(world, &bodies, &mut columns);
            Trial::new(World::new(), spawn, checksum).prepared_by(|world| *world = World::new())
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
                    world.insert(entity, Charge(index as f32));
                }
            },
            |(world, _)| sum!(world, &Charge, |it| digest_charge(it)).then(checksum(world)),
        )
        .then(|(world, entities)| {
            for &entity in &*entities {
                world.remove::<Charge>(entity);
            }
        })
    })
}

/// Leaves out `prepare_access`, which keeps the addresses of one fixed list and so looks nothing up in a frame.
pub fn get(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let (world, entities) = populated(count);
        let entities = shuffled(entities);
        let mut accessor = PreparedEntityAccessor::<Position>::new();
        let look_up = move |total: &mut u64| {
            let positions = accessor.bind(&world);
            let found = entities.iter().filter_map(|&entity| positions.get(entity));
            *total = found.fold(0, |total, position| tally(total, &position.0));
        };
        Trial::new(0, look_up, |total| Checksum::of(*total))
    })
}

pub fn commands(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let mut living = PreparedQuery::<&Age>::new();
        let mut commands = CommandBuffer::new();
        let mut age = 0.0;
        let frame = move |world: &mut World| {
            age += 1.0;
            living.for_each_with_entity(&*world, |entity, _| commands.despawn(entity));
            for body in &bodies {
                commands.spawn(parts(body.aged(age)));
            }
            commands.apply(world);
        };
        Trial::new(World::new(), frame, checksum)
    })
}
