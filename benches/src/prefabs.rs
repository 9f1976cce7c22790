//! Spawning a prefab, beside spawning the same tree by hand.
//!
//! The tree is binary. Each node has a position and a velocity, the root also has health, and each leaf
//! names the root.

use crate::units::{Health, Position, Velocity};
use ecs::prelude::*;
use harness::{Claim, Row};
use serde::{Deserialize, Serialize};
use workloads::trees::digest_node;
use workloads::{Checksum, Contender, Trial};

const TREES: usize = 10_000;
const NODES: usize = 10;

#[component]
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Follows {
    leader: Entity,
}

solver! { Planting { stores(Position, Velocity, Health, Follows) } }

/// A world, and the roots of the trees that the last frame has made.
type Forest = (World, Vec<Entity>);

fn by_hand(world: &mut World) -> Entity {
    let position = |node| Position {
        x: node as f32,
        y: 1.0,
        z: 2.0,
    };
    let velocity = Velocity {
        x: 3.0,
        y: 4.0,
        z: 5.0,
    };
    let root = world.spawn((position(0), velocity, Health { now: 7, max: 10 }));
    let mut nodes = [root; NODES];
    for node in 1..NODES {
        let parent = nodes[(node - 1) / 2];
        let child = if node < NODES / 2 {
            world.spawn_child(parent, (position(node), velocity))
        } else {
            world.spawn_child(parent, (position(node), velocity, Follows { leader: root }))
        };
        nodes[node] = child.expect("the parent is alive");
    }
    root
}

fn checksum((world, _): &mut Forest) -> Checksum {
    let place = |it: &Position| [it.x, it.y, it.z];
    let nodes = world.query::<(Entity, &Position, &Velocity, Option<&Parent>)>();
    let digests = nodes.iter().map(|(node, position, velocity, parent)| {
        let above = parent.and_then(|it| world.get::<Position>(it.get()));
        let motion = [place(position), [velocity.x, velocity.y, velocity.z]];
        let health = world
            .get::<Health>(node)
            .map_or([0; 2], |it| [it.now, it.max]);
        // This counts the steps up to the leader, which must be of the same tree.
        let depth = world.get::<Follows>(node).map_or(0, |follows| {
            let mut line =
                std::iter::successors(Some(node), |it| Some(world.get::<Parent>(*it)?.get()));
            line.position(|it| it == follows.leader)
                .expect("the leader is an ancestor")
        });
        let others = [health[0].into(), health[1].into(), depth as u64].map(Checksum::of);
        (others.into_iter()).fold(digest_node(motion, above.map(place)), Checksum::then)
    });
    digests.sum()
}

fn planted(plant: impl Fn(&mut World) -> Entity + 'static) -> Trial<Forest> {
    let grow = move |(world, roots): &mut Forest| roots.extend((0..TREES).map(|_| plant(world)));
    Trial::new(Forest::default(), grow, checksum).prepared_by(crate::growth::fell)
}

fn from_prefab() -> Trial<Forest> {
    let mut world = World::new();
    let root = by_hand(&mut world);
    let prefab = Prefab::capture::<Planting>(&world, root).expect("all types have serde");
    planted(move |world| world.spawn_prefab(&prefab).expect("its values decode"))
}

pub fn rows() -> Vec<Row> {
    vec![
        Row::new("prefab", "Spawn 10,000 prefabs of 10")
            .with([
                Contender::ours("spawn_prefab", from_prefab),
                Contender::ours("by hand", || planted(by_hand)),
            ])
            .claim(Claim::as_long("ecs spawn_prefab", "ecs by hand")),
    ]
}
