//! gecs. Its tables are declared when it is compiled, and it has no threads, so systems are bare loops.

use crate::components::*;
use gecs::prelude::*;
use workloads::data::{bodies, clouds, shuffled, tally};
use workloads::motion::{self, Scene, Systems, delta};
use workloads::{Checksum, Contender, Trial};

pub const NAME: &str = "gecs";

/// The sum of `$digest` over the entities of `$world` that have the components.
macro_rules! sum {
    ($world:expr, |$($item:ident: &$component:ident),*| $digest:expr) => {{
        let mut digests = Vec::new();
        ecs_iter!($world, |$($item: &$component),*| digests.push($digest));
        digests.into_iter().sum::<workloads::Checksum>()
    }};
}
pub(crate) use sum;

ecs_world! {
    ecs_archetype!(Bodies, dyn, Position, Velocity, Drag, Age);
    ecs_archetype!(Clouds, dyn, Points);
}

fn populated(count: usize) -> (EcsWorld, Vec<Entity<Bodies>>) {
    let mut world = EcsWorld::with_capacity(count, 0);
    let entities = bodies(count).map(|body| world.create::<Bodies>(parts(body)));
    let entities = entities.collect();
    (world, entities)
}

fn checksum(world: &mut EcsWorld) -> Checksum {
    sum!(world, |p: &Position, v: &Velocity, d: &Drag, a: &Age| {
        digest((p, v, d, a))
    })
}

fn advance(world: &mut EcsWorld, dt: f32) {
    ecs_iter!(world, |p: &mut Position, v: &Velocity| motion::advance(
        &mut p.0, &v.0, dt
    ));
}

fn five(world: &mut EcsWorld, dt: f32) {
    ecs_iter!(world, |v: &mut Velocity| motion::gravity(&mut v.0, dt));
    ecs_iter!(world, |v: &mut Velocity, d: &Drag| motion::drag(
        &mut v.0, d.0, dt
    ));
    advance(world, dt);
    ecs_iter!(world, |p: &mut Position, v: &mut Velocity| motion::bounce(
        &mut p.0, &mut v.0
    ));
    ecs_iter!(world, |a: &mut Age| motion::age(&mut a.0, dt));
}

pub fn motion(scene: Scene) -> Contender {
    if scene.tables > 1 {
        return crate::gecs_tables::motion(scene);
    }
    Contender::peer(NAME, "", move || {
        let frame = move |world: &mut EcsWorld| {
            let dt = delta();
            if scene.systems == Systems::One {
                advance(world, dt);
            }
            (0..scene.systems.rounds()).for_each(|_| five(world, dt));
        };
        Trial::new(populated(scene.entities).0, frame, checksum)
    })
}

pub fn costly() -> Contender {
    Contender::peer(NAME, "", || {
        let mut world = EcsWorld::default();
        for points in clouds() {
            world.create::<Clouds>((Points(points),));
        }
        let frame = |world: &mut EcsWorld| {
            ecs_iter!(world, |points: &mut Points| motion::relax(
                &mut points.0,
                delta()
            ));
        };
        Trial::new(world, frame, |world| {
            sum!(world, |it: &Points| digest_points(it))
        })
    })
}

/// A world takes its capacity when it is made, so here that is on the clock.
pub fn spawn_batch(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let bodies: Vec<_> = bodies(count).collect();
        let spawn = move |world: &mut EcsWorld| {
            *world = EcsWorld::with_capacity(count, 0);
            for &body in &bodies {
                world.create::<Bodies>(parts(body));
            }
        };
        Trial::new(EcsWorld::default(), spawn, checksum)
            .prepared_by(|world| *world = EcsWorld::default())
    })
}

/// The ids name their table in their type, which is the fastest form that checks them.
pub fn get(count: usize) -> Contender {
    Contender::peer(NAME, "", move || {
        let (mut world, entities) = populated(count);
        let entities = shuffled(entities);
        let look_up = move |total: &mut u64| {
            let find = |&entity| ecs_find!(world, entity, |it: &Position| -> [f32; 3] { it.0 });
            let found = entities.iter().filter_map(find);
            *total = found.fold(0, |total, position| tally(total, &position));
        };
        Trial::new(0, look_up, |total| Checksum::of(*total))
    })
}
