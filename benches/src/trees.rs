//! Hierarchies and transforms.

use crate::executors::{on_each, solved};
use ecs::prelude::*;
use ecs::transform::glam::Quat;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};
use harness::{Claim, Row};
use workloads::trees::{Activity, Edit, NODES, Shape, digest, poses};
use workloads::{Checksum, Contender, Trial};

solver! { Scene { jobs { Transforms } } }

fn checksum(world: &World) -> Checksum {
    let matrices = world.query::<&LocalToWorld>().into_iter();
    matrices.map(|it| digest(it.matrix().to_cols_array())).sum()
}

fn attach(world: &mut World, child: Entity, parent: Entity) {
    world
        .set_parent(child, Some(parent))
        .expect("it makes no cycle");
}

fn scene(shape: Shape, executor: Executor) -> (Trial<World>, Vec<Entity>) {
    let mut world = World::new();
    let nodes = world.spawn_batch(poses().map(|(position, rotation)| {
        LocalTransform::from_position(position.into()).with_rotation(Quat::from_array(rotation))
    }));
    for (node, parent) in shape.links() {
        attach(&mut world, nodes[node], nodes[parent]);
    }
    (solved!(Scene, world, executor, checksum), nodes)
}

fn active(shape: Shape, activity: Activity, executor: Executor) -> Trial<World> {
    let ((trial, nodes), mut frames) = (scene(shape, executor), activity.frames());
    trial.prepared_by(move |world| {
        for (node, edit) in frames() {
            match edit {
                Edit::Lift(by) => {
                    let local = world.get_mut::<LocalTransform>(nodes[node]);
                    local.expect("all have one").position.y += by;
                }
                Edit::Attach(parent) => attach(world, nodes[node], nodes[parent]),
            }
        }
    })
}

fn beside_bevy(id: &'static str, title: &'static str, shape: Shape, activity: Activity) -> Row {
    let row = Row::new(id, title)
        .with(on_each(move |executor| active(shape, activity, executor)))
        .with(peers::transforms(shape, activity));
    let lead = Claim::as_fast("ecs Auto", "bevy_transform");
    match activity {
        Activity::AllMove => row
            .with([Contender::ours("", move || scene(shape, Executor::Auto).0).sized(1, "at rest")])
            .claim(lead.target(1.5))
            .claim(Claim::as_fast("ecs at rest", "ecs Auto").target(100.0)),
        Activity::Move(_) => row.claim(lead.target(1.5)),
        Activity::Reparent(_) => row.claim(lead),
    }
}

/// Spawns `count` nodes, hangs each on the one that `parent` names, and updates. Then it ends them
/// all with `end`, and updates again.
fn life(
    count: usize,
    parent: fn(usize) -> usize,
    end: fn(&mut World, &[Entity]),
) -> Trial<Checksum> {
    let step = move |last: &mut Checksum| {
        let mut world = World::new();
        let mut scene = Scene::new(&mut world).expect("it needs nothing");
        let nodes = world.spawn_batch((0..count).map(|_| LocalTransform::from_xyz(1.0, 0.0, 0.0)));
        (1..count).for_each(|node| attach(&mut world, nodes[node], nodes[parent(node)]));
        scene.update(&mut world).expect("no system fails");
        let placed = world
            .get::<LocalToWorld>(nodes[count - 1])
            .expect("all have one");
        *last = digest(placed.matrix().to_cols_array());
        end(&mut world, &nodes);
        scene.update(&mut world).expect("no system fails");
        assert!(world.is_empty());
    };
    Trial::new(Checksum::default(), step, |last| *last)
}

/// Ten times the nodes take ten times as long if the work is linear, and a hundred if it is quadratic.
/// The target leaves a factor of two for caches.
fn linear(
    id: &'static str,
    title: &'static str,
    parent: fn(usize) -> usize,
    end: fn(&mut World, &[Entity]),
) -> Row {
    let sized =
        |(count, name)| Contender::ours("", move || life(count, parent, end)).sized(count, name);
    Row::new(id, title)
        .with([(NODES, "small"), (10 * NODES, "large")].map(sized))
        .claim(Claim::as_long("ecs large", "ecs small").target(20.0))
}

fn at_once(world: &mut World, nodes: &[Entity]) {
    world.despawn_hierarchy(nodes[0]).expect("it is alive");
}

fn one_by_one(world: &mut World, nodes: &[Entity]) {
    for node in nodes[1..].iter().chain(&nodes[..1]) {
        world.despawn(*node).expect("it is alive");
    }
}

pub fn rows() -> Vec<Row> {
    use {Activity::*, Shape::*};
    let some = Move(NODES / 100);
    vec![
        beside_bevy("tree-all-wide", "Wide tree, all move", Wide, AllMove),
        beside_bevy("tree-all-deep", "Deep tree, all move", Deep, AllMove),
        beside_bevy("tree-all-small", "Small trees, all move", Small, AllMove),
        beside_bevy("tree-all-random", "Random tree, all move", Random, AllMove),
        beside_bevy("tree-some-wide", "Wide tree, 1% move", Wide, some),
        beside_bevy("tree-some-deep", "Deep tree, 1% move", Deep, some),
        beside_bevy("tree-some-small", "Small trees, 1% move", Small, some),
        beside_bevy("tree-some-random", "Random tree, 1% move", Random, some),
        beside_bevy(
            "tree-reparent",
            "Random tree, 100 get a new parent",
            Random,
            Reparent(100),
        ),
        linear(
            "tree-life-chain",
            "A chain of 100,000 and 1,000,000",
            |node| node - 1,
            at_once,
        ),
        linear(
            "tree-life-children",
            "100,000 and 1,000,000 children",
            |_| 0,
            at_once,
        ),
        linear(
            "tree-life-each",
            "The same, despawned one by one",
            |_| 0,
            one_by_one,
        ),
    ]
}
