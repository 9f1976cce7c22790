//! The schedule `Transforms`: finding out what changed.

use core::fmt;

use super::local::LocalTransform;
use super::matrices::{LocalToWorld, PostTransformMatrix};
use super::order::{HierarchyOrder, Links};
use super::propagate::{Pose, Propagation, update_pose};
use crate::macros::{resource, schedule, system};
use crate::meta::entity::Entity;
use crate::query::api::Query;
use crate::query::change::Changed;
use crate::query::filter::{With, Without};
use crate::storage::bits::BitSet;
use crate::storage::ticks::Tick;
use crate::system::param::membership::{Entered, Left};
use crate::system::param::res::ResMut;
use crate::system::param::set::ParamSet;
use crate::world::hierarchy::{Children, Parent};
use crate::world::structure::disable::Disabled;

schedule! {
    /// Brings the [`LocalToWorld`] of every enabled entity up to date: [`parent_system()`], and then
    /// [`local_to_world_system()`].
    ///
    /// List it after the jobs that move entities, and before those that read where they are.
    pub Transforms { parent_system, local_to_world_system }
}

/// What [`parent_system()`] keeps for [`local_to_world_system()`].
#[resource(default)]
#[derive(Clone, Default)]
pub struct TransformOrder {
    order: HierarchyOrder,
    /// When `order` was last brought up to date.
    last_sync: Tick,
    /// The positions whose subtrees must be recomputed.
    stale: BitSet,
    /// Entities that must be recomputed, and that `order` may lack.
    dirty: Vec<Entity>,
    propagation: Propagation,
}

impl fmt::Debug for TransformOrder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TransformOrder").finish_non_exhaustive()
    }
}

impl TransformOrder {
    /// Moves the dirty entities that `order` lists into `stale`, and keeps the others. A loop of its own
    /// lets the processor overlap their cache misses.
    fn move_dirty_to_stale(&mut self) {
        self.dirty.retain(|entity| {
            let position = self.order.position(*entity);
            position.inspect(|it| self.stale.insert(*it)).is_none()
        });
    }
}

type Root = (With<Children>, Without<Parent>);
/// An entity that only groups others.
type Bare = (With<Children>, Without<LocalToWorld>);
type Lone = (Without<Children>, Without<Parent>);

/// Keeps the order in which [`local_to_world_system()`] visits hierarchies: parents first.
///
/// On average it takes time in proportion to the subtrees that were attached, detached or enabled, or
/// whose top gained or lost its [`LocalToWorld`].
#[system]
#[allow(clippy::too_many_arguments, reason = "one for each kind of change")]
pub fn parent_system(
    state: ResMut<TransformOrder>,
    links: Links<'_>,
    roots: Query<Entity, Root>,
    attached: Query<Entity, Changed<Parent>>,
    detached: Left<With<Parent>>,
    enabled: Left<With<Disabled>>,
    now_bare: Entered<Bare>,
    no_longer_bare: Left<Bare>,
) {
    let TransformOrder {
        order,
        last_sync,
        stale,
        dirty,
        ..
    } = state.into_inner();
    // Change filters report what changed since this solver's last run. If another solver has updated the
    // order since, that is not enough, and the order is rebuilt.
    let ticks = attached.scan().ticks();
    let in_step = core::mem::replace(last_sync, ticks.now) == ticks.since;

    let earlier = dirty.len();
    let changes = attached.iter().chain(detached.read()).chain(enabled.read());
    changes.for_each(|entity| dirty.push(entity));
    dirty.extend(now_bare.read().chain(no_longer_bare.read()));
    if !in_step {
        let old = core::mem::take(order);
        stale.clear();
        dirty.extend(
            roots
                .iter()
                .chain(old.nodes().iter().filter_map(|node| node.entity)),
        );
    }
    let (changes, first_new) = (&dirty[earlier..], order.nodes().len());
    changes.iter().for_each(|entity| order.cut(*entity, &links));
    changes
        .iter()
        .for_each(|entity| order.graft(*entity, &links));
    stale.insert_all(first_new..order.nodes().len());
    if order.is_fragmented() {
        order.compact(stale, dirty);
    }

    dirty.retain(|entity| order.position(*entity).is_none() && links.contains(*entity));
    if earlier > 0 {
        // The last run's dirty entities were not consumed, so remove duplicates to bound the list.
        dirty.sort_unstable();
        dirty.dedup();
    }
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
#[system(after(parent_system))]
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
    let state = state.into_inner();
    // `parent_system` has handled these entities, unless they were disabled and enabled between its
    // runs.
    for position in enabled.read().filter_map(|it| state.order.position(it)) {
        state.stale.insert(position);
    }
    let dirty = &mut state.dirty;
    let earlier = dirty.len();
    moved_roots.for_each(|root| dirty.push(root));
    let roots = dirty[earlier..]
        .iter()
        .filter_map(|root| state.order.position(*root));
    let covered: usize = roots.map(|at| state.order.nodes()[at].end() - at).sum();
    dirty.extend(post_removed.read().chain(matrix_removed.read()));
    post_changed.for_each(|entity| dirty.push(entity));
    poses.p2().for_each(|entity| dirty.push(entity));

    // When nearly all nodes are stale, finding the changed ones among the rest costs more than updating
    // them.
    let all = 0..state.order.nodes().len();
    let unlisted = attached.scan().since(state.last_sync);
    if covered > all.len() / 8 * 7 && unlisted.count() == 0 {
        state.stale.insert_all(all);
    } else {
        moved_children.for_each(|entity| dirty.push(entity));
    }
    state.move_dirty_to_stale();

    let mut lone = poses.p1();
    if !lone.is_empty() {
        lone.par_for_each(|pose| _ = update_pose(pose, &LocalToWorld::IDENTITY));
    }
    let mut poses = poses.p0();
    for entity in state.dirty.drain(..) {
        if let Ok(pose) = poses.get_mut(entity) {
            update_pose(pose, &LocalToWorld::IDENTITY);
        }
    }
    state
        .propagation
        .run(&state.order, &mut state.stale, &mut poses);
}
