//! Spawning and cloning hierarchies.

use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::data::shuffled;
use workloads::trees::{digest_node, motion, small_parents};
use workloads::{Checksum, Contender, Trial};

#[component]
#[derive(Clone)]
struct Position([f32; 3]);

#[component]
#[derive(Clone)]
struct Velocity([f32; 3]);

/// A world, and the roots of the trees that the last frame has made.
type Forest = (World, Vec<Entity>);

fn parts(node: usize) -> (Position, Velocity) {
    let [position, velocity] = motion(node);
    (Position(position), Velocity(velocity))
}

fn checksum((world, _): &mut Forest) -> Checksum {
    let nodes = world.query::<(&Position, &Velocity, Option<&Parent>)>();
    let digests = nodes.iter().map(|(position, velocity, parent)| {
        let above = parent.and_then(|it| world.get::<Position>(it.get()));
        digest_node([position.0, velocity.0], above.map(|it| it.0))
    });
    digests.sum()
}

pub fn fell((world, roots): &mut Forest) {
    for root in roots.drain(..) {
        world.despawn_hierarchy(root).expect("it is alive");
    }
}

fn grow((world, roots): &mut Forest, parents: &[Option<usize>]) {
    let mut nodes = Vec::with_capacity(parents.len());
    for (node, parent) in parents.iter().enumerate() {
        nodes.push(match *parent {
            Some(parent) => (world.spawn_child(nodes[parent], parts(node))).expect("it is alive"),
            None => *roots.push_mut(world.spawn(parts(node))),
        });
    }
}

fn spawned() -> Trial<Forest> {
    let parents = small_parents();
    Trial::new(Forest::default(), move |it| grow(it, &parents), checksum).prepared_by(fell)
}

fn cloned() -> Trial<Forest> {
    let mut forest = Forest::default();
    grow(&mut forest, &small_parents());
    let originals = std::mem::take(&mut forest.1);
    let clone = move |(world, roots): &mut Forest| {
        let copy = |root: &Entity| world.clone_entity(*root).expect("all is `Clone`");
        roots.extend(originals.iter().map(copy));
    };
    Trial::new(forest, clone, checksum).prepared_by(fell)
}

/// Gives one entity `count` children, and despawns them one by one in random order.
fn brood(count: usize) -> Trial<Forest> {
    let order = shuffled(Vec::from_iter(0..count));
    let spawn = move |(world, children): &mut Forest| {
        let parent = world.spawn(());
        let child = |node| world.spawn_child(parent, parts(node)).expect("it is alive");
        children.extend((0..count).map(child));
    };
    Trial::new(Forest::default(), spawn, checksum)
        .then(move |(world, children)| {
            for &child in &order {
                world.despawn(children[child]).expect("it is alive");
            }
        })
        .prepared_by(|forest| *forest = Forest::default())
}

pub fn rows() -> Vec<Row> {
    let sized = |(count, name)| Contender::ours("", move || brood(count)).sized(count, name);
    vec![
        Row::new("tree-spawn-child", "Spawn 10,000 trees of 10")
            .with([Contender::ours("", spawned)])
            .with(peers::spawn_children())
            .claim(Claim::as_fast("ecs", "bevy_ecs").target(1.0)),
        Row::new("tree-clone", "Clone 10,000 trees of 10")
            .with([Contender::ours("", cloned)])
            .with(peers::clone_trees())
            .claim(Claim::as_fast("ecs", "bevy_ecs").target(1.0)),
        Row::new("tree-brood", "30,000 and 300,000 children of one parent")
            .with([(30_000, "small"), (300_000, "large")].map(sized))
            .claim(Claim::as_long("ecs large", "ecs small").target(30.0)),
    ]
}
