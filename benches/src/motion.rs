//! Systems that visit every entity.

use crate::bodies::{Age, Drag, Position, Velocity, checksum, staged};
use crate::executors::{on_each, solved};
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::data::clouds;
use workloads::motion::{self, FRAME, Scene, Systems};
use workloads::{Checksum, Trial};

macro_rules! five_systems {
    () => {
        #[system]
        pub fn gravity(velocity: &mut Velocity, time: Res<Time>) {
            motion::gravity(&mut velocity.0, time.delta_secs());
        }

        #[system]
        pub fn drag(velocity: &mut Velocity, drag: &Drag, time: Res<Time>) {
            motion::drag(&mut velocity.0, drag.0, time.delta_secs());
        }

        #[system]
        pub fn advance(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
            motion::advance(&mut position.0, &velocity.0, time.delta_secs());
        }

        #[system]
        pub fn bounce(position: &mut Position, velocity: &mut Velocity) {
            motion::bounce(&mut position.0, &mut velocity.0);
        }

        #[system]
        pub fn age(age: &mut Age, time: Res<Time>) {
            motion::age(&mut age.0, time.delta_secs());
        }
    };
}

five_systems!();
solver! { One { jobs { advance } } }
schedule! { pub FiveSystems { gravity, drag, advance, bounce, age } }
solver! { pub Five { jobs { gravity, drag, advance, bounce, age } } }

/// Declares the five systems anew in each module, and lists them all.
macro_rules! hundred_systems {
    ($($round:ident)*) => {
        $(mod $round {
            use super::*;
            five_systems!();
        })*
        solver! {
            pub Hundred {
                jobs { $($round::gravity, $round::drag, $round::advance, $round::bounce, $round::age,)* }
            }
        }
    };
}

hundred_systems!(a b c d e f g h i j k l m n o p q r s t);

/// Runs the systems of `scene` over the bodies of `world`.
pub fn trial(scene: Scene, world: World, executor: Executor) -> Trial<World> {
    match scene.systems {
        Systems::One => solved!(One, world, executor, checksum),
        Systems::Five => solved!(Five, world, executor, checksum),
        Systems::Hundred => solved!(Hundred, world, executor, checksum),
    }
}

#[component]
struct Points(Vec<[f32; 3]>);

#[system]
fn relax(points: &mut Points, time: Res<Time>) {
    motion::relax(&mut points.0, time.delta_secs());
}

solver! { Costly { jobs { relax } } }

fn costly(executor: Executor) -> Trial<World> {
    fn checksum(world: &World) -> Checksum {
        let clouds = world.query::<&Points>().into_iter();
        clouds
            .map(|points| Checksum::of_floats(points.0.as_flattened()))
            .sum()
    }
    let mut world = World::new();
    world.advance_time(FRAME);
    world.spawn_batch(clouds().map(Points));
    solved!(Costly, world, executor, checksum)
}

pub fn rows() -> Vec<Row> {
    let row = |id, title, scene| {
        let ours = on_each(move |executor| trial(scene, staged(scene), executor));
        Row::new(id, title).with(ours).with(peers::motion(scene))
    };
    let one = |entities| Scene::new(Systems::One, entities);
    let five = |entities| Scene::new(Systems::Five, entities);
    vec![
        row("one-10k", "One system, 10,000 entities", one(10_000))
            .target(1.2)
            .claim(Claim::as_fast("ecs Serial", "bevy_ecs").target(2.5))
            .claim(Claim::as_fast("ecs Serial", "hecs").target(2.5)),
        row("one-1m", "One system, 1,000,000", one(1_000_000)).target(1.2),
        row(
            "one-tables",
            "One system, 64 tables of 20",
            Scene::fragmented(64),
        )
        .target(1.2),
        row("five-1k", "Five systems, 1,000", five(1_000)).target(1.2),
        row("five-100k", "Five systems, 100,000", five(100_000)).target(1.2),
        row("five-1m", "Five systems, 1,000,000", five(1_000_000)).target(1.2),
        row(
            "hundred",
            "100 systems, 10 entities",
            Scene::new(Systems::Hundred, 10),
        )
        .target(1.2),
        Row::new("costly", "A costly system, 64 entities of 4,096 points")
            .with(on_each(costly))
            .with(peers::costly())
            .target(1.0)
            .claim(Claim::as_fast("ecs Parallel", "ecs Serial").target(1.6)),
    ]
}
