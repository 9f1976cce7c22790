//! bevy_ecs.

use crate::Threads;
use crate::components::*;
use bevy_ecs::change_detection::ContiguousMut;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{MultiThreadedExecutor, ScheduleConfigs, SingleThreadedExecutor};
use bevy_ecs::system::ScheduleSystem;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use std::iter::zip;
use workloads::data::{Body, bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "bevy_ecs";

/// A world and the schedule that a frame runs on it.
pub struct App {
    pub world: World,
    schedule: Schedule,
}

impl App {
    /// `executor` says whether systems run on the pool. Parallel queries use it either way.
    pub fn new<M>(
        world: World,
        executor: Threads,
        systems: impl IntoScheduleConfigs<ScheduleSystem, M>,
    ) -> Self {
        ComputeTaskPool::get_or_init(TaskPool::default);
        let mut schedule = Schedule::default();
        match executor {
            Threads::Off => schedule.set_executor(SingleThreadedExecutor::new()),
            Threads::On => schedule.set_executor(MultiThreadedExecutor::new()),
        };
        schedule.add_systems(systems);
        Self { world, schedule }
    }

    pub fn update(&mut self) {
        self.schedule.run(&mut self.world);
    }
}

pub fn populated(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    world.insert_resource(Delta(delta()));
    let entities = world.spawn_batch(bodies(count).map(parts)).collect();
    (world, entities)
}

pub fn staged(scene: Scene) -> World {
    let (mut world, entities) = populated(scene.entities);
    for (index, entity) in entities.into_iter().enumerate() {
        for number in scene.tags(index) {
            with_tag!(number, |tag| world.entity_mut(entity).insert(tag));
        }
    }
    world
}

pub fn checksum(world: &mut World) -> Checksum {
    world.query::<PartRefs>().iter(world).map(digest).sum()
}

/// Whether writes through slices stamp their rows as changed.
#[derive(Clone, Copy)]
pub enum Ticks {
    Stamped,
    Bypassed,
}

impl Ticks {
    #[inline]
    pub fn open<'a, T>(self, column: &'a mut ContiguousMut<T>) -> &'a mut [T] {
        match self {
            Self::Stamped => column,
            Self::Bypassed => column.bypass_change_detection(),
        }
    }
}

/// The ways that a system can visit its entities.
#[derive(Clone, Copy)]
pub enum Visit {
    Rows,
    Slices,
    ParallelRows,
    ParallelSlices,
}

/// A system over `$data` that calls `$row` for each entity or `$slices` for each run of them.
macro_rules! system {
    ($visit:expr, $data:ty, $delta:pat, $row:expr, $slices:expr $(,)?) => {
        match $visit {
            Visit::Rows => system!(@ $data, $delta, |query| query.iter_mut().for_each($row)),
            Visit::ParallelRows => system!(@ $data, $delta, |query| query.par_iter_mut().for_each($row)),
            Visit::Slices => system!(@ $data, $delta, |query| {
                query.contiguous_iter_mut().expect("the query is dense").for_each($slices)
            }),
            Visit::ParallelSlices => system!(@ $data, $delta, |query| {
                query.contiguous_par_iter_mut().expect("the query is dense").for_each($slices)
            }),
        }
    };
    (@ $data:ty, $delta:pat, |$query:ident| $body:expr) => {
        (move |mut $query: Query<$data>, delta: Res<Delta>| {
            let $delta = delta.0;
            $body
        })
        .into_configs()
    };
}
pub(crate) use system;

type Configs = ScheduleConfigs<ScheduleSystem>;

