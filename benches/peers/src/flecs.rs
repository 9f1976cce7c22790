//! flecs, through flecs_ecs, built without its run-time borrow checks.

use crate::Threads;
use crate::components::*;
use flecs_ecs::prelude::*;
use flecs_ecs::sys::ecs_get_id;
use workloads::data::{Body, bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "flecs";

fn new_world(threads: Threads) -> World {
    let world = World::new();
    world.component::<Position>();
    world.component::<Velocity>();
    world.component::<Drag>();
    world.component::<Age>();
    if threads == Threads::On {
        world.set_threads(rayon::current_num_threads() as i32);
    }
    world
}

fn spawn(world: &World, bodies: &[Body]) -> Vec<Entity> {
    let (p, v, d, a) = columns(bodies.iter().copied());
    world
        .entity_bulk(bodies.len() as u32)
        .set(&p)
        .set(&v)
        .set(&d)
        .set(&a)
        .build()
}

fn populated(count: usize, threads: Threads) -> (World, Vec<Entity>) {
    let world = new_world(threads);
    let entities = spawn(&world, &bodies(count).collect::<Vec<_>>());
    (world, entities)
}

fn add_tag<T: ComponentId>(entity: EntityView, _: T) {
    entity.add(id::<T>());
}

pub fn progress(world: &mut World) {
    world.progress_time(delta());
}

pub fn sum<Q: QueryTuple>(
    world: &World,
    digest: impl Fn(Q::TupleType<'_>) -> Checksum,
) -> Checksum {
    let mut digests = Vec::new();
    world.new_query::<Q>().each(|row| digests.push(digest(row)));
    digests.into_iter().sum()
}

fn checksum(world: &mut World) -> Checksum {
    sum::<PartRefs>(world, digest)
}

/// Adds a system over `$data` that calls `$row` for each entity.
macro_rules! each {
    ($world:expr, $threads:expr, $data:ty, $row:expr) => {
        match $threads {
            Threads::Off => $world.system::<$data>().each($row),
            Threads::On => $world.system::<$data>().par_each($row),
        }
    };
}
pub(crate) use each;

pub fn motion(scene: Scene) -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let (world, entities) = populated(scene.entities, threads);
            for (index, entity) in entities.into_iter().enumerate() {
                for number in scene.tags(index) {
                    with_tag!(number, |tag| add_tag(world.entity_from_id(entity), tag));
                }
            }
            let dt = delta();
            let advance = || {
                each!(world, threads, (&mut Position, &Velocity), move |(p, v)| {
                    motion::advance(&mut p.0, &v.0, dt)
                });
            };
            if scene.systems == Systems::One {
                advance();
            }
            for _ in 0..scene.systems.rounds() {
                each!(world, threads, &mut Velocity, move |v| motion::gravity(
                    &mut v.0, dt
                ));
                each!(world, threads, (&mut Velocity, &Drag), move |(v, d)| {
                    motion::drag(&mut v.0, d.0, dt)
                });
                advance();
                each!(world, threads, (&mut Position, &mut Velocity), |(p, v)| {
                    motion::bounce(&mut p.0, &mut v.0)
                });
                each!(world, threads, &mut Age, move |a| motion::age(&mut a.0, dt));
            }
            Trial::new(world, progress, checksum)
        })
    })
}

pub fn costly() -> Vec<Contender> {
    Threads::both(|threads, variant| {
        Contender::peer(NAME, variant, move || {
            let world = new_world(threads);
            for points in clouds() {
                world.entity().set(Points(points));
            }
            each!(world, threads, &mut Points, |points| motion::relax(
                &mut points.0,
                delta()
            ));
            Trial::new(world, progress, |world| {
                sum::<&Points>(world, digest_points)
            })
        })
    })
}

pub fn spawn_batch(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        Trial::new(
            World::new(),
            move |world| drop(spawn(world, &bodies)),
            checksum,
        )
        .prepared_by(|world| *world = new_world(Threads::Off))
    })
}

/// Sets `$component` on each of `$count` bodies, then removes it.
macro_rules! toggle {
    ($count:expr, $component:ident) => {
        Contender::peer(NAME, "", move || {
            Trial::new(
                populated($count, Threads::Off),
                |(world, entities)| {
                    for (index, &entity) in entities.iter().enumerate() {
                        world.entity_from_id(entity).set($component(index as f32));
                    }
                },
                |(world, _)| {
                    sum::<&$component>(world, |charge| Checksum::of_floats(&[charge.0]))
                        .then(checksum(world))
                },
            )
            .then(|(world, entities)| {
                for &entity in &*entities {
                    world.entity_from_id(entity).remove($component::id());
                }
            })
        })
    };
}

pub fn insert_remove(count: usize) -> Contender {
    toggle!(count, Charge)
}

#[derive(Component, Default)]
#[flecs(traits(DontFragment))]
struct SparseCharge(f32);

pub fn insert_remove_sparse(count: usize) -> Contender {
    toggle!(count, SparseCharge)
}

/// Calls the C function: without the borrow checks, `EntityView::get` of flecs_ecs 0.2 crashes.
pub fn get(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let (world, entities) = populated(count, Threads::Off);
        let entities = shuffled(entities);
        let id = *world.component_id::<Position>();
        let look_up = move |total: &mut u64| {
            let found = entities.iter().filter_map(|entity| {
                // SAFETY: the world and the entity are alive, `id` names `Position` in this world,
                // and nothing writes to the world while the reference lasts.
                unsafe {
                    ecs_get_id(world.ptr_mut(), **entity, id)
                        .cast::<Position>()
                        .as_ref()
                }
            });
            *total = found.fold(0, |total, position| tally(total, &position.0));
        };
        Trial::new(0, look_up, |total| Checksum::of(*total))
    })
}

pub fn commands(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let world = new_world(Threads::Off);
        world
            .system::<&Age>()
            .each_entity(|entity, _| entity.destruct());
        let mut age = 0.0;
        world.system::<()>().run(move |iter| {
            age += 1.0;
            let world = iter.world();
            for body in &bodies {
                let (p, v, d, a) = parts(body.aged(age));
                world.entity().set(p).set(v).set(d).set(a);
            }
        });
        Trial::new(world, progress, checksum)
    })
}
