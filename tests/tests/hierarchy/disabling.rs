//! `disable` and `enable` over subtrees.

use crate::stage::{Stage, at, bare_chain, children, command, sorted};
use ecs::prelude::*;
use ecs::transform::glam::Vec3;
use ecs::transform::{LocalTransform, PostTransformMatrix};

fn visible(world: &World) -> Vec<Entity> {
    sorted(world.query::<Entity>())
}

#[test]
fn disabling_hides_the_subtree_and_keeps_its_links() {
    let mut world = World::new();
    let [root, middle, leaf] = bare_chain(&mut world);
    world.disable(middle).unwrap();
    assert_eq!(visible(&world), [root]);
    assert_eq!(
        sorted(world.query_filtered::<Entity, With<Disabled>>()),
        [middle, leaf]
    );
    assert_eq!(children(&world, root), [middle]);
    command(&mut world, move |commands| commands.enable(middle)).unwrap();
    assert_eq!(visible(&world), [root, middle, leaf]);
}

#[test]
fn a_child_disabled_on_its_own_stays_so() {
    for child_first in [true, false] {
        let mut world = World::new();
        let [root, middle, _] = bare_chain(&mut world);
        for entity in if child_first {
            [middle, root]
        } else {
            [root, middle]
        } {
            world.disable(entity).unwrap();
        }
        world.enable(root).unwrap();
        assert_eq!(visible(&world), [root]);
    }
}

#[test]
fn enabling_under_a_disabled_parent_waits_for_that_parent() {
    let mut world = World::new();
    let [root, child] = bare_chain(&mut world);
    world.disable(child).unwrap();
    world.disable(root).unwrap();
    world.enable(child).unwrap();
    assert_eq!(visible(&world), []);
    world.enable(root).unwrap();
    assert_eq!(visible(&world), [root, child]);
}

#[test]
fn a_subtree_is_hidden_only_while_it_hangs_on_a_disabled_parent() {
    let mut world = World::new();
    let [top, leaf] = bare_chain(&mut world);
    let hidden = world.spawn(());
    world.disable(hidden).unwrap();
    world.set_parent(top, Some(hidden)).unwrap();
    assert_eq!(visible(&world), []);
    world.set_parent(top, None).unwrap();
    assert_eq!(visible(&world), [top, leaf]);
    world.set_parent(top, Some(hidden)).unwrap();
    world.despawn(hidden).unwrap();
    assert_eq!(visible(&world), [top, leaf]);
}

#[test]
fn a_hidden_entity_keeps_its_matrix_and_catches_up_when_enabled() {
    let mut stage = Stage::new();
    let [root, middle, leaf] = stage.chain();
    stage.update();
    stage.world.disable(middle).unwrap();
    stage.world.insert(leaf, at(5.0)).unwrap();
    stage.local(root).position.x = 10.0;
    stage.update();
    stage.update();
    assert_eq!([root, middle, leaf].map(|it| stage.x(it)), [10.0, 2.0, 3.0]);

    stage.world.enable(middle).unwrap();
    assert_eq!(stage.update(), [middle, leaf]);
    assert_eq!([middle, leaf].map(|it| stage.x(it)), [11.0, 16.0]);
}

#[test]
fn what_an_entity_lost_while_hidden_counts_when_it_is_enabled() {
    let mut stage = Stage::new();
    let [_, orphan] = stage.chain();
    let stretch = PostTransformMatrix::from_scale(Vec3::new(1.0, 2.0, 3.0));
    let lone = stage.add(None, (LocalTransform::IDENTITY, stretch));
    stage.update();
    for entity in [orphan, lone] {
        stage.world.disable(entity).unwrap();
    }
    stage.update();
    stage.world.set_parent(orphan, None).unwrap();
    stage.world.remove::<PostTransformMatrix>(lone).unwrap();
    stage.update();
    for entity in [orphan, lone] {
        stage.world.enable(entity).unwrap();
    }
    stage.update();
    assert_eq!(
        (stage.x(orphan), stage.pose(lone).scale()),
        (1.0, Vec3::ONE)
    );
}
