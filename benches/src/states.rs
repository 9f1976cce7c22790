//! What states cost while they stand still, and when one is left.

use crate::bodies::{checksum, staged};
use crate::executors::solved;
use crate::motion::FiveSystems;
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::motion::{Scene, Systems};
use workloads::{Checksum, Contender, Trial};

#[state]
#[derive(Clone, Copy, Default, PartialEq)]
enum Light<const N: usize> {
    #[default]
    Off,
    On,
}

#[system]
fn react() {}

macro_rules! lights {
    ($($number:literal)*) => {
        solver! {
            WithStates {
                $(entering(Light::<$number>::On) { react } leaving(Light::<$number>::On) { react })*
                jobs { FiveSystems }
            }
        }
    };
}

lights!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19);
solver! { Stateless { jobs { FiveSystems } } }

fn idle() -> Row {
    let world = || staged(Scene::new(Systems::Five, 10));
    Row::new("states-idle", "Five systems, 10 entities")
        .with([
            Contender::ours("with 20 states", move || {
                solved!(WithStates, world(), Executor::Serial, checksum)
            }),
            Contender::ours("with none", move || {
                solved!(Stateless, world(), Executor::Serial, checksum)
            }),
        ])
        .claim(Claim::as_long("ecs with 20 states", "ecs with none").target(1.1))
}

/// A frame leaves a value that has 1,000 entities. Half of the `others` belong to another value.
fn leaving(others: usize) -> Trial<World> {
    solver! { Empty { jobs {} } }
    #[component]
    struct Bystander;
    let mut world = World::new();
    world.spawn_batch((0..others / 2).map(|_| Bystander));
    world.spawn_batch((0..others / 2).map(|_| DespawnOnExit(Light::<0>::On)));
    world.set_state(Light::<0>::Off);
    let mut solver = Empty::new(&mut world).expect("it needs nothing");
    solver.update(&mut world).expect("no system fails");
    let step = move |world: &mut World| {
        world.spawn_batch([DespawnOnExit(Light::<0>::Off); 1000]);
        world.set_state(Light::<0>::Off);
        solver.update(world).expect("no system fails");
        assert_eq!(world.len(), others);
    };
    Trial::new(world, step, |world| {
        Checksum::of_floats(&[world.len() as f32])
    })
}

pub fn rows() -> Vec<Row> {
    let sized = |(others, name)| Contender::ours("", move || leaving(others)).sized(others, name);
    let leave = Row::new("states-leave", "Spawn 1,000 and leave their state")
        .with([(0, "alone"), (1_000_000, "among 1,000,000")].map(sized))
        .claim(Claim::as_long("ecs among 1,000,000", "ecs alone").target(2.0));
    vec![idle(), leave]
}
