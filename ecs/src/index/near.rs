//! `Near`, for systems and for the host.

use core::any::type_name;
use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::declare::{Definition, Located, SpatialIndex};
use super::param::{Handle, reader_param};
use super::source::{Reader, Results};
use super::store::{AnyIndex, Contents, Store};
use crate::meta::entity::Entity;
use crate::spatial::metric::{Flat, Wrapped};
use crate::spatial::points::{Neighbour, Points};
use crate::spatial::scalar::Scalar;
use crate::world::World;

/// The index `I`, as a spatial one.
pub struct BySpace<I>(PhantomData<I>);

impl<I: SpatialIndex> AnyIndex for BySpace<I> {
    type Output = I::Output;
    type Contents = Tree<I::Output>;
    const DEFINITION: Definition<I::Output> = I::DEFINITION;
}

/// The contents of a spatial index. Any change rebuilds them, so their order has no history.
pub struct Tree<O: Located> {
    points: O::Points,
    /// The number of entities that matched, whether or not their points are finite.
    count: usize,
    /// Scratch for a build.
    results: Results<O>,
}

impl<O: Located> Default for Tree<O> {
    fn default() -> Self {
        Self {
            points: O::Points::default(),
            count: 0,
            results: Results::default(),
        }
    }
}

impl<O: Located> Contents<O> for Tree<O> {
    fn rebuild(&mut self, reader: &Reader<'_, O>) {
        self.count = 0;
        let results = reader.all(&mut self.results);
        O::rebuild(&mut self.points, results.inspect(|_| self.count += 1));
    }

    fn update(&mut self, reader: &Reader<'_, O>, entities: &[Entity]) {
        // If none of them matches, none has joined, and the count tells whether any has left.
        if entities.iter().any(|it| reader.contains(*it)) || reader.count() != self.count {
            self.rebuild(reader);
        }
    }
}

/// A parameter that finds entities by the point that the [`#[spatial_index]`](macro@crate::spatial_index)
/// `I` gives them.
///
/// It shows the components as they were when the system started, so the system may also write them.
/// Against other systems it counts as a [`Query`](crate::Query) of the index's terms and filters.
///
/// A search also finds the entity that asks, if that is in the index. A point that is not finite is near
/// nothing. The order of the results depends only on the entities in the index and their points.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Position([f32; 2]);
/// #[component] struct Heat(f32);
///
/// #[spatial_index]
/// fn fires(position: &Position, heat: &Heat) -> ([f32; 2], f32) {
///     (position.0, heat.0)
/// }
///
/// #[system]
/// fn spread(position: &Position, heat: &mut Heat, fires: Near<fires>) {
///     heat.0 = fires.within(position.0, 1.5).map(|fire| *fire.value).fold(0.0, f32::max);
/// }
///
/// let mut world = World::new();
/// let row = world.spawn_batch([(0.0, 9.0), (1.0, 0.0), (2.0, 0.0)].map(|(x, heat)| (Position([x, 0.0]), Heat(heat))));
/// world.run_system::<spread>(())?;
/// assert_eq!(row.iter().map(|it| world.get::<Heat>(*it).unwrap().0).collect::<Vec<_>>(), [9.0, 9.0, 0.0]);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("neighbours", "neighbors", "spatial hash", "kd-tree"))]
pub struct Near<'w, I>(Handle<'w, I>);

reader_param!(Near<I: SpatialIndex> reads BySpace);

impl<'w, I, S: Scalar, const N: usize, V: 'static> Near<'w, I>
where
    I: SpatialIndex<Output = ([S; N], V)>,
    ([S; N], V): Located<Points = Points<S, N, V>>,
{
    /// Those with `distance_squared <= radius * radius`. A negative or NaN radius finds nothing, and an
    /// infinite one all.
    #[inline(always)]
    pub fn within(
        &self,
        point: [S; N],
        radius: S,
    ) -> impl FusedIterator<Item = Neighbour<'w, S, N, V>> + Clone + use<'w, I, S, N, V> {
        self.contents().points.within(point, radius, Flat)
    }

    /// Like [`within`](Self::within), in a world that wraps from 0 to `size`. Each entity comes once, by
    /// its shortest offset.
    ///
    /// Points outside the world are wrapped into it. An axis whose size is not a finite number above zero
    /// does not wrap.
    #[inline(always)]
    pub fn within_wrapped(
        &self,
        point: [S; N],
        radius: S,
        size: [S; N],
    ) -> impl FusedIterator<Item = Neighbour<'w, S, N, V>> + Clone + use<'w, I, S, N, V> {
        (self.contents().points).within(point, radius, Wrapped::new(size))
    }

    /// Up to `k` entities, nearest first, with ties by entity.
    #[inline]
    #[doc(alias = "knn")]
    pub fn nearest(
        &self,
        point: [S; N],
        k: usize,
    ) -> impl DoubleEndedIterator<Item = Neighbour<'w, S, N, V>>
    + ExactSizeIterator
    + Clone
    + use<'w, I, S, N, V> {
        self.contents().points.nearest(point, k)
    }

    /// The nearest of those that [`within`](Self::within) gives, with ties by entity. It does not visit
    /// them all, so the radius may be infinite.
    #[inline]
    #[doc(alias = "closest")]
    pub fn nearest_within(&self, point: [S; N], radius: S) -> Option<Neighbour<'w, S, N, V>> {
        self.contents().points.nearest_within(point, radius)
    }
}

impl<I: SpatialIndex> fmt::Debug for Near<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Near")
            .field("index", &type_name::<I>())
            .field("entities", &self.contents().count)
            .finish()
    }
}

impl World {
    /// Brings the [`#[spatial_index]`](macro@crate::spatial_index) `I` up to date, and gives it. The world
    /// keeps it from the first call on, and rebuilds it only after a change.
    pub fn near<I: SpatialIndex>(&mut self) -> Near<'_, I> {
        Near::new(Store::<BySpace<I>>::current(self))
    }
}