/// The name of a variant, how its systems visit and write, and its executor.
pub type Form = (&'static str, Visit, Ticks, Threads);

/// The forms that keep change detection working.
pub const STAMPED: [Form; 4] = [
    ("serial", Visit::Rows, Ticks::Stamped, Threads::Off),
    ("slices", Visit::Slices, Ticks::Stamped, Threads::Off),
    ("threads", Visit::ParallelRows, Ticks::Stamped, Threads::On),
    (
        "slices, threads",
        Visit::ParallelSlices,
        Ticks::Stamped,
        Threads::Off,
    ),
];

/// The forms that give change detection up.
pub const BYPASSED: [Form; 2] = [
    (
        "slices, no ticks",
        Visit::Slices,
        Ticks::Bypassed,
        Threads::Off,
    ),
    (
        "slices, no ticks, threads",
        Visit::ParallelSlices,
        Ticks::Bypassed,
        Threads::Off,
    ),
];

fn advance(visit: Visit, ticks: Ticks) -> Configs {
    system!(
        visit,
        (&mut Position, &Velocity),
        dt,
        move |(mut p, v)| motion::advance(&mut p.0, &v.0, dt),
        move |(mut p, v)| zip(ticks.open(&mut p), v)
            .for_each(|(p, v)| motion::advance(&mut p.0, &v.0, dt)),
    )
}

/// Four systems in a chain, and `age`, which is free to overlap them.
fn five(visit: Visit, ticks: Ticks) -> Configs {
    let gravity = system!(
        visit,
        &mut Velocity,
        dt,
        move |mut v| motion::gravity(&mut v.0, dt),
        move |mut v| ticks
            .open(&mut v)
            .iter_mut()
            .for_each(|v| motion::gravity(&mut v.0, dt)),
    );
    let drag = system!(
        visit,
        (&mut Velocity, &Drag),
        dt,
        move |(mut v, d)| motion::drag(&mut v.0, d.0, dt),
        move |(mut v, d)| zip(ticks.open(&mut v), d)
            .for_each(|(v, d)| motion::drag(&mut v.0, d.0, dt)),
    );
    let bounce = system!(
        visit,
        (&mut Position, &mut Velocity),
        _,
        |(mut p, mut v)| motion::bounce(&mut p.0, &mut v.0),
        move |(mut p, mut v)| zip(ticks.open(&mut p), ticks.open(&mut v))
            .for_each(|(p, v)| motion::bounce(&mut p.0, &mut v.0)),
    );
    let age = system!(
        visit,
        &mut Age,
        dt,
        move |mut a| motion::age(&mut a.0, dt),
        move |mut a| ticks
            .open(&mut a)
            .iter_mut()
            .for_each(|a| motion::age(&mut a.0, dt)),
    );
    ((gravity, drag, advance(visit, ticks), bounce).chain(), age).into_configs()
}

fn moving(scene: Scene, (variant, visit, ticks, executor): Form) -> Contender {
    Contender::peer(NAME, variant, move || {
        let rounds = (0..scene.systems.rounds()).map(|_| five(visit, ticks));
        let systems = match scene.systems {
            Systems::One => advance(visit, ticks),
            _ => rounds
                .reduce(|a, b| (a, b).chain())
                .expect("there is a round"),
        };
        let app = App::new(staged(scene), executor, systems);
        Trial::new(app, App::update, |app| checksum(&mut app.world))
    })
}

pub fn motion(scene: Scene) -> Vec<Contender> {
    let forms = STAMPED.into_iter().chain(BYPASSED);
    forms.map(|form| moving(scene, form)).collect()
}

/// Runs the systems of `scene` over its bodies, in bevy_ecs alone, which records each write.
pub fn recorded_motion(scene: Scene) -> Vec<Contender> {
    STAMPED.map(|form| moving(scene, form)).into()
}

pub fn costly() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.insert_resource(Delta(delta()));
            world.spawn_batch(clouds().map(Points));
            let relax = move |mut clouds: Query<&mut Points>, delta: Res<Delta>| {
                let relax = |mut points: Mut<Points>| motion::relax(&mut points.0, delta.0);
                match threads {
                    Threads::Off => clouds.iter_mut().for_each(relax),
                    Threads::On => clouds.par_iter_mut().for_each(relax),
                }
            };
            Trial::new(App::new(world, Threads::Off, relax), App::update, |app| {
                app.world
                    .query::<&Points>()
                    .iter(&app.world)
                    .map(digest_points)
                    .sum()
            })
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

fn toggle<C: Component>(
    count: usize,
    new: impl Fn(f32) -> C + Copy + 'static,
    value: fn(&C) -> f32,
) -> Vec<Contender> {
    let contender = |(variant, batched)| {
        Contender::peer(NAME, variant, move || {
            Trial::new(
                populated(count),
                move |(world, entities)| {
                    let charges = entities.iter().enumerate();
                    let charges = charges.map(|(index, &entity)| (entity, new(index as f32)));
                    if batched {
                        return world.insert_batch(charges);
                    }
                    for (entity, charge) in charges {
                        world.entity_mut(entity).insert(charge);
                    }
                },
                move |(world, _)| {
                    let mut charges = world.query::<&C>();
                    let charges = charges
                        .iter(world)
                        .map(|charge| Checksum::of_floats(&[value(charge)]));
                    charges.sum::<Checksum>().then(checksum(world))
                },
            )
            .then(|(world, entities)| {
                for &entity in &*entities {
                    world.entity_mut(entity).remove::<C>();
                }
            })
        })
    };
    [("one by one", false), ("batch", true)]
        .map(contender)
        .into()
}

pub fn insert_remove(count: usize) -> Vec<Contender> {
    toggle(count, Charge, |charge| charge.0)
}

pub fn insert_remove_sparse(count: usize) -> Vec<Contender> {
    #[derive(Component)]
    #[component(storage = "SparseSet")]
    struct SparseCharge(f32);

    toggle(count, SparseCharge, |charge| charge.0)
}

pub fn get(count: usize) -> Vec<Contender> {
    let contender = |(variant, many)| {
        Contender::peer(NAME, variant, move || {
            let (mut world, entities) = populated(count);
            let entities = shuffled(entities);
            let mut state = world.query::<&Position>();
            let look_up = move |total: &mut u64| {
                let query = state.query(&world);
                let add = |total, position: &Position| tally(total, &position.0);
                *total = if many {
                    query.iter_many(&entities).flatten().fold(0, add)
                } else {
                    let found = entities.iter().filter_map(|&entity| query.get(entity).ok());
                    found.fold(0, add)
                };
            };
            Trial::new(0, look_up, |total| Checksum::of(*total))
        })
    };
    [("get", false), ("iter_many", true)].map(contender).into()
}

pub fn commands(count: usize) -> Vec<Contender> {
    fn reap(bodies: Query<Entity, With<Age>>, mut commands: Commands) {
        bodies
            .iter()
            .for_each(|entity| commands.entity(entity).despawn());
    }
    fn reap_all(mut commands: Commands) {
        commands.despawn_all::<With<Age>>();
    }
    fn one_by_one(commands: &mut Commands, bodies: &[Body], age: f32) {
        for body in bodies {
            commands.spawn(parts(body.aged(age)));
        }
    }
    fn in_a_batch(commands: &mut Commands, bodies: &[Body], age: f32) {
        commands.spawn_batch(
            bodies
                .iter()
                .map(|body| parts(body.aged(age)))
                .collect::<Vec<_>>(),
        );
    }
    let contender =
        |variant, executor, reap: fn() -> Configs, spawn: fn(&mut Commands, &[Body], f32)| {
            Contender::peer(NAME, variant, move || {
                let bodies: Vec<_> = bodies(count).collect();
                let emit = move |mut frame: Local<f32>, mut commands: Commands| {
                    *frame += 1.0;
                    spawn(&mut commands, &bodies, *frame);
                };
                // `despawn_all` finds its entities when it applies, so it must come before the spawns.
                let systems = (reap(), emit).chain_ignore_deferred();
                let app = App::new(World::new(), executor, systems);
                Trial::new(app, App::update, |app| checksum(&mut app.world))
            })
        };
    let (each, all) = (|| reap.into_configs(), || reap_all.into_configs());
    vec![
        contender("serial", Threads::Off, each, one_by_one),
        contender("batch", Threads::Off, each, in_a_batch),
        contender("batch, despawn_all", Threads::Off, all, in_a_batch),
        contender("batch, despawn_all, threads", Threads::On, all, in_a_batch),
    ]
}
