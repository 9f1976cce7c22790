//! Passing values down hierarchies, from parents to children.

mod order;
mod propagate;
#[cfg(feature = "serde")]
mod saved;

use core::fmt;

use self::order::HierarchyOrder;
pub use self::order::Kinship;
use self::propagate::{Propagation, Rule};
use crate::meta::entity::Entity;
use crate::query::api::Query;
use crate::query::data::QueryData;
use crate::storage::bits::BitSet;
use crate::world::component::Component;

/// Recomputes a value that children inherit, such as a pose or an opacity: parents first, only below what
/// has changed, and on many threads.
///
/// It lists the enabled entities of all hierarchies. Keep it in a resource or a [`Local`](crate::Local), tell it
/// which entities have [moved](Self::reorder) and which have [changed](Self::mark), and [run](Self::run) it.
/// If it is not told of something, values are stale, and nothing worse happens.
///
/// ```
/// # use ecs::prelude::*;
/// use ecs::{Cascade, Kinship};
///
/// #[component] struct Opacity(f32);
/// #[component] struct Shown(f32);
///
/// #[system]
/// fn fade(
///     mut cascade: Local<Cascade>,
///     kinship: Query<Kinship<Shown>>,
///     attached: Query<Entity, Changed<Parent>>,
///     detached: Left<With<Parent>>,
///     changed: Query<Entity, Changed<Opacity>>,
///     mut values: Query<(&Opacity, &mut Shown)>,
/// ) {
///     cascade.reorder(attached.iter().chain(detached.read()), &kinship);
///     changed.iter().for_each(|entity| cascade.mark(entity));
///     cascade.run(&mut values, 1.0, |(_, shown)| shown.0, |(own, shown), above| shown.0 = above * own.0);
/// }
///
/// let mut world = World::new();
/// let [panel, button] = [0.5, 0.25].map(|it| world.spawn((Opacity(it), Shown(1.0))));
/// world.set_parent(button, Some(panel))?;
/// world.run_system::<fade>(())?;
/// assert_eq!(world.get::<Shown>(button).unwrap().0, 0.125);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone, Default)]
#[doc(alias("propagate", "inherit"))]
pub struct Cascade {
    order: HierarchyOrder,
    /// The positions whose subtrees must be recomputed.
    stale: BitSet,
    /// Entities that must be recomputed, and that `order` may lack.
    marked: Vec<Entity>,
    propagation: Propagation,
}

impl Cascade {
    /// Gives each of `moved` its present place in the list, with its descendants, and marks them.
    ///
    /// Those are the entities whose `Parent` came, went or changed, that were enabled, or that have
    /// children and gained or lost their `T`. On average it takes time in proportion to their subtrees.
    pub fn reorder<T: Component>(
        &mut self,
        moved: impl IntoIterator<Item = Entity>,
        kinship: &Query<'_, Kinship<'_, T>>,
    ) {
        let (order, marked) = (&mut self.order, &mut self.marked);
        let (earlier, first_new) = (marked.len(), order.nodes().len());
        moved.into_iter().for_each(|entity| marked.push(entity));
        let moved = &marked[earlier..];
        moved.iter().for_each(|it| order.cut(*it, kinship));
        moved.iter().for_each(|it| order.graft(*it, kinship));
        self.stale.insert_all(first_new..order.nodes().len());
        if order.is_fragmented() {
            order.compact(&mut self.stale, marked);
        }

        marked.retain(|entity| match order.position(*entity) {
            Some(position) => {
                self.stale.insert(position);
                false
            }
            None => kinship.contains(*entity),
        });
        if earlier > 0 {
            // No run has consumed the earlier marks, so remove duplicates to bound the list.
            marked.sort_unstable();
            marked.dedup();
        }
    }

    /// Like [`reorder`](Self::reorder), for when it is not known what has moved. It lists anew the
    /// hierarchies of `entities`, which should include every root, and of all that was listed.
    pub fn rebuild<T: Component>(
        &mut self,
        entities: impl IntoIterator<Item = Entity>,
        kinship: &Query<'_, Kinship<'_, T>>,
    ) {
        let old = core::mem::take(&mut self.order);
        self.stale.clear();
        let listed = old.nodes().iter().filter_map(|node| node.entity);
        self.reorder(entities.into_iter().chain(listed), kinship);
    }

    /// Whether `entity` is listed as part of a hierarchy.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.order.position(entity).is_some()
    }

    /// Makes the next run recompute `entity` and its descendants. One that is not listed counts as a
    /// root with no children.
    #[inline]
    pub fn mark(&mut self, entity: Entity) {
        self.marked.push(entity);
    }

    /// Marks all that is listed.
    pub fn mark_all(&mut self) {
        self.stale.insert_all(0..self.order.nodes().len());
    }

    /// Estimates whether the calls of [`mark`](Self::mark) so far cover nearly all that is listed. Then
    /// [`mark_all`](Self::mark_all) costs less than a search for more changes.
    pub fn is_mostly_marked(&self) -> bool {
        let nodes = self.order.nodes();
        let positions = self.marked.iter().filter_map(|it| self.order.position(*it));
        let sizes = positions.map(|position| nodes[position].end() - position);
        sizes.fold(0, usize::saturating_add) > nodes.len() / 8 * 7
    }

    /// Calls `update` for each match of `query` that is marked or below a marked entity, after its
    /// parent, and removes the marks.
    ///
    /// `update` gets what `inherit` gives for the parent. It gets `root` if there is no parent, or if that
    /// does not match. It may also be called for other listed entities, and more than once for an entity
    /// that is not listed, so it should only compute the value from its arguments.
    ///
    /// It uses threads where [`Query::par_for_each`] would, also within one tree.
    #[inline]
    pub fn run<D: QueryData, V: Copy + Sync>(
        &mut self,
        query: &mut Query<'_, D>,
        root: V,
        inherit: impl Fn(D::View<'_, '_>) -> V + Sync,
        update: impl Fn(D::Item<'_>, &V) + Sync,
    ) {
        self.place_marks();
        for entity in self.marked.drain(..) {
            if let Ok(item) = query.get_mut(entity) {
                update(item, &root);
            }
        }
        let rule = Rule {
            root,
            inherit,
            update,
        };
        // No shrink of the world reaches a cascade, so it gives back the room of a burst itself.
        self.marked.shrink_to(4 * self.order.nodes().len() + 16_384);
        (self.propagation).run(&self.order, &mut self.stale, query, &rule);
    }

    /// Moves the marks of listed entities into `stale`, and keeps the others. A loop of its own lets the
    /// processor overlap their cache misses.
    fn place_marks(&mut self) {
        self.marked.retain(|entity| {
            let position = self.order.position(*entity);
            position.inspect(|it| self.stale.insert(*it)).is_none()
        });
    }
}

impl fmt::Debug for Cascade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cascade").finish_non_exhaustive()
    }
}
