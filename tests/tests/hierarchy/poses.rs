//! The values that `Transforms` gives.

use crate::stage::{Stage, askew, assert_near, assert_same_matrix, at, walked};
use ecs::prelude::*;
use ecs::transform::glam::{IVec2, Mat4, Quat, Vec3};
use ecs::transform::{LocalToWorld, LocalTransform, PostTransformMatrix};
use ecs::transform::{local_to_world_system, parent_system};
use std::f32::consts::FRAC_PI_2;

#[test]
fn a_child_is_scaled_then_turned_then_moved_by_its_parent() {
    let mut stage = Stage::new();
    let turned = at(10.0).with_rotation(Quat::from_rotation_y(FRAC_PI_2));
    let root = stage.add(None, turned.with_scale(3.0));
    let child = stage.add(Some(root), LocalTransform::from_xyz(0.0, 0.0, 1.0));
    stage.update();
    assert_near(stage.pose(child).position(), [13.0, 0.0, 0.0]);
}

#[test]
fn all_three_default_to_identity_and_a_local_transform_brings_its_matrix() {
    let mut world = World::new();
    let entity = world.spawn(LocalTransform::default());
    assert_eq!(
        world.get::<LocalToWorld>(entity).unwrap().matrix(),
        Mat4::IDENTITY
    );
    assert_eq!(LocalTransform::default().matrix(), Mat4::IDENTITY);
    assert_eq!(PostTransformMatrix::default().0, Mat4::IDENTITY);
}

