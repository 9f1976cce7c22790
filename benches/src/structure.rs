//! Spawning, despawning, inserting, removing and looking up.

use crate::bodies::{Age, Position, checksum, parts, populated};
use crate::executors::{on_each, solved};
use ecs::prelude::*;
use harness::Row;
use workloads::data::{Body, bodies, shuffled, tally};
use workloads::{Checksum, Contender, Trial};

pub fn spawn_batch(count: usize) -> Contender {
    Contender::ours("", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let spawn =
            move |world: &mut World| drop(world.spawn_batch(bodies.iter().copied().map(parts)));
        Trial::new(World::new(), spawn, |world| checksum(world))
            .prepared_by(|world| *world = World::new())
    })
}

#[component]
struct Charge(f32);

#[component(sparse)]
struct SparseCharge(f32);

/// Inserts `$component` on each of `$count` bodies, then removes it.
macro_rules! toggle {
    ($count:expr, $component:ident) => {
        Contender::ours("", || {
            Trial::new(
                populated($count),
                |(world, entities)| {
                    for (index, &entity) in entities.iter().enumerate() {
                        world
                            .insert(entity, $component(index as f32))
                            .expect("it is alive");
                    }
                },
                |(world, _)| {
                    let charges = world.query::<&$component>().into_iter();
                    let charges: Checksum =
                        charges.map(|charge| Checksum::of_floats(&[charge.0])).sum();
                    charges.then(checksum(world))
                },
            )
            .then(|(world, entities)| {
                for &entity in &*entities {
                    world.remove::<$component>(entity).expect("it is alive");
                }
            })
        })
    };
}

#[resource]
struct Wanted(Vec<Entity>);

#[resource]
struct Found(u64);

#[system]
fn look_up(positions: Query<&Position>, wanted: Res<Wanted>, mut total: ResMut<Found>) {
    let found = wanted
        .0
        .iter()
        .filter_map(|&entity| positions.get(entity).ok());
    total.0 = found.fold(0, |total, position| tally(total, &position.0));
}

solver! { Lookups { needs(Wanted, Found) jobs { look_up } } }

fn get(count: usize, executor: Executor) -> Trial<World> {
    fn found(world: &World) -> Checksum {
        Checksum::of(world.resource::<Found>().expect("the solver needs it").0)
    }
    let (world, entities) = populated(count);
    solved!(
        Lookups(Wanted(shuffled(entities)), Found(0)),
        world,
        executor,
        found
    )
}

#[resource]
struct Emitter {
    bodies: Vec<Body>,
    age: f32,
}

#[system(with(Age))]
fn reap(entity: Entity, mut commands: Commands) {
    commands.despawn(entity);
}

#[system]
fn emit(mut emitter: ResMut<Emitter>, mut commands: Commands) {
    emitter.age += 1.0;
    for body in &emitter.bodies {
        commands.spawn(parts(body.aged(emitter.age)));
    }
}

solver! { Churn { needs(Emitter) jobs { reap, emit } } }

fn commands(count: usize, executor: Executor) -> Trial<World> {
    let emitter = Emitter {
        bodies: bodies(count).collect(),
        age: 0.0,
    };
    solved!(Churn(emitter), World::new(), executor, checksum)
}

pub fn rows() -> Vec<Row> {
    const COUNT: usize = 10_000;
    const LOOKUPS: usize = 100_000;
    vec![
        Row::new("spawn", "`spawn_batch` of 10,000")
            .with([spawn_batch(COUNT)])
            .with(peers::spawn_batch(COUNT))
            .target(1.0),
        Row::new("insert-tables", "Insert then remove on 10,000, tables")
            .with([toggle!(COUNT, Charge)])
            .with(peers::insert_remove(COUNT))
            .target(1.2),
        Row::new("insert-sparse", "Insert then remove on 10,000, sparse")
            .with([toggle!(COUNT, SparseCharge)])
            .with(peers::insert_remove_sparse(COUNT))
            .target(1.0),
        Row::new("get", "`Query::get` of 100,000 shuffled ids")
            .with(on_each(|executor| get(LOOKUPS, executor)))
            .with(peers::get(LOOKUPS))
            .target(1.0),
        Row::new("commands", "Spawn and despawn 10,000 by `Commands`")
            .with(on_each(|executor| commands(COUNT, executor)))
            .with(peers::commands(COUNT))
            .target(1.2),
    ]
}
