//! Random histories, against a model of the links and a plain walk to the root.

use crate::stage::{Scene, Stage, askew, assert_same_matrix, children, parent, walked};
use ecs::prelude::*;
use ecs::transform::glam::{Mat4, Quat, Vec3};
use ecs::transform::{LocalToWorld, LocalTransform, PostTransformMatrix};
use ecs::transform::{local_to_world_system, parent_system};
use ecs_tests::{on_every_executor, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// One change to an entity. A number picks another entity, or a value.
#[derive(Clone, Copy, Debug)]
enum Op {
    SpawnChild,
    SpawnRoot,
    /// A child with no transform.
    SpawnGroup,
    Move(u8),
    Attach(usize),
    AttachInPlace(usize),
    Detach,
    Disable,
    Enable,
    Despawn,
    DespawnHierarchy,
    Stretch(u8),
    Unstretch,
    RemoveLocal,
    RemoveMatrix,
    RemoveBoth,
    WriteMatrix(u8),
    Update,
    UpdateByAnotherSolver,
    /// What happens to one who lists other jobs between the two systems.
    UpdateWithoutParentSystem,
    UpdateWithoutMatrices,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        12 => Just(Op::SpawnChild),
        3 => Just(Op::SpawnRoot),
        6 => Just(Op::SpawnGroup),
        6 => Just(Op::RemoveBoth),
        3 => any::<usize>().prop_map(Op::AttachInPlace),
        10 => any::<u8>().prop_map(Op::Move),
        10 => any::<usize>().prop_map(Op::Attach),
        8 => prop::sample::select(&[Op::Detach, Op::Disable, Op::Enable, Op::Enable, Op::Despawn][..]),
        4 => prop::sample::select(&[Op::Unstretch, Op::RemoveLocal, Op::RemoveMatrix, Op::DespawnHierarchy][..]),
        2 => any::<u8>().prop_map(Op::Stretch),
        2 => any::<u8>().prop_map(Op::WriteMatrix),
        10 => Just(Op::Update),
        1 => Just(Op::UpdateByAnotherSolver),
        2 => prop::sample::select(&[Op::UpdateWithoutParentSystem, Op::UpdateWithoutMatrices][..]),
    ]
}

fn transform(seed: u8) -> LocalTransform {
    let angle = f32::from(seed);
    LocalTransform {
        position: Vec3::new(angle.sin(), 0.5, angle.cos()),
        rotation: askew().rotation * Quat::from_rotation_x(angle),
        scale: 1.0 + angle.sin() / 8.0,
    }
}

struct Model {
    stage: Stage,
    second: Scene,
    parents: BTreeMap<Entity, Option<Entity>>,
    disabled: BTreeSet<Entity>,
}

impl Model {
    fn new() -> Self {
        let mut stage = Stage::on(Executor::Serial);
        let second = Scene::new(&mut stage.world).unwrap();
        Self {
            stage,
            second,
            parents: BTreeMap::new(),
            disabled: BTreeSet::new(),
        }
    }

    fn line(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        std::iter::successors(Some(entity), |it| self.parents[it])
    }

    fn pick(&self, number: usize) -> Option<Entity> {
        let index = number.checked_rem(self.parents.len())?;
        self.parents.keys().nth(index).copied()
    }

    fn spawn(&mut self, parent: Option<Entity>) {
        let entity = self.stage.add(parent, transform(self.parents.len() as u8));
        self.parents.insert(entity, parent);
    }

    fn attach(&mut self, child: Entity, parent: Option<Entity>) {
        let cycle = parent.is_some_and(|parent| self.line(parent).any(|it| it == child));
        assert_eq!(self.stage.world.set_parent(child, parent).is_err(), cycle);
        if !cycle {
            self.parents.insert(child, parent);
        }
    }

