//! Finding the stores of a world.

use core::any::{Any, TypeId};

use super::declare::Rules;
use super::edges::Pair;
use super::store::Store;
use crate::meta::data::Namespace;
use crate::meta::saved_name::{Awaited, SavedName};
use crate::storage::TypeMap;
use crate::world::World;
use crate::world::cell::UnsafeWorldCell;
use crate::world::extensions::Extensions;
use crate::world::log::Log;
use crate::world::observer::{ObserverId, Observers};
use crate::world::resource::Claim;

/// The number of a [`Store`] among the observers of one world.
#[derive(Clone, Copy)]
pub struct StoreId(ObserverId);

/// The stores of a world. Jobs can read this while others write the stores.
#[derive(Default)]
struct Registry {
    /// In name order.
    all: Vec<(&'static Rules, StoreId)>,
    by_type: TypeMap<StoreId>,
    relations: Vec<StoreId>,
    awaited: Awaited<AwaitedLogs>,
}

/// The logs that a load has brought for a type with no pairs, with the readers that wait in them.
pub(super) type AwaitedLogs = (Namespace, [Log<Pair>; 2]);

pub(super) fn awaited(extensions: &Extensions) -> impl Iterator<Item = (SavedName, &AwaitedLogs)> {
    extensions
        .get::<Registry>()
        .into_iter()
        .flat_map(|it| it.awaited.iter())
}

pub(super) fn replace_awaited(world: &mut World, logs: Awaited<AwaitedLogs>) {
    if !logs.0.is_empty() || world.extensions.get::<Registry>().is_some() {
        world
            .extensions
            .get_or_insert_with(Registry::default)
            .awaited = logs;
    }
}

/// The tuples and relations that a world keeps, in name order. The list never shrinks.
pub(super) fn stores(extensions: &Extensions) -> &[(&'static Rules, StoreId)] {
    extensions.get::<Registry>().map_or(&[], |it| &it.all)
}

/// The relations that a world keeps. No result may depend on their order.
#[inline]
pub(super) fn relations(extensions: &Extensions) -> &[StoreId] {
    extensions.get::<Registry>().map_or(&[], |it| &it.relations)
}

const FOUND: &str = "an observer keeps its number";

impl StoreId {
    /// The store of a tuple or a relation, which `world` keeps from now on.
    pub(super) fn of(world: &mut World, rules: &'static Rules, claim: Option<&Claim>) -> Self {
        let id = Self::find_or_add(world, rules);
        let store = id.get_mut(&mut world.observers);
        store.dormant = false;
        claim.into_iter().for_each(|claim| store.claims.add(claim));
        id
    }

    #[inline]
    pub(super) fn find(extensions: &Extensions, rules: &Rules) -> Option<Self> {
        Self::of_type(extensions, rules.value.id())
    }

    #[inline]
    pub(super) fn of_type(extensions: &Extensions, ty: TypeId) -> Option<Self> {
        extensions.get::<Registry>()?.by_type.get(&ty).copied()
    }

    #[inline]
    pub(super) fn find_or_add(world: &mut World, rules: &'static Rules) -> Self {
        Self::find(&world.extensions, rules).unwrap_or_else(|| Self::add(world, rules))
    }

    #[cold]
    fn add(world: &mut World, rules: &'static Rules) -> Self {
        let mut store = Store::new(rules, &world.storage);
        let registry = world.extensions.get_or_insert_with(Registry::default);
        if let Some((_, logs)) = registry.awaited.take(rules.value.data.ty) {
            store.edges.logs = logs;
        }
        let id = Self(world.observe(store));
        let registry = world.extensions.get_or_insert_with(Registry::default);
        registry.by_type.insert(rules.value.id(), id);
        (registry.relations).extend(rules.declared().relation.then_some(id));
        registry.all.push((rules, id));
        (registry.all)
            .sort_by_cached_key(|(it, _)| (it.value.data.ty.to_string(), it.value.data.ty.module));
        id
    }

    #[inline]
    pub(super) fn get_mut(self, observers: &mut Observers) -> &mut Store {
        let store: &mut dyn Any = observers.get_mut(self.0);
        store.downcast_mut().expect(FOUND)
    }

    /// The store, with states that nothing writes while the world is borrowed.
    #[inline]
    pub(super) fn get(self, world: &World) -> &Store {
        // SAFETY: `recheck` never runs beside a `&World`.
        unsafe { self.read(world.as_shared_cell()) }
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
