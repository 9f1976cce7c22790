//! `Lookup`, for systems and for the host.

use core::any::type_name;
use core::borrow::Borrow;
use core::fmt;
use core::hash::Hash;
use core::marker::PhantomData;

use super::declare::{Definition, Index};
use super::groups::Groups;
use super::members::LookupIter;
use super::param::{Handle, reader_param};
use super::store::{AnyIndex, Store};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::world::World;

/// The index `I`, as one by key.
pub struct ByKey<I>(PhantomData<I>);

impl<I: Index> AnyIndex for ByKey<I> {
    type Output = I::Key;
    type Contents = Groups<I::Key>;
    const DEFINITION: Definition<I::Key> = I::DEFINITION;
}

/// A parameter that finds entities by the key that the [`#[index]`](macro@crate::index) `I` gives them.
///
/// It shows the components as they were when the system started, so the system may also write them.
/// Against other systems it counts as a [`Query`](crate::Query) of the index's terms and filters.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Tile(i32, i32);
/// #[component] struct Crowding(usize);
///
/// #[index]
/// fn by_tile(tile: &Tile) -> (i32, i32) {
///     (tile.0, tile.1)
/// }
///
/// #[system]
/// fn count(tile: &Tile, crowding: &mut Crowding, tiles: Lookup<by_tile>) {
///     crowding.0 = tiles.get(&(tile.0, tile.1)).len();
/// }
///
/// let mut world = World::new();
/// let sheep = world.spawn((Tile(1, 2), Crowding(0)));
/// world.spawn(Tile(1, 2));
/// world.run_system::<count>(())?;
/// assert_eq!(world.get::<Crowding>(sheep).unwrap().0, 2);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("index", "find by value"))]
pub struct Lookup<'w, I>(Handle<'w, I>);

reader_param!(Lookup<I: Index> reads ByKey);

impl<'w, I: Index> Lookup<'w, I> {
    /// The entities that have `key`, in ascending order.
    #[inline]
    pub fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> LookupIter<'w>
    where
        I::Key: Borrow<Q>,
    {
        self.contents().get(key)
    }

    /// The one entity that has `key`.
    ///
    /// # Errors
    /// Fails if there is none, or more than one.
    #[inline]
    pub fn single<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> Result<Entity, Error>
    where
        I::Key: Borrow<Q>,
    {
        let mut found = self.get(key);
        match (found.len(), found.next()) {
            (1, Some(only)) => Ok(only),
            (count, _) => Err(Error::NotSingle {
                count,
                query: type_name::<I>(),
            }),
        }
    }
}

impl<I: Index> fmt::Debug for Lookup<'_, I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookup")
            .field("index", &type_name::<I>())
            .field("keys", &self.contents().len())
            .finish()
    }
}

impl World {
    /// Brings the [`#[index]`](macro@crate::index) `I` up to date, and gives it. The world keeps it from
    /// the first call on, so later calls cost only what has changed.
    pub fn lookup<I: Index>(&mut self) -> Lookup<'_, I> {
        Lookup::new(Store::<ByKey<I>>::current(self))
    }
}
