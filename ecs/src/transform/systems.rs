//! The schedule `Transforms`: finding out what changed.

use ecs::prelude::*;
use ecs::{Cascade, Kinship};

use super::local::LocalTransform;
use super::matrices::{LocalToWorld, PostTransformMatrix};

schedule! {
    /// Brings the [`LocalToWorld`] of every enabled entity up to date: [`parent_system()`], and then
    /// [`local_to_world_system()`].
    ///
    /// List it after the jobs that move entities, and before those that read where they are.
    pub Transforms { parent_system, local_to_world_system }
}

/// What [`parent_system()`] keeps for [`local_to_world_system()`].
#[resource(default, name = "ecs::TransformOrder")]
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TransformOrder(Cascade);

/// Each run of [`parent_system()`] writes this, so that it can tell when another solver's has run.
#[resource(default, name = "ecs::TransformTurn")]
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TransformTurn;

/// What a world matrix is made from, and the matrix.
type Pose = (
    Option<&'static LocalTransform>,
    Option<&'static PostTransformMatrix>,
    Mut<'static, LocalToWorld>,
);

type Root = (With<Children>, Without<Parent>);
/// An entity that only groups others.
type Bare = (With<Children>, Without<LocalToWorld>);
type Lone = (Without<Children>, Without<Parent>);

/// Keeps the order in which [`local_to_world_system()`] visits hierarchies: parents first.
///
/// On average it takes time in proportion to the subtrees that were attached, detached or enabled, or
/// whose top gained or lost its [`LocalToWorld`].
#[system(name = "ecs::parent_system")]
#[allow(clippy::too_many_arguments, reason = "one for each kind of change")]
pub fn parent_system(
    state: ResMut<TransformOrder>,
    turn: ResMut<TransformTurn>,
    links: Query<Kinship<LocalToWorld>>,
    roots: Query<Entity, Root>,
    attached: Query<Entity, Changed<Parent>>,
    detached: Left<With<Parent>>,
    enabled: Left<With<Disabled>>,
    now_bare: Entered<Bare>,
    no_longer_bare: Left<Bare>,
) {
    let cascade = &mut state.into_inner().0;
    let moved = (attached.iter().chain(detached.read()).chain(enabled.read()))
        .chain(now_bare.read().chain(no_longer_bare.read()));
    // Change filters report what changed since this solver's last run. If another solver has updated the
    // order since, that is not enough.
    if turn.is_changed() {
        cascade.rebuild(moved.chain(&roots), &links);
    } else {
        cascade.reorder(moved, &links);
    }
    turn.into_inner();
}

/// Recomputes the [`LocalToWorld`] of each entity whose own transform, or an ancestor's, has changed.
///
/// It writes only values that differ, so `Changed<LocalToWorld>` gives the entities that really moved.
/// Large scenes are shared among threads.
///
/// It must be listed after [`parent_system()`]:
///
/// ```compile_fail,E0080
/// # use ecs::prelude::*;
/// # use ecs::transform::{local_to_world_system, parent_system};
/// solver! { Backwards { jobs { local_to_world_system, parent_system } } }
/// ```
#[system(after(parent_system), name = "ecs::local_to_world_system")]
#[allow(
    clippy::type_complexity,
    clippy::too_many_arguments,
    reason = "one for each kind of change"
)]
pub fn local_to_world_system(
    state: ResMut<TransformOrder>,
    mut poses: ParamSet<(
        Query<Pose>,
        Query<Pose, (Changed<LocalTransform>, Lone)>,
        Query<Entity, Changed<LocalToWorld>>,
    )>,
    mut moved_roots: Query<Entity, (Changed<LocalTransform>, Root)>,
    mut moved_children: Query<Entity, (Changed<LocalTransform>, With<Parent>)>,
    mut post_changed: Query<Entity, Changed<PostTransformMatrix>>,
    attached: Query<Entity, Changed<Parent>>,
    post_removed: Left<With<PostTransformMatrix>>,
    matrix_removed: Left<(With<LocalToWorld>, With<Children>)>,
    enabled: Left<With<Disabled>>,
) {
    let cascade = &mut state.into_inner().0;
    moved_roots.for_each(|root| cascade.mark(root));
    // A child that was attached after `parent_system` ran is not listed, so `mark_all` would miss it.
    if cascade.is_mostly_marked() && attached.iter().all(|child| cascade.contains(child)) {
        cascade.mark_all();
    } else {
        moved_children.for_each(|entity| cascade.mark(entity));
    }
    // `parent_system` has handled these entities, unless they were disabled and enabled between its
    // runs.
    for entity in enabled.read() {
        if cascade.contains(entity) {
            cascade.mark(entity);
        }
    }
    (post_removed.read().chain(matrix_removed.read())).for_each(|entity| cascade.mark(entity));
    post_changed.for_each(|entity| cascade.mark(entity));
    poses.p2().for_each(|entity| cascade.mark(entity));

    let mut lone = poses.p1();
    if !lone.is_empty() {
        lone.par_for_each(|pose| update_pose(pose, &LocalToWorld::IDENTITY));
    }
    cascade.run(
        &mut poses.p0(),
        LocalToWorld::IDENTITY,
        #[inline(always)]
        |(.., world)| *world,
        update_pose,
    );
}

/// Updates one entity's world matrix from its parent's. An equal value is not written, so it does not
/// count as a change.
#[inline(always)]
fn update_pose(
    (local, post, mut world): (
        Option<&LocalTransform>,
        Option<&PostTransformMatrix>,
        Mut<'_, LocalToWorld>,
    ),
    parent: &LocalToWorld,
) {
    if let Some(local) = local {
        let new = parent.of_child(local, post);
        if !new.is_same(&world) {
            *world = new;
        }
    }
}
