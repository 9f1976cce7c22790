//! What these tests share.

use ecs::prelude::*;
use ecs::transform::glam::{Mat4, Quat, Vec3};
use ecs::transform::{LocalToWorld, LocalTransform, PostTransformMatrix, Transforms};
pub use ecs_tests::sorted;

/// The entities whose `LocalToWorld` changed in the last update.
#[resource(default)]
#[derive(Clone, Default)]
pub struct Moved(pub Vec<Entity>);

#[system]
fn note_moves(moved: Query<Entity, Changed<LocalToWorld>>, mut list: ResMut<Moved>) {
    list.0 = sorted(moved.iter());
}

solver! { pub Scene { jobs { Transforms, note_moves } } }

/// A world and a solver that runs `Transforms` on it.
pub struct Stage {
    pub world: World,
    pub scene: Scene,
}

impl Stage {
    pub fn new() -> Self {
        Self::on(Executor::Auto)
    }

    pub fn on(executor: Executor) -> Self {
        let mut world = World::new();
        let mut scene = Scene::new(&mut world).unwrap();
        scene.set_executor(executor);
        Self { world, scene }
    }

    /// Gives the entities whose `LocalToWorld` changed.
    pub fn update(&mut self) -> Vec<Entity> {
        self.scene.update(&mut self.world).unwrap();
        self.world.resource::<Moved>().unwrap().0.clone()
    }

    pub fn add(&mut self, parent: Option<Entity>, bundle: impl Bundle) -> Entity {
        let entity = self.world.spawn(bundle);
        self.world.set_parent(entity, parent).unwrap();
        entity
    }

    /// A chain from a root down, each one step along X from the one before.
    pub fn chain<const N: usize>(&mut self) -> [Entity; N] {
        let mut last = None;
        [(); N].map(|()| {
            let entity = self.add(last, at(1.0));
            *last.insert(entity)
        })
    }

    pub fn local(&mut self, entity: Entity) -> &mut LocalTransform {
        self.world.get_mut(entity).unwrap()
    }

    pub fn pose(&self, entity: Entity) -> LocalToWorld {
        *self.world.get(entity).unwrap()
    }

    pub fn x(&self, entity: Entity) -> f32 {
        self.pose(entity).position().x
    }
}

pub fn at(x: f32) -> LocalTransform {
    LocalTransform::from_xyz(x, 0.0, 0.0)
}

/// A transform with nothing round about it.
pub fn askew() -> LocalTransform {
    LocalTransform {
        position: Vec3::new(1.5, -2.0, 0.7),
        rotation: Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.9),
        scale: 1.7,
    }
}

/// A chain from a root down, of entities with no components of their own.
pub fn bare_chain<const N: usize>(world: &mut World) -> [Entity; N] {
    let chain = [(); N].map(|()| world.spawn(()));
    for pair in chain.windows(2) {
        world.set_parent(pair[1], Some(pair[0])).unwrap();
    }
    chain
}

pub fn parent(world: &World, entity: Entity) -> Option<Entity> {
    world.get::<Parent>(entity).map(Parent::get)
}

pub fn children(world: &World, entity: Entity) -> Vec<Entity> {
    world
        .get::<Children>(entity)
        .into_iter()
        .flatten()
        .collect()
}

/// The world matrix by a plain walk to the root, in glam's own arithmetic.
pub fn walked(world: &World, entity: Entity) -> Mat4 {
    let (mut matrix, mut next) = (Mat4::IDENTITY, Some(entity));
    while let Some(entity) = next {
        let (local, own) = (
            world.get::<LocalTransform>(entity),
            world.get::<LocalToWorld>(entity),
        );
        next = parent(world, entity);
        let Some(own) = own else { continue };
        let Some(local) = local else {
            return own.matrix() * matrix;
        };
        let post = world.get::<PostTransformMatrix>(entity);
        matrix = Mat4::from_translation(local.position)
            * Mat4::from_quat(local.rotation)
            * Mat4::from_diagonal(Vec3::splat(local.scale).extend(1.0))
            * post.map_or(Mat4::IDENTITY, |post| post.0)
            * matrix;
    }
    matrix
}

#[track_caller]
pub fn assert_near(actual: Vec3, expected: impl Into<Vec3>) {
    let expected = expected.into();
    assert!(
        actual.abs_diff_eq(expected, 1e-4),
        "{actual} is not {expected}"
    );
}

#[track_caller]
pub fn assert_same_matrix(actual: Mat4, expected: Mat4) {
    let size = expected
        .to_cols_array()
        .into_iter()
        .fold(1.0, |most: f32, it| most.max(it.abs()));
    assert!(
        actual.abs_diff_eq(expected, 1e-4 * size),
        "{actual} is not {expected}"
    );
}

type Script = Box<dyn FnOnce(&mut Commands<'_>) + Send + Sync>;

#[resource]
struct Scripted(Option<Script>);

#[system]
fn scripted(mut script: ResMut<Scripted>, mut commands: Commands) {
    script.0.take().unwrap()(&mut commands);
}

/// Runs a system that gives these commands.
pub fn command(
    world: &mut World,
    script: impl FnOnce(&mut Commands<'_>) + Send + Sync + 'static,
) -> Result<(), ecs::RunError> {
    world.insert_resource(Scripted(Some(Box::new(script))));
    world.run_system::<scripted>(())
}