    /// Whether or not it is refused, nothing moves.
    fn attach_in_place(&mut self, child: Entity, parent: Option<Entity>) {
        let world = &mut self.stage.world;
        let subtree = world.descendants(child).chain([child]);
        let placed = subtree.filter(|it| world.has::<LocalToWorld>(*it));
        let before = Vec::from_iter(placed.map(|it| (it, walked(world, it))));
        match world.set_parent_in_place(child, parent) {
            Ok(()) => _ = self.parents.insert(child, parent),
            Err(ecs::Error::Cycle { .. }) => {}
            Err(error) => assert!(error.to_string().contains("shear"), "{error}"),
        }
        for (entity, matrix) in before {
            assert_same_matrix(walked(world, entity), matrix);
        }
    }

    fn update_without(&mut self, off: fn(&mut Scene), on: fn(&mut Scene)) {
        off(&mut self.stage.scene);
        self.stage.update();
        on(&mut self.stage.scene);
    }

    fn apply(&mut self, op: Op, target: usize) {
        let Some(entity) = self.pick(target) else {
            return self.spawn(None);
        };
        let world = &mut self.stage.world;
        match op {
            Op::SpawnChild => self.spawn(Some(entity)),
            Op::SpawnRoot => self.spawn(None),
            Op::SpawnGroup => {
                let group = self.stage.add(Some(entity), ());
                self.parents.insert(group, Some(entity));
            }
            Op::Move(seed) => match world.get_mut(entity) {
                Some(local) => *local = transform(seed),
                None => world.insert(entity, transform(seed)).unwrap(),
            },
            Op::Attach(parent) => self.attach(entity, self.pick(parent)),
            Op::AttachInPlace(parent) => self.attach_in_place(entity, self.pick(parent)),
            Op::Detach => self.attach(entity, None),
            Op::Disable => {
                world.disable(entity).unwrap();
                self.disabled.insert(entity);
            }
            Op::Enable => {
                self.disabled.retain(|it| world.contains(*it));
                let entity = self.disabled.pop_first().unwrap_or(entity);
                world.enable(entity).unwrap();
            }
            Op::Despawn => {
                world.despawn(entity).unwrap();
                self.parents.remove(&entity);
                self.parents
                    .values_mut()
                    .for_each(|it| _ = it.take_if(|it| *it == entity));
            }
            Op::DespawnHierarchy => {
                world.despawn_hierarchy(entity).unwrap();
                let mut rest = self.parents.clone();
                rest.retain(|it, _| self.line(*it).all(|it| it != entity));
                self.parents = rest;
            }
            Op::Stretch(seed) => {
                let scale = Vec3::new(1.0, 0.5 + f32::from(seed) / 256.0, 1.2);
                world
                    .insert(entity, PostTransformMatrix::from_scale(scale))
                    .unwrap();
            }
            Op::Unstretch => {
                let stretched = world.query::<(Entity, &PostTransformMatrix, Has<Disabled>)>();
                let entity = stretched.into_iter().next().map_or(entity, |it| it.0);
                world.remove::<PostTransformMatrix>(entity).unwrap();
            }
            Op::RemoveLocal => world.remove::<LocalTransform>(entity).unwrap(),
            Op::RemoveMatrix => world.remove::<LocalToWorld>(entity).unwrap(),
            Op::RemoveBoth => world
                .remove::<(LocalTransform, LocalToWorld)>(entity)
                .unwrap(),
            Op::WriteMatrix(seed) => world
                .insert(entity, LocalToWorld::from(transform(seed)))
                .unwrap(),
            Op::Update => {
                self.stage.update();
                self.check();
            }
            Op::UpdateByAnotherSolver => {
                self.second.update(world).unwrap();
                self.check();
            }
            Op::UpdateWithoutParentSystem => {
                self.update_without(
                    Scene::disable::<parent_system>,
                    Scene::enable::<parent_system>,
                );
            }
            Op::UpdateWithoutMatrices => self.update_without(
                Scene::disable::<local_to_world_system>,
                Scene::enable::<local_to_world_system>,
            ),
        }
    }

