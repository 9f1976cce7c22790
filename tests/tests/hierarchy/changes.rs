//! What `Transforms` recomputes, and what it remembers between runs.

use crate::stage::{Scene, Stage, at};
use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};
use ecs::transform::{local_to_world_system, parent_system};

#[test]
fn only_the_subtree_that_moved_counts_as_changed() {
    let mut stage = Stage::new();
    let [root, middle, leaf] = stage.chain();
    stage.add(Some(root), at(2.0));
    let lone = stage.add(None, at(3.0));
    assert_eq!(stage.update().len(), 5);
    assert_eq!(stage.update(), []);
    stage.local(middle).position.y = 1.0;
    assert_eq!(stage.update(), [middle, leaf]);
    stage.local(lone).scale = 2.0;
    assert_eq!(stage.update(), [lone]);
}

#[test]
fn a_write_that_moves_nothing_changes_no_matrix() {
    let mut stage = Stage::new();
    let [root, _] = stage.chain();
    stage.update();
    *stage.local(root) = at(1.0);
    assert_eq!(stage.update(), []);
}

#[test]
fn however_much_is_reparented_the_rest_does_not_count_as_changed() {
    let mut stage = Stage::new();
    let [near, far, _] = stage.chain();
    let [top, below] = stage.chain();
    stage.update();
    for round in 0..200 {
        stage
            .world
            .set_parent(top, Some([near, far][round % 2]))
            .unwrap();
        assert_eq!(stage.update(), [top, below]);
        assert_eq!(stage.x(below), [3.0, 4.0][round % 2]);
    }
}

#[test]
fn a_second_solver_on_the_world_misses_nothing_that_the_first_saw() {
    let mut stage = Stage::new();
    let mut second = Scene::new(&mut stage.world).unwrap();
    let (root, child) = (stage.add(None, at(10.0)), stage.add(None, at(1.0)));
    second.update(&mut stage.world).unwrap();
    stage.world.set_parent(child, Some(root)).unwrap();
    stage.update();
    assert_eq!(stage.x(child), 11.0);

    stage.world.set_parent(child, None).unwrap();
    second.update(&mut stage.world).unwrap();
    assert_eq!(stage.x(child), 1.0);
    stage.update();
    second.update(&mut stage.world).unwrap();
    assert_eq!(stage.update(), []);
}

#[test]
fn nothing_is_lost_while_either_system_is_switched_off() {
    type Switch = fn(&mut Scene);
    let switches: [(Switch, Switch); 2] = [
        (
            |it| it.disable::<parent_system>(),
            |it| it.enable::<parent_system>(),
        ),
        (
            |it| it.disable::<local_to_world_system>(),
            |it| it.enable::<local_to_world_system>(),
        ),
    ];
    for (off, on) in switches {
        let mut stage = Stage::new();
        let [root, middle, leaf] = stage.chain();
        let [other, orphan] = stage.chain();
        stage.update();
        off(&mut stage.scene);
        stage.world.set_parent(middle, Some(other)).unwrap();
        stage.world.set_parent(orphan, None).unwrap();
        stage.local(other).position.x = 10.0;
        stage.update();
        stage.world.despawn(root).unwrap();
        stage.update();
        on(&mut stage.scene);
        stage.update();
        assert_eq!(
            [middle, leaf, orphan].map(|it| stage.x(it)),
            [11.0, 12.0, 1.0]
        );
    }
}

#[test]
fn a_cleared_world_starts_afresh_in_the_same_slots() {
    let mut stage = Stage::new();
    stage.chain::<4>();
    stage.update();
    stage.world.clear();
    let chain = stage.chain::<3>();
    stage.update();
    assert_eq!(chain.map(|it| stage.x(it)), [1.0, 2.0, 3.0]);
}

#[test]
fn a_restored_world_goes_on_as_it_did_with_the_changes_that_were_pending() {
    let mut stage = Stage::new();
    let [root, middle, leaf] = stage.chain();
    let [other, child] = stage.chain();
    stage.update();
    stage.world.set_parent(leaf, None).unwrap();
    stage.local(other).position.x = 5.0;
    let snapshot = stage.scene.snapshot(&stage.world).unwrap();
    for _ in 0..2 {
        assert_eq!(stage.update(), [leaf, other, child]);
        assert_eq!([middle, leaf, child].map(|it| stage.x(it)), [2.0, 1.0, 6.0]);
        stage.world.set_parent(root, Some(child)).unwrap();
        assert_eq!(stage.update(), [root, middle]);
        assert_eq!(stage.x(middle), 8.0);
        stage.scene.restore(&mut stage.world, &snapshot).unwrap();
    }
}

#[system(without(Parent))]
fn push(local: &mut LocalTransform) {
    local.position.x += 1.0;
}

#[system(with(Parent))]
fn record(world: &LocalToWorld, mut seen: ResMut<Seen>) {
    seen.0.push(world.position().x);
}

#[resource(default)]
#[derive(Default)]
struct Seen(Vec<f32>);

solver! { Twice { jobs { push, Transforms, record, push.again(), Transforms.again(), record.again() } } }

#[test]
fn transforms_may_run_twice_in_an_update_and_each_run_sees_the_moves_before_it() {
    let mut stage = Stage::new();
    stage.chain::<2>();
    let mut twice = Twice::new(&mut stage.world).unwrap();
    twice.update(&mut stage.world).unwrap();
    twice.update(&mut stage.world).unwrap();
    assert_eq!(
        stage.world.resource::<Seen>().unwrap().0,
        [3.0, 4.0, 5.0, 6.0]
    );
}
