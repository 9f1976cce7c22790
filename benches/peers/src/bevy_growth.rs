//! bevy_ecs: spawning and cloning hierarchies.

use crate::components::{Position, Velocity};
use bevy_ecs::entity::EntityCloner;
use bevy_ecs::prelude::*;
use workloads::trees::{NODES, digest_node, motion, small_parents};
use workloads::{Checksum, Contender, Trial};

/// A world, and the roots of the trees that the last frame has made.
type Forest = (World, Vec<Entity>);

/// The number of nodes in each tree.
const SIZE: usize = 10;

fn parts(node: usize) -> (Position, Velocity) {
    let [position, velocity] = motion(node);
    (Position(position), Velocity(velocity))
}

fn checksum((world, _): &mut Forest) -> Checksum {
    let mut nodes = world.query::<(&Position, &Velocity, Option<&ChildOf>)>();
    let digests = nodes.iter(world).map(|(position, velocity, parent)| {
        let above = parent.and_then(|it| world.get::<Position>(it.parent()));
        digest_node([position.0, velocity.0], above.map(|it| it.0))
    });
    digests.sum()
}

fn fell((world, roots): &mut Forest) {
    roots.drain(..).for_each(|root| _ = world.despawn(root));
}

fn one_by_one((world, roots): &mut Forest, parents: &[Option<usize>]) {
    let mut nodes = Vec::with_capacity(parents.len());
    for (node, parent) in parents.iter().enumerate() {
        nodes.push(match *parent {
            Some(parent) => world.spawn((parts(node), ChildOf(nodes[parent]))).id(),
            None => *roots.push_mut(world.spawn(parts(node)).id()),
        });
    }
}

/// Spawns the first node of every tree in one batch, then the second, and so on.
fn in_batches((world, roots): &mut Forest, parents: &[Option<usize>]) {
    let nth = |place| (place..NODES).step_by(SIZE).map(parts);
    let mut batches = vec![Vec::from_iter(world.spawn_batch(nth(0)))];
    for (place, parent) in parents[..SIZE].iter().enumerate().skip(1) {
        let above = batches[parent.expect("only the first is a root")].iter();
        let batch = world.spawn_batch(nth(place).zip(above.copied().map(ChildOf)));
        let batch = batch.collect();
        batches.push(batch);
    }
    world.flush();
    roots.append(&mut batches[0]);
}

/// Spawns each tree as one bundle, which knows how many children each node has.
fn nested((world, roots): &mut Forest, _: &[Option<usize>]) {
    for root in (0..NODES).step_by(SIZE) {
        let at = |place| parts(root + place);
        let left = children![(at(3), children![at(7), at(8)]), (at(4), children![at(9)])];
        let below = children![(at(1), left), (at(2), children![at(5), at(6)])];
        roots.push(world.spawn((at(0), below)).id());
    }
}

/// Spawns the small trees, in each of three ways.
pub fn spawn_children() -> Vec<Contender> {
    let contender = |variant, grow: fn(&mut Forest, &[Option<usize>])| {
        Contender::peer("bevy_ecs", variant, move || {
            let parents = small_parents();
            Trial::new(Forest::default(), move |it| grow(it, &parents), checksum).prepared_by(fell)
        })
    };
    vec![
        contender("ChildOf", one_by_one),
        contender("spawn_batch", in_batches),
        contender("children!", nested),
    ]
}

/// Clones each of the small trees, with one cloner for all.
pub fn clone_trees() -> Vec<Contender> {
    vec![Contender::peer("bevy_ecs", "", || {
        let mut forest = Forest::default();
        one_by_one(&mut forest, &small_parents());
        let originals = std::mem::take(&mut forest.1);
        let mut builder = EntityCloner::build_opt_out(&mut forest.0);
        builder.linked_cloning(true);
        let mut cloner = builder.finish();
        let clone = move |(world, roots): &mut Forest| {
            roots.extend(originals.iter().map(|it| cloner.spawn_clone(world, *it)));
            world.flush();
        };
        Trial::new(forest, clone, checksum).prepared_by(fell)
    })]
}
