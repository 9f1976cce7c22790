//! Finding the stores of a world.

use core::any::Any;
use core::fmt;

use super::declare::Rules;
use super::store::Store;
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::observer::ObserverId;
use crate::world::resource::Claim;

/// The number of a [`Store`] among the observers of one world.
#[derive(Clone, Copy)]
pub struct StoreId(ObserverId);

/// The tuple types of a world, in name order. Jobs can read this while others write the stores.
#[derive(Default)]
struct Registry(Vec<(&'static Rules, StoreId)>);

/// The tuple types that `world` keeps, in name order. The list never shrinks.
pub(super) fn tuples(world: UnsafeWorldCell<'_>) -> &[(&'static Rules, StoreId)] {
    let registry = world.extensions().get::<Registry>();
    registry.map_or(&[], |registry| &registry.0)
}

const FOUND: &str = "an observer keeps its number";

impl StoreId {
    /// The store of a tuple type, which `world` keeps from now on.
    pub(super) fn of(world: &mut World, rules: &'static Rules, claim: Option<&Claim>) -> Self {
        let id = Self::find_or_add(world, rules);
        // SAFETY: `&mut World` bars other borrows.
        let store = unsafe { id.write(world.as_cell()) };
        store.pending.dormant = false;
        claim.into_iter().for_each(|claim| store.claims.add(claim));
        id
    }

    fn find_or_add(world: &mut World, rules: &'static Rules) -> Self {
        let mut known = tuples(world.as_shared_cell()).iter();
        if let Some((_, id)) = known.find(|(it, _)| it.value.id() == rules.value.id()) {
            return *id;
        }
        let id = Self(world.observe(Store::new(rules, &world.storage)));
        let Registry(all) = world.extensions.get_or_insert_with(Registry::default);
        all.push((rules, id));
        all.sort_by_cached_key(|(it, _)| (it.value.data.ty.to_string(), it.value.data.ty.module));
        id
    }

    /// # Safety
    /// Nothing rechecks the tuple while the result is in use.
    #[inline]
    pub(super) unsafe fn read(self, world: UnsafeWorldCell<'_>) -> &Store {
        // SAFETY: beside other jobs only a recheck writes a store, and the caller rules that out.
        let store: &dyn Any = unsafe { world.observers().cell(self.0).read() };
        store.downcast_ref().expect(FOUND)
    }

    /// # Safety
    /// Nothing else uses the tuple while the result is in use.
    pub(super) unsafe fn write(self, world: UnsafeWorldCell<'_>) -> &mut Store {
        // SAFETY: the caller guarantees that nothing else uses this store.
        let store: &mut dyn Any = unsafe { world.observers().cell(self.0).write() };
        store.downcast_mut().expect(FOUND)
    }
}

/// A tuple type that a world keeps pairs for. [`World::tuples`] lists them.
#[derive(Clone, Copy)]
pub struct TupleRef<'w>(&'w Store);

impl TupleRef<'_> {
    /// The name of its type, with generic arguments and without module paths.
    pub fn name(&self) -> String {
        self.0.rules.value.data.ty.to_string()
    }

    /// The number of its pairs when they were last brought up to date, hidden ones included.
    pub fn count(&self) -> usize {
        self.0.pair_list.links().len()
    }
}

impl fmt::Debug for TupleRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x {}", self.name(), self.count())
    }
}

impl World {
    /// The tuple types that a system or [`pairs`](Self::pairs) has named on this world, in name order.
    pub fn tuples(&self) -> impl Iterator<Item = TupleRef<'_>> {
        // SAFETY: `recheck` never runs beside a `&World`.
        let store = |(_, id): &(_, StoreId)| TupleRef(unsafe { id.read(self.as_shared_cell()) });
        tuples(self.as_shared_cell())
            .iter()
            .map(store)
            .filter(|tuple| !tuple.0.pending.dormant)
    }
}
