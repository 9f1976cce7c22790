//! The schedule `Transforms`: finding out what changed.

use super::bits::Bits;
use super::local::LocalTransform;
use super::matrices::{LocalToWorld, PostTransformMatrix};
use super::order::{Links, Order};
use super::propagate::{Pose, Work, place};
use crate::prelude::*;
use crate::storage::ticks::Tick;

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
    order: Order,
    /// When `order` was last brought up to date.
    synced: Tick,
    /// The positions whose subtrees must be recomputed.
    stale: Bits,
    /// Entities that must be recomputed, and that `order` may lack.
    suspects: Vec<Entity>,
    work: Work,
}

impl TransformOrder {
    /// Marks the suspects that are listed as stale, and keeps the others. A loop of its own lets the
    /// processor overlap their cache misses.
    fn mark_suspects(&mut self) {
        self.suspects.retain(|entity| {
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
        synced,
        stale,
        suspects,
        ..
    } = state.into_inner();
    // Each solver is told what changed since its own last run. That is of no use if another ran since.
    let ticks = attached.scan().ticks();
    let in_step = core::mem::replace(synced, ticks.now) == ticks.since;

    let earlier = suspects.len();
    let changes = attached.iter().chain(detached.read()).chain(enabled.read());
    changes.for_each(|entity| suspects.push(entity));
    suspects.extend(now_bare.read().chain(no_longer_bare.read()));
    if !in_step {
        let old = core::mem::take(order);
        stale.clear();
        suspects.extend(
            roots
                .iter()
                .chain(old.nodes().iter().filter_map(|node| node.entity)),
        );
    }
    let (changes, first_new) = (&suspects[earlier..], order.nodes().len());
    changes.iter().for_each(|entity| order.cut(*entity, &links));
    changes
        .iter()
        .for_each(|entity| order.graft(*entity, &links));
    stale.insert_all(first_new..order.nodes().len());
    if order.is_worn() {
        order.compact(stale, suspects);
    }

    suspects.retain(|entity| order.position(*entity).is_none() && links.contains(*entity));
    if earlier > 0 {
        // Nothing took the last run's suspects, so keep them from piling up.
        suspects.sort_unstable();
        suspects.dedup();
    }
}

/// Recomputes the [`LocalToWorld`] of each entity whose own transform, or an ancestor's, has changed.
///
/// It writes only values that differ, so `Changed<LocalToWorld>` gives the entities that really moved.
/// Large scenes are shared among threads.
///
/// It must stand after [`parent_system()`]:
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
    mut reshaped: Query<Entity, Changed<PostTransformMatrix>>,
    attached: Query<Entity, Changed<Parent>>,
    unshaped: Left<With<PostTransformMatrix>>,
    unplaced: Left<(With<LocalToWorld>, With<Children>)>,
    enabled: Left<With<Disabled>>,
) {
    let state = state.into_inner();
    // `parent_system` has seen to these, unless they were hidden only between its runs.
    for position in enabled.read().filter_map(|it| state.order.position(it)) {
        state.stale.insert(position);
    }
    let suspects = &mut state.suspects;
    let earlier = suspects.len();
    moved_roots.for_each(|root| suspects.push(root));
    let roots = suspects[earlier..]
        .iter()
        .filter_map(|root| state.order.position(*root));
    let covered: usize = roots.map(|at| state.order.nodes()[at].end() - at).sum();
    suspects.extend(unshaped.read().chain(unplaced.read()));
    reshaped.for_each(|entity| suspects.push(entity));
    poses.p2().for_each(|entity| suspects.push(entity));

    // When nearly all must be recomputed anyway, asking about the rest costs more than doing them too.
    let all = 0..state.order.nodes().len();
    let unlisted = attached.scan().since(state.synced);
    if covered > all.len() / 8 * 7 && unlisted.count() == 0 {
        state.stale.insert_all(all);
    } else {
        moved_children.for_each(|entity| suspects.push(entity));
    }
    state.mark_suspects();

    let mut lone = poses.p1();
    if !lone.is_empty() {
        lone.par_for_each(|pose| _ = place(pose, &LocalToWorld::IDENTITY));
    }
    let mut poses = poses.p0();
    for entity in state.suspects.drain(..) {
        if let Ok(pose) = poses.get_mut(entity) {
            place(pose, &LocalToWorld::IDENTITY);
        }
    }
    state.work.run(&state.order, &mut state.stale, &mut poses);
}
