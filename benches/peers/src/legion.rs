//! legion. Its schedule always goes through rayon, so without threads the queries are bare calls.

use crate::Threads;
use crate::components::*;
use legion::systems::CommandBuffer;
use legion::{Entity, IntoQuery, IntoSoa, Resources, Schedule, World, component, system};
use workloads::data::{Body, bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "legion";

fn populated(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::default();
    let entities = world.extend(bodies(count).map(parts)).to_vec();
    (world, entities)
}

fn checksum(world: &mut World) -> Checksum {
    <PartRefs>::query().iter(world).map(digest).sum()
}

#[system(par_for_each)]
fn gravity(velocity: &mut Velocity, #[resource] delta: &Delta) {
    motion::gravity(&mut velocity.0, delta.0);
}

#[system(par_for_each)]
fn drag(velocity: &mut Velocity, drag: &Drag, #[resource] delta: &Delta) {
    motion::drag(&mut velocity.0, drag.0, delta.0);
}

#[system(par_for_each)]
fn advance(position: &mut Position, velocity: &Velocity, #[resource] delta: &Delta) {
    motion::advance(&mut position.0, &velocity.0, delta.0);
}

#[system(par_for_each)]
fn bounce(position: &mut Position, velocity: &mut Velocity) {
    motion::bounce(&mut position.0, &mut velocity.0);
}

#[system(par_for_each)]
fn age(age: &mut Age, #[resource] delta: &Delta) {
    motion::age(&mut age.0, delta.0);
}

fn scheduled(systems: Systems) -> impl FnMut(&mut World) {
    let mut builder = Schedule::builder();
    if systems == Systems::One {
        builder.add_system(advance_system());
    }
    for _ in 0..systems.rounds() {
        builder
            .add_system(gravity_system())
            .add_system(drag_system())
            .add_system(advance_system())
            .add_system(bounce_system())
            .add_system(age_system());
    }
    let mut schedule = builder.build();
    let mut resources = Resources::default();
    resources.insert(Delta(delta()));
    move |world| schedule.execute(world, &mut resources)
}

fn bare(systems: Systems) -> impl FnMut(&mut World) {
    let mut gravity = <&mut Velocity>::query();
    let mut drag = <(&mut Velocity, &Drag)>::query();
    let mut advance = <(&mut Position, &Velocity)>::query();
    let mut bounce = <(&mut Position, &mut Velocity)>::query();
    let mut age = <&mut Age>::query();
    move |world| {
        let dt = delta();
        if systems == Systems::One {
            advance.for_each_mut(world, move |(p, v)| motion::advance(&mut p.0, &v.0, dt));
        }
        for _ in 0..systems.rounds() {
            gravity.for_each_mut(world, move |v| motion::gravity(&mut v.0, dt));
            drag.for_each_mut(world, move |(v, d)| motion::drag(&mut v.0, d.0, dt));
            advance.for_each_mut(world, move |(p, v)| motion::advance(&mut p.0, &v.0, dt));
            bounce.for_each_mut(world, |(p, v)| motion::bounce(&mut p.0, &mut v.0));
            age.for_each_mut(world, move |a| motion::age(&mut a.0, dt));
        }
    }
}

pub fn motion(scene: Scene) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let (mut world, entities) = populated(scene.entities);
            for (index, entity) in entities.into_iter().enumerate() {
                for number in scene.tags(index) {
                    let mut entry = world.entry(entity).expect("it is alive");
                    with_tag!(number, |tag| entry.add_component(tag));
                }
            }
            match threads {
                Threads::Off => Trial::new(world, bare(scene.systems), checksum),
                Threads::On => Trial::new(world, scheduled(scene.systems), checksum),
            }
        })
    })
}

pub fn costly() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::default();
            world.extend(clouds().map(|points| (Points(points),)));
            let mut query = <&mut Points>::query();
            let relax = |points: &mut Points| motion::relax(&mut points.0, delta());
            let frame = move |world: &mut World| match threads {
                Threads::Off => query.for_each_mut(world, relax),
                Threads::On => query.par_for_each_mut(world, relax),
            };
            Trial::new(world, frame, |world| {
                <&Points>::query().iter(world).map(digest_points).sum()
            })
        })
    })
}

pub fn spawn_batch(count: usize) -> Vec<Contender> {
    fn by_rows(world: &mut World, bodies: &[Body]) {
        world.extend(bodies.iter().copied().map(parts));
    }
    fn by_columns(world: &mut World, bodies: &[Body]) {
        world.extend(columns(bodies.iter().copied()).into_soa());
    }
    let contender = |variant, spawn: fn(&mut World, &[Body])| {
        Contender::peer(NAME, variant, move || {
            let bodies: Vec<_> = bodies(count).collect();
            let spawn = move |world: &mut World| spawn(world, &bodies);
            Trial::new(World::default(), spawn, checksum)
                .prepared_by(|world| *world = World::default())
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
                        .entry(entity)
                        .expect("it is alive")
                        .add_component(Charge(index as f32));
                }
            },
            |(world, _)| {
                let charges: Checksum = <&Charge>::query().iter(world).map(digest_charge).sum();
                charges.then(checksum(world))
            },
        )
        .then(|(world, entities)| {
            for &entity in &*entities {
                world
                    .entry(entity)
                    .expect("it is alive")
                    .remove_component::<Charge>();
            }
        })
    })
}

pub fn get(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let (world, entities) = populated(count);
        let entities = shuffled(entities);
        let look_up = move |total: &mut u64| {
            let found = entities.iter().filter_map(|&entity| {
                legion::EntityStore::entry_ref(&world, entity)
                    .ok()?
                    .into_component::<Position>()
                    .ok()
            });
            *total = found.fold(0, |total, position| tally(total, &position.0));
        };
        Trial::new(0, look_up, |total| Checksum::of(*total))
    })
}

pub fn commands(count: usize) -> Vec<Contender> {
    fn one_by_one(commands: &mut CommandBuffer, bodies: &[Body], age: f32) {
        for body in bodies {
            commands.push(parts(body.aged(age)));
        }
    }
    fn in_a_batch(commands: &mut CommandBuffer, bodies: &[Body], age: f32) {
        commands.extend(
            bodies
                .iter()
                .map(|body| parts(body.aged(age)))
                .collect::<Vec<_>>(),
        );
    }
    fn in_columns(commands: &mut CommandBuffer, bodies: &[Body], age: f32) {
        commands.extend(columns(bodies.iter().map(|body| body.aged(age))).into_soa());
    }
    let contender = |variant, spawn: fn(&mut CommandBuffer, &[Body], f32)| {
        Contender::peer(NAME, variant, move || {
            let bodies: Vec<_> = bodies(count).collect();
            let world = World::default();
            let mut commands = CommandBuffer::new(&world);
            let mut resources = Resources::default();
            let mut living = <Entity>::query().filter(component::<Age>());
            let mut age = 0.0;
            let frame = move |world: &mut World| {
                age += 1.0;
                living.for_each(world, |&entity| commands.remove(entity));
                spawn(&mut commands, &bodies, age);
                commands.flush(world, &mut resources);
            };
            Trial::new(world, frame, checksum)
        })
    };
    vec![
        contender("serial", one_by_one),
        contender("batch", in_a_batch),
        contender("columns", in_columns),
    ]
}
