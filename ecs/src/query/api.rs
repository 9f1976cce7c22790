//! `Query` and its methods.

use core::any::type_name;
use core::borrow::Borrow;
use core::fmt;
use core::marker::PhantomData;

use super::data::QueryData;
use super::erased_cache::{Covariant, ErasedCache};
use super::filter::{QueryFilter, SystemTicks};
use super::group::ComponentGroup;
use super::iter::{QueryIter, QueryIterMut, Walk};
use super::scan::{Index, Intent, RowRange, Scan};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::parallel::batches::{Batches, share};
use crate::parallel::simd::vectorised;
use crate::parallel::threads::Threads;
use crate::storage::fetch::Row;
use crate::world::cell::UnsafeWorldCell;

/// The entities that have the [terms](QueryData) `D` and pass the [filter](QueryFilter) `F`.
///
/// Systems take it as a parameter, and the host gets it from [`World::query`](crate::World::query) and its kin. Rows come
/// in an order that depends only on the program's structural changes. Disabled entities are left out,
/// unless the query names [`Disabled`](crate::Disabled).
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Position(f32);
/// # #[component] struct Follows(Entity);
/// #[system]
/// fn follow(mut followers: Query<(&mut Position, &Follows)>, leaders: Query<&Position, Without<Follows>>) {
///     for (position, follows) in &mut followers {
///         if let Ok(leader) = leaders.get(follows.0) {
///             position.0 = leader.0 - 1.0;
///         }
///     }
/// }
/// ```
#[doc(alias("View", "QueryBorrow", "PreparedQuery"))]
pub struct Query<'w, D, F = ()> {
    /// Invariant: the query holds the borrows of `D` for `'w`, on every row that matches. `D` does not
    /// alias itself and has no bare contract. `matches` is a `QueryStateOf<D, F>` that is current for
    /// the world, and `index` was made from it.
    world: UnsafeWorldCell<'w>,
    matches: ErasedCache<'w>,
    index: Index<'w>,
    ticks: SystemTicks<'w>,
    terms: Covariant<(D, F)>,
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// The borrows of `D` are free for `'w` on every row that matches, `D` does not alias itself and
    /// has no bare contract, and `scan` is of the storage of `world`.
    #[inline(always)]
    pub(crate) unsafe fn from_scan(world: UnsafeWorldCell<'w>, scan: Scan<'w, 'w, D, F>) -> Self {
        Self {
            world,
            matches: ErasedCache(scan.matches()),
            index: scan.index(),
            ticks: scan.ticks(),
            terms: PhantomData,
        }
    }

    #[inline(always)]
    pub(crate) fn scan(&self) -> Scan<'w, '_, D, F> {
        // SAFETY: by the invariant the matches have this type, and are current for the world.
        unsafe { Scan::new(self.world.storage(), self.matches.get(), self.ticks) }
    }

    #[inline(always)]
    fn walk(&self) -> Walk<'w, '_, D, F> {
        // SAFETY: by the invariant `matches` is a `QueryStateOf<D, F>` that is current for the world.
        unsafe { Walk::new(self.world.storage(), self.matches, self.ticks) }
    }

    /// Every match, with `&T` in place of `&mut T`.
    #[inline]
    pub fn iter(&self) -> QueryIter<'w, '_, D, F> {
        QueryIter(self.walk())
    }

    /// Every match.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[component] struct Health(u32);
    /// let mut world = World::new();
    /// world.spawn_batch([Health(1), Health(2)]);
    ///
    /// let mut query = world.query_mut::<&mut Health>();
    /// for health in query.iter_mut() {
    ///     health.0 += 10;
    /// }
    /// assert_eq!(query.iter().map(|health| health.0).sum::<u32>(), 23);
    /// ```
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIterMut<'_, D, F> {
        QueryIterMut(self.walk())
    }

    /// Calls `f` for every match. Unlike a `for` loop, it uses AVX2 where the processor has it.
    #[doc(alias("each"))]
    #[inline]
    pub fn for_each<'q>(&'q mut self, f: impl FnMut(D::Item<'q>)) {
        // SAFETY: the query holds the borrows of `D`, and `&mut self` bars other uses for `'q`.
        unsafe { for_each_item(self.scan(), RowRange::ALL, f) }
    }

    /// Calls `f` for every match, on the threads of the current rayon pool.
    ///
    /// It stays on this thread under [`Executor::Serial`](crate::Executor::Serial), and where `Auto`
    /// has measured that to be faster.
    #[doc(alias("par_iter", "par_iter_mut"))]
    pub fn par_for_each<'q>(&'q mut self, f: impl Fn(D::Item<'q>) + Sync) {
        if Threads::available() == 1 {
            return self.for_each(f);
        }
        let scan = self.scan();
        let tables = scan.matches().tables().ids().iter();
        let batches = Batches::new(tables.map(|id| scan.storage().table(*id).len()));
        share(batches.count(), &|batch| {
            for (position, rows) in batches.parts(batch) {
                // SAFETY: the query holds the borrows, `&mut self` bars other uses, and no two batches
                // share a row.
                unsafe { for_each_item(scan, RowRange::of(position, rows), &f) };
            }
        });
    }

    /// Calls `f` for every match that is in `group`.
    pub fn for_each_in<'q>(&'q mut self, group: &ComponentGroup, mut f: impl FnMut(D::Item<'q>)) {
        let (scan, tables) = (self.scan(), group.tables(self.world));
        let mut visit = |data: &D::Fetch, row: Row<'q>| {
            if group.filter().admits(row.storage, row.table, row.entity) {
                // SAFETY: the query holds the borrows of `D`, `&mut self` bars other uses for `'q`, and
                // either loop below gives each matching row once.
                f(unsafe { D::item(data, row, scan.ticks().now) });
            }
        };
        // The query's own set, if it has one, drives the sweeps.
        let len = |set| scan.storage().sparse(set).rows().len();
        let own = scan.matches().tables().driver().map_or(usize::MAX, len);
        if let Some(set) = (group.driver(scan.storage(), &tables)).filter(|it| len(*it) < own) {
            let holders = scan.storage().holders(set).iter();
            return (holders.filter(|it| tables.contains(it.table)))
                .for_each(|location| scan.visit_at(*location, &mut visit));
        }
        for table in tables.ids() {
            let range = RowRange::of(scan.matches().tables().position(*table), RowRange::ALL.rows);
            scan.sweep(range, Intent::Read, &mut visit);
        }
    }

    /// The number of matches. It visits the rows only for sparse components and change filters.
    #[doc(alias("len"))]
    pub fn count(&self) -> usize {
        self.scan().count()
    }

    /// Whether nothing matches.
    pub fn is_empty(&self) -> bool {
        self.walk().next().is_none()
    }

    /// Whether `entity` matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.look_up(entity).is_some()
    }

    /// The terms of `entity`, with `&T` in place of `&mut T`.
    ///
    /// # Errors
    /// Fails if `entity` is dead or does not match.
    ///
    /// # Examples
    /// ```
    /// # use ecs::prelude::*;
    /// # #[component] struct Health(u32); #[component] struct Wall;
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(9));
    /// let wall = world.spawn(Wall);
    ///
    /// let query = world.query::<&Health>();
    /// assert_eq!(query.get(hero)?.0, 9);
    /// assert!(query.get(wall).is_err());
    /// # Ok::<(), ecs::Error>(())
    /// ```
    #[doc(alias("query_one"))]
    #[inline]
    pub fn get(&self, entity: Entity) -> Result<D::View<'w, '_>, Error> {
        let (data, row) = self.find(entity)?;
        // SAFETY: the row matches, the query holds the borrows of `D`, and `&self` bars writes.
        Ok(unsafe { D::view(data, row) })
    }

    /// The terms of `entity`.
    ///
    /// # Errors
    /// Fails if `entity` is dead or does not match.
    #[doc(alias("query_one_mut"))]
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, Error> {
        let (data, row) = self.find(entity)?;
        // SAFETY: the row matches, the query holds the borrows of `D`, and `&mut self` bars other uses.
        Ok(unsafe { D::item(data, row, self.ticks.now) })
    }

    /// The terms of each of `entities` that matches, in their order, with `&T` in place of `&mut T`. It
    /// skips the others, dead ones too, and gives an entity as often as it is listed.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[component] struct Mass(u32);
    /// let mut world = World::new();
    /// let ship = world.spawn(Mass(100));
    /// world.spawn_child(ship, Mass(7))?;
    /// world.spawn_child(ship, ())?;
    ///
    /// let masses = world.query::<&Mass>();
    /// let parts = world.get::<Children>(ship).unwrap();
    /// assert_eq!(masses.iter_many(parts).map(|mass| mass.0).sum::<u32>(), 7);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    #[inline]
    pub fn iter_many(
        &self,
        entities: impl IntoIterator<Item: Borrow<Entity>>,
    ) -> impl Iterator<Item = D::View<'w, '_>> {
        (entities.into_iter()).filter_map(|entity| self.get(*entity.borrow()).ok())
    }

    /// The terms of several entities at once.
    ///
    /// # Errors
    /// Fails if one is dead, does not match, or is given twice.
    #[doc(alias("get_many_mut", "query_disjoint_mut"))]
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], Error> {
        for (index, &entity) in entities.iter().enumerate() {
            self.find(entity)?;
            if entities[..index].contains(&entity) {
                return Err(Error::SameEntity {
                    entity,
                    query: type_name::<D>(),
                });
            }
        }
        Ok(entities.map(|entity| {
            let (data, row) = self.look_up(entity).expect("it matched just now");
            // SAFETY: the row matches, the query holds the borrows of `D`, and `&mut self` bars other
            // uses. The entities differ, so the items do not alias.
            unsafe { D::item(data, row, self.ticks.now) }
        }))
    }

    /// The only match, with `&T` in place of `&mut T`.
    ///
    /// # Errors
    /// Fails if there is none, or more than one.
    #[doc(alias("get_single"))]
    pub fn single(&self) -> Result<D::View<'w, '_>, Error> {
        let (data, row) = self.only()?;
        // SAFETY: the row matches, the query holds the borrows of `D`, and `&self` bars writes.
        Ok(unsafe { D::view(&data, row) })
    }

    /// The only match.
    ///
    /// # Errors
    /// Fails if there is none, or more than one.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, Error> {
        let (data, row) = self.only()?;
        // SAFETY: the row matches, the query holds the borrows of `D`, and `&mut self` bars other uses.
        Ok(unsafe { D::item(&data, row, self.ticks.now) })
    }

    pub(crate) fn only(&self) -> Result<(D::Fetch, Row<'w>), Error> {
        let mut walk = self.walk();
        match (walk.next(), walk.next()) {
            (Some(only), None) => Ok(only),
            _ => Err(Error::NotSingle {
                count: self.count(),
                query: type_name::<D>(),
            }),
        }
    }

    #[inline(always)]
    fn look_up(&self, entity: Entity) -> Option<(&D::Fetch, Row<'w>)> {
        // SAFETY: `index` was made from this query's storage and matches.
        unsafe { self.scan().locate_by(self.index, entity) }
            .filter(|(data, row)| D::matches(data, *row))
    }

    #[inline(always)]
    fn find(&self, entity: Entity) -> Result<(&D::Fetch, Row<'w>), Error> {
        // One variant for both causes lets the optimiser see that dropping the error does nothing.
        self.look_up(entity).ok_or_else(|| Error::NoMatch {
            entity,
            alive: self.world.storage().entities.locate(entity).is_some(),
            query: type_name::<D>(),
        })
    }
}

