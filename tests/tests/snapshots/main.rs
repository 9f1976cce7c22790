//! What a snapshot holds, and what a restore does with it: `docs/snapshots.md`.

mod changes;
mod nested;
mod refusals;
mod solver;
mod views;
mod world;

use ecs::prelude::*;

#[component]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct A(u32);

#[component]
#[derive(Clone, Copy, Debug, PartialEq)]
struct B(u32);

#[resource(default)]
#[derive(Clone, Debug, Default)]
struct Notes(Vec<String>);

#[event]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ping(u32);

solver! { Idle { jobs {} } }

fn idle() -> (World, Idle) {
    let mut world = World::new();
    let solver = Idle::new(&mut world).unwrap();
    (world, solver)
}

fn rows(world: &World) -> Vec<(Entity, u32)> {
    world
        .query::<(Entity, &A)>()
        .iter()
        .map(|(entity, a)| (entity, a.0))
        .collect()
}

fn take_notes(world: &mut World) -> Vec<String> {
    std::mem::take(&mut world.resource_mut::<Notes>().unwrap().0)
}