#[test]
fn the_post_transform_applies_first_and_children_inherit_it() {
    let mut stage = Stage::new();
    let turned = at(10.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let stretch = PostTransformMatrix::from_scale(Vec3::new(5.0, 1.0, 1.0));
    let root = stage.add(None, (turned, stretch));
    let child = stage.add(Some(root), at(1.0));
    stage.update();
    assert_near(stage.pose(child).position(), [10.0, 5.0, 0.0]);

    stage
        .world
        .get_mut::<PostTransformMatrix>(root)
        .unwrap()
        .0
        .x_axis
        .x = 2.0;
    stage.update();
    assert_near(stage.pose(child).position(), [10.0, 2.0, 0.0]);

    stage.world.remove::<PostTransformMatrix>(root).unwrap();
    stage.update();
    assert_near(stage.pose(child).position(), [10.0, 1.0, 0.0]);
}

#[test]
fn a_post_transform_may_project() {
    let mut stage = Stage::new();
    let lens = Mat4::from_cols_array(&std::array::from_fn(|index| (index * index % 7) as f32));
    let root = stage.add(None, (askew(), PostTransformMatrix(lens)));
    let child = stage.add(Some(root), askew());
    stage.update();
    assert_same_matrix(stage.pose(child).matrix(), walked(&stage.world, child));
}

#[test]
fn an_entity_with_no_local_transform_keeps_its_own_matrix_and_children_build_on_it() {
    let mut stage = Stage::new();
    let root = stage.add(None, at(1000.0));
    let anchor = stage.add(Some(root), LocalToWorld::from(at(20.0)));
    let child = stage.add(Some(anchor), at(1.0));
    stage.update();
    assert_eq!([anchor, child].map(|it| stage.x(it)), [20.0, 21.0]);

    *stage.world.get_mut(anchor).unwrap() = LocalToWorld::from(at(30.0));
    stage.update();
    assert_eq!([anchor, child].map(|it| stage.x(it)), [30.0, 31.0]);
}

#[test]
fn removing_the_local_transform_leaves_the_entity_where_it_was() {
    let mut stage = Stage::new();
    let [root, middle, leaf] = stage.chain();
    stage.update();
    stage.world.remove::<LocalTransform>(middle).unwrap();
    stage.local(root).position.x = 50.0;
    assert_eq!(stage.update(), [root]);
    assert_eq!([middle, leaf].map(|it| stage.x(it)), [2.0, 3.0]);
}

#[test]
fn an_entity_that_only_groups_others_passes_its_parents_pose_down() {
    let mut stage = Stage::new();
    let cart = stage.add(None, at(10.0));
    let wheels = stage.add(Some(cart), ());
    let wheel = stage.add(Some(wheels), at(1.0));
    for x in [10.0, 20.0] {
        stage.local(cart).position.x = x;
        assert_eq!(stage.update(), [cart, wheel]);
        assert_eq!(stage.x(wheel), x + 1.0);
        assert_eq!(
            stage.world.compute_local_to_world(wheel),
            Some(stage.pose(wheel))
        );
    }
    assert!(!stage.world.has::<LocalToWorld>(wheels));
}

#[test]
fn the_children_follow_when_their_parent_loses_or_gains_its_transform() {
    let mut stage = Stage::new();
    let [_, middle, leaf] = stage.chain();
    stage.update();
    stage
        .world
        .remove::<(LocalTransform, LocalToWorld)>(middle)
        .unwrap();
    assert_eq!((stage.update(), stage.x(leaf)), (vec![leaf], 2.0));

    stage.world.insert(middle, at(5.0)).unwrap();
    stage.update();
    assert_eq!(stage.x(leaf), 7.0);
}

#[test]
fn a_pose_reaches_every_branch_of_a_long_chain_of_groups() {
    let mut stage = Stage::on(Executor::Parallel);
    let root = stage.add(None, at(0.0));
    let mut last = root;
    let groups = Vec::from_iter((0..30_000).map(|_| {
        last = stage.add(Some(last), ());
        last
    }));
    let leaves = Vec::from_iter(groups.iter().map(|group| stage.add(Some(*group), at(1.0))));
    for x in [3.0, 7.0] {
        stage.local(root).position.x = x;
        stage.update();
        assert!(leaves.iter().all(|leaf| stage.x(*leaf) == x + 1.0));
    }
}

#[test]
fn a_matrix_written_over_a_local_transform_is_put_right() {
    let mut stage = Stage::new();
    let [_, child] = stage.chain();
    let lone = stage.add(None, at(7.0));
    stage.update();
    for entity in [child, lone] {
        stage.world.insert(entity, LocalToWorld::IDENTITY).unwrap();
    }
    stage.update();
    assert_eq!([child, lone].map(|it| stage.x(it)), [2.0, 7.0]);
}

#[test]
fn an_orphans_world_pose_is_its_local_one() {
    let mut stage = Stage::new();
    let [_, middle, child] = stage.chain();
    let [_, other_middle, branch, twig] = stage.chain();
    stage.update();
    stage.world.despawn(middle).unwrap();
    stage.world.despawn(other_middle).unwrap();
    stage.update();
    assert_eq!(stage.world.get(child), Some(&at(1.0)));
    assert_eq!([child, branch, twig].map(|it| stage.x(it)), [1.0, 1.0, 2.0]);
}

#[test]
fn a_nan_stays_inside_its_subtree_and_goes_when_its_cause_does() {
    let mut stage = Stage::new();
    let [root, sick, below] = stage.chain();
    let sibling = stage.add(Some(root), at(5.0));
    stage.local(sick).scale = f32::NAN;
    stage.update();
    assert!(stage.x(below).is_nan());
    assert_eq!([root, sibling].map(|it| stage.x(it)), [1.0, 6.0]);

    stage.local(sick).scale = f32::NAN;
    assert_eq!(stage.update(), []);
    stage.local(sick).scale = 1.0;
    stage.update();
    assert_eq!(stage.x(below), 3.0);
}

#[test]
fn one_run_carries_a_roots_move_down_every_branch_and_nothing_recurses() {
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    let test = small_stack.spawn(|| {
        let mut stage = Stage::on(Executor::Parallel);
        let root = stage.add(None, at(0.0));
        let tips = [3, 100_000, 1, 5_000]
            .map(|depth| (0..depth).fold(root, |parent, _| stage.add(Some(parent), at(1.0))));
        stage.update();
        stage.local(root).position.x = 0.5;
        assert_eq!(stage.update().len(), stage.world.len());
        assert_eq!(tips.map(|tip| stage.x(tip)), [3.5, 100_000.5, 1.5, 5_000.5]);
        assert_eq!(
            stage.world.compute_local_to_world(tips[1]),
            Some(stage.pose(tips[1]))
        );

        stage.world.disable(root).unwrap();
        assert!(stage.world.query::<Entity>().is_empty());
        stage.world.despawn_hierarchy(root).unwrap();
        assert!(stage.world.is_empty());
    });
    test.unwrap().join().unwrap();
}

#[test]
fn the_two_systems_can_be_run_by_hand() {
    let mut stage = Stage::new();
    let [_, child] = stage.chain();
    stage.world.run_system::<parent_system>(()).unwrap();
    stage.world.run_system::<local_to_world_system>(()).unwrap();
    assert_eq!(stage.x(child), 2.0);
}

#[component]
struct Goal<T: Keyed + Send + Sync>(T);

#[test]
fn glams_types_can_be_generic_arguments() {
    let mut world = World::new();
    let entity = world.spawn((Goal(Vec3::X), Goal(Quat::IDENTITY), Goal([IVec2::ONE; 2])));
    assert_eq!(world.get::<Goal<Vec3>>(entity).unwrap().0, Vec3::X);
    assert!(!world.has::<Goal<Mat4>>(entity));
}