/// # Safety
/// The borrows of `D` are free for `'q`, on the rows of `range`.
#[inline(always)]
unsafe fn for_each_item<'q, D: QueryData, F: QueryFilter>(
    scan: Scan<'q, '_, D, F>,
    range: RowRange,
    mut f: impl FnMut(D::Item<'q>),
) {
    vectorised(
        #[inline(always)]
        move || {
            // SAFETY: the caller holds the borrows for these rows, and a sweep gives each matching row
            // once.
            scan.sweep(
                range,
                Intent::Write,
                #[inline(always)]
                |data, row| f(unsafe { D::item(data, row, scan.ticks().now) }),
            );
        },
    );
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIterMut<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: `matches` is a `QueryStateOf<D, F>` that is current for the world.
        QueryIterMut(unsafe { Walk::new(self.world.storage(), self.matches, self.ticks) })
    }
}

impl<'w, 'q, D: QueryData, F: QueryFilter> IntoIterator for &'q Query<'w, D, F> {
    type Item = D::View<'w, 'q>;
    type IntoIter = QueryIter<'w, 'q, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'q, D: QueryData, F: QueryFilter> IntoIterator for &'q mut Query<'_, D, F> {
    type Item = D::Item<'q>;
    type IntoIter = QueryIterMut<'q, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Query<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query")
            .field("terms", &type_name::<D>())
            .field("count", &self.count())
            .finish()
    }
}
