//! Everyday code: a job on a rare tag, a fresh query, a builder and a `for` loop.

use crate::bodies::{Age, Position, Velocity, checksum, parts, populated, staged};
use crate::executors::{on_each, solved};
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::data::bodies;
use workloads::everyday::{COUNT, CROWD, digest_built, other_tables, tagged};
use workloads::motion::{self, FRAME, Scene, Systems};
use workloads::{Checksum, Contender, Trial};

#[component(sparse)]
struct Selected;

#[system(with(Selected))]
fn advance_selected(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    motion::advance(&mut position.0, &velocity.0, time.delta_secs());
}

solver! { Selection { jobs { advance_selected } } }

fn rare_tag(executor: Executor) -> Trial<World> {
    let (mut world, entities) = populated(CROWD);
    world.advance_time(FRAME);
    for entity in tagged(entities) {
        world.insert(entity, Selected).expect("it is alive");
    }
    solved!(Selection, world, executor, checksum)
}

#[component]
struct Charge(f32);

fn fresh_query() -> Trial<f32> {
    let mut world = staged(other_tables());
    world.spawn(Charge(1.0));
    let add = move |total: &mut f32| {
        *total += world.query::<&Charge>().iter().map(|it| it.0).sum::<f32>();
    };
    Trial::new(0.0, add, |total| Checksum::of_floats(&[*total]))
}

fn builder() -> Trial<(World, Vec<Entity>)> {
    let bodies: Vec<_> = bodies(COUNT).collect();
    let mut builder = EntityBuilder::new();
    Trial::new(
        (World::new(), Vec::new()),
        move |(world, entities)| {
            for &body in &bodies {
                let (position, velocity, _, age) = parts(body);
                builder.add(position).add(velocity).add(age);
                entities.push(builder.spawn(world).expect("no type is there twice"));
            }
        },
        |(world, _)| {
            let built = world.query::<(&Position, &Velocity, &Age)>().into_iter();
            built.map(|(p, v, a)| digest_built(&p.0, &v.0, a.0)).sum()
        },
    )
    .then(|(world, entities)| {
        for entity in entities.drain(..) {
            world.despawn(entity).expect("it is alive");
        }
    })
}

#[system]
fn with_for(mut query: Query<(&mut Position, &Velocity)>, time: Res<Time>) {
    let delta = time.delta_secs();
    for (position, velocity) in &mut query {
        motion::advance(&mut position.0, &velocity.0, delta);
    }
}

#[system]
fn with_for_each(mut query: Query<(&mut Position, &Velocity)>, time: Res<Time>) {
    let delta = time.delta_secs();
    query.for_each(|(position, velocity)| motion::advance(&mut position.0, &velocity.0, delta));
}

solver! { For { jobs { with_for } } }
solver! { ForEach { jobs { with_for_each } } }

fn loops() -> [Contender; 2] {
    let world = || staged(Scene::new(Systems::One, COUNT));
    [
        Contender::ours("`for`", move || {
            solved!(For, world(), Executor::Auto, checksum)
        }),
        Contender::ours("`for_each`", move || {
            solved!(ForEach, world(), Executor::Auto, checksum)
        }),
    ]
}

pub fn rows() -> Vec<Row> {
    vec![
        Row::new(
            "rare-tag",
            "A job on the 100 of 1,000,000 with a sparse tag",
        )
        .with(on_each(rare_tag))
        .with(peers::everyday::rare_tag())
        .target(1.0),
        Row::new("fresh-query", "A fresh query for one of 1,025 tables")
            .with([Contender::ours("", fresh_query)])
            .with(peers::everyday::fresh_query())
            .target(0.5),
        Row::new("builder", "Spawn 10,000 from a builder, and despawn")
            .with([Contender::ours("", builder)])
            .with(peers::everyday::builder())
            .target(1.0),
        Row::new("for-loop", "A `for` loop over a query of 10,000")
            .with(loops())
            .with(peers::everyday::for_loop())
            .target(1.0)
            .claim(Claim::as_long("ecs `for`", "ecs `for_each`").target(1.15)),
    ]
}