    fn check(&self) {
        let world = &self.stage.world;
        assert_eq!(world.len(), self.parents.len());
        let mut listed = 0;
        for (&entity, &expected) in &self.parents {
            assert_eq!(parent(world, entity), expected);
            for child in children(world, entity) {
                assert_eq!(self.parents[&child], Some(entity));
                listed += 1;
            }
            let hidden = self.line(entity).any(|it| self.disabled.contains(&it));
            assert_eq!(world.has::<Disabled>(entity), hidden);
        }
        assert_eq!(listed, self.parents.values().flatten().count());
        for (entity, pose) in world.query::<(Entity, &LocalToWorld)>() {
            assert_same_matrix(pose.matrix(), walked(world, entity));
            assert_eq!(world.compute_local_to_world(entity), Some(*pose));
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn every_matrix_is_that_of_a_plain_walk_to_the_root(ops in vec((op(), any::<usize>()), 0..300)) {
        let mut model = Model::new();
        for (op, target) in ops.into_iter().chain([(Op::Update, 0)]) {
            model.apply(op, target);
        }
    }
}

/// Enough for threads: a wide family, long chains, a bushy tree, small trees and lone entities, with
/// some entities in between that have no transform.
fn large_scene(stage: &mut Stage) -> Vec<Entity> {
    let mut nodes: Vec<Entity> = Vec::new();
    for index in 0..20_000 {
        let parent = match index {
            0 => None,
            1..3_000 => Some(0),
            3_000..8_000 => Some(if index % 2_500 == 500 { 7 } else { index - 1 }),
            8_000..13_000 => Some(7_999 + (index - 8_000) / 3),
            13_000..15_000 => (index % 4 > 0).then(|| index - 1),
            _ => None,
        };
        let local = transform(index as u8).with_scale(1.0);
        let mut parent = parent.map(|it| nodes[it]);
        if index % 11 == 3 {
            parent = Some(stage.add(parent, ()));
        }
        nodes.push(stage.add(parent, local));
    }
    nodes
}

#[test]
fn a_large_scene_is_right_and_the_same_on_any_number_of_threads() {
    let checked = AtomicBool::new(false);
    on_every_executor(|executor| {
        // The later runs are compared with the first.
        let first = !checked.swap(true, Relaxed);
        let mut stage = Stage::on(executor);
        let nodes = large_scene(&mut stage);
        let mut history = vec![stage.update()];
        for (round, stride) in [(1, 97), (2, 1), (3, 4_001), (4, 13_000)] {
            for node in nodes.iter().skip(round % 2).step_by(stride) {
                stage.local(*node).rotate_y(0.1);
            }
            // Grafts on grafts, whose parents lie in different threads' shares.
            let (limb, twig) = (nodes[13_000 + 4 * round], nodes[14_000 + 4 * round]);
            stage
                .world
                .set_parent(limb, Some(nodes[2_900 * round]))
                .unwrap();
            stage
                .world
                .set_parent(twig, Some(nodes[13_001 + 4 * (round - 1)]))
                .unwrap();
            history.push(stage.update());
            for node in nodes.iter().filter(|_| first) {
                let mut above = stage.world.ancestors(*node);
                let space = above.find_map(|it| stage.world.get::<LocalToWorld>(it));
                let space = space.map_or(Mat4::IDENTITY, LocalToWorld::matrix);
                let expected = space * stage.world.get::<LocalTransform>(*node).unwrap().matrix();
                assert!(
                    stage.pose(*node).matrix().abs_diff_eq(expected, 1e-3),
                    "{node:?} in round {round}"
                );
            }
        }
        (
            history,
            nodes.iter().map(|it| stage.pose(*it)).collect::<Vec<_>>(),
        )
    });
}

proptest! {
    #![proptest_config(seeded(2))]

    /// Long enough for the traversal order to be compacted many times, with changes pending.
    #[test]
    fn a_long_history_of_reparenting_stays_right(ops in vec((op(), any::<usize>(), any::<usize>()), 600)) {
        let mut model = Model::new();
        (0..150).for_each(|index| model.apply(Op::SpawnChild, ops[index].1));
        for (op, target, parent) in ops {
            model.apply(Op::Attach(parent), target / 7);
            if !matches!(op, Op::UpdateByAnotherSolver) {
                model.apply(op, target);
            }
        }
    }
}
