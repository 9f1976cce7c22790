//! World poses worked out on demand, and reparenting that keeps them.

use core::iter;

use ecs::{Children, Entity, Error, Parent, World};
use glam::{DMat3, DMat4};

use super::local::LocalTransform;
use super::math;
use super::matrices::{LocalToWorld, PostTransformMatrix};

/// One of the factors whose product is a world matrix.
#[derive(Clone, Copy)]
enum Factor<'w> {
    /// The matrix of an entity with no `LocalTransform`, to which its ancestors add nothing.
    Absolute(&'w LocalToWorld),
    Relative(&'w LocalTransform, Option<&'w PostTransformMatrix>),
}

impl Factor<'_> {
    fn to_dmat4(self) -> DMat4 {
        match self {
            Self::Absolute(pose) => pose.0.as_dmat4(),
            Self::Relative(local, None) => local.to_dmat4(),
            Self::Relative(local, Some(post)) => local.to_dmat4() * post.0.as_dmat4(),
        }
    }
}

/// See [`World::compute_local_to_world`].
pub(crate) fn compute_local_to_world(world: &World, entity: Entity) -> Option<LocalToWorld> {
    world.has::<LocalToWorld>(entity).then(|| {
        let factors = factors(world, Some(entity)).into_iter();
        factors.rfold(LocalToWorld::IDENTITY, |space, (_, factor)| match factor {
            Factor::Absolute(pose) => *pose,
            Factor::Relative(local, post) => space.of_child(local, post),
        })
    })
}

/// See [`World::set_parent_in_place`]. `refuse` makes the error from the reason why the pose cannot be kept.
pub(crate) fn set_parent_in_place(
    world: &mut World,
    child: Entity,
    parent: Option<Entity>,
    refuse: impl Fn(&'static str) -> Error + Copy,
) -> Result<(), Error> {
    world.check_parent(child, parent)?;
    let old_parent = parent_of(world, child);
    if old_parent == parent {
        return Ok(());
    }
    let mut locals = topmost_transforms(world, child);
    if !locals.is_empty() {
        let change = change_of_space(world, old_parent, parent).map_err(refuse)?;
        for (_, local) in &mut locals {
            *local = carry_over(*local, change).map_err(refuse)?;
        }
    }
    world.set_parent(child, parent)?;
    for (entity, local) in locals {
        *world.get_mut(entity).expect("it had one just now") = local;
    }
    Ok(())
}

/// The factors of the world matrix that the children of `parent` build on, from `parent` upwards.
fn factors(world: &World, parent: Option<Entity>) -> Vec<(Entity, Factor<'_>)> {
    let mut factors = Vec::new();
    for entity in iter::successors(parent, |entity| parent_of(world, *entity)) {
        let Some(pose) = world.get(entity) else {
            continue;
        };
        let Some(local) = world.get(entity) else {
            factors.push((entity, Factor::Absolute(pose)));
            break;
        };
        factors.push((entity, Factor::Relative(local, world.get(entity))));
    }
    factors
}

/// The transforms in the subtree of `top` that build directly on the pose of its parent.
fn topmost_transforms(world: &World, top: Entity) -> Vec<(Entity, LocalTransform)> {
    let (mut found, mut pending) = (Vec::new(), vec![top]);
    while let Some(entity) = pending.pop() {
        if world.has::<LocalToWorld>(entity) {
            found.extend(world.get(entity).map(|local| (entity, *local)));
        } else {
            pending.extend(world.get::<Children>(entity).into_iter().flatten());
        }
    }
    found
}

/// The matrix that takes points from the space of `old` to that of `new`, or why there is none.
fn change_of_space(
    world: &World,
    old: Option<Entity>,
    new: Option<Entity>,
) -> Result<DMat4, &'static str> {
    let (mut old, mut new) = (factors(world, old), factors(world, new));
    // Common ancestors cancel, so it does not matter how far away or how small they are.
    while let (Some(a), Some(b)) = (old.last(), new.last())
        && a.0 == b.0
    {
        old.pop();
        new.pop();
    }
    let [old, new] = [old, new].map(|factors| {
        let matrices = factors.into_iter().rev().map(|(_, it)| it.to_dmat4());
        matrices.product::<DMat4>()
    });
    if !(old.is_finite() && new.is_finite()) {
        return Err("the transform of an old or new ancestor is not finite");
    }
    math::relative(old, new).ok_or("the new parent has a scale of zero")
}

fn parent_of(world: &World, entity: Entity) -> Option<Entity> {
    world.get(entity).map(Parent::get)
}

/// The transform that is `change` · `local`, or why there is none. A post-transform stays with its entity,
/// so it plays no part.
fn carry_over(local: LocalTransform, change: DMat4) -> Result<LocalTransform, &'static str> {
    if !local.is_finite() {
        return Err("its transform is not finite");
    }
    let matrix = change * local.to_dmat4();
    let is_point = DMat3::from_mat4(matrix) == DMat3::ZERO;
    let new = if is_point {
        LocalTransform {
            position: matrix.w_axis.truncate().as_vec3(),
            rotation: math::compose(math::rotation_of(DMat3::from_mat4(change)), local.rotation),
            scale: 0.0,
        }
    } else {
        LocalTransform::from_dmat4(matrix).ok_or(
            "that needs shear or an uneven scale, which a `LocalTransform` cannot hold. Move the ancestor's \
             `PostTransformMatrix` to a child of its own",
        )?
    };
    if !new.is_finite() || (new.scale == 0.0 && !is_point) {
        return Err("its position or scale would be outside the range of `f32`");
    }
    Ok(new)
}
