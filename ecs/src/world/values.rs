//! The host's access to the values in a world: components, resources and the time.

use core::any::{TypeId, type_name};
use core::time::Duration;

use super::World;
use super::component::Component;
use super::resource::Resource;
use super::time::{Delta, FineDuration, Time};
use crate::error::Error;
use crate::meta::data::DataKind;
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;
use crate::plan::hidden::assert_not_state;
use crate::plan::hidden::assert_writable;
use crate::storage::ComponentId;
use crate::storage::boxed::Boxed;
use crate::storage::fetch::{ComponentFetch, Row};
use crate::storage::owned::{Owned, own};
use crate::storage::ticks::Writers;

impl World {
    /// Whether `entity` is alive and has a `T`.
    #[inline]
    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.find::<T>(entity).is_some()
    }

    /// The `T` of `entity`, if it is alive and has one.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (place, row) = self.find::<T>(entity)?;
        // SAFETY: the row has a `T` there. A job that writes one never runs beside a `&World`.
        Some(unsafe { &*place.address(row, size_of::<T>()).cast() })
    }

    /// The `T` of `entity`, if it is alive and has one. This counts as a change to it.
    ///
    /// For a `read_only` component it fails at `cargo build`.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        const { assert_writable(T::DATA) };
        self.write(entity)
    }

    #[inline]
    pub(super) fn write<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let (place, row) = self.find::<T>(entity)?;
        if let Some((stamps, index)) = place.stamps(row, Change::Changed) {
            stamps.set(index, self.storage.now(), Writers::OneTick);
        }
        // SAFETY: the row has a `T` there, and `&mut self` bars other borrows.
        Some(unsafe { &mut *place.address(row, size_of::<T>()).cast() })
    }

    /// Writes bookkeeping inside a component that users cannot see, without recording a change.
    pub(super) fn write_unrecorded<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let (place, row) = self.find::<T>(entity)?;
        // SAFETY: the row has a `T` there, and `&mut self` bars other borrows.
        Some(unsafe { &mut *place.address(row, size_of::<T>()).cast() })
    }

    #[inline(always)]
    fn find<T: Component>(&self, entity: Entity) -> Option<(T::ComponentFetch, Row<'_>)> {
        let row = Row::of(&self.storage, entity)?;
        let place = T::ComponentFetch::find(&self.storage, row.table, TypeId::of::<T>())?;
        place.has(row).then_some((place, row))
    }

    pub(crate) fn component_ids(&self, entity: Entity) -> impl Iterator<Item = ComponentId> {
        let cells = self
            .storage
            .entities
            .locate(entity)
            .into_iter()
            .flat_map(|location| self.storage.cells(location));
        cells.map(|(component, ..)| component)
    }

    /// Adds a resource or a configuration, or replaces the one of its type.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) {
        const { assert_not_state(R::DATA, "insert_resource") };
        own!(resource);
        self.insert_owned_resource(resource);
    }

    /// Adds the default of `R`, unless the world has an `R`.
    pub fn init_resource<R: Resource + Default>(&mut self) {
        const { assert_not_state(R::DATA, "init_resource") };
        if self.resources.lacks(TypeId::of::<R>()) {
            let resource = R::default();
            own!(resource);
            self.insert_owned_resource(resource);
        }
    }

    pub(super) fn insert_owned_resource<R: Resource>(&mut self, resource: Owned<'_, R>) {
        let value = self.mark_resource_changed(TypeId::of::<R>());
        match value.as_mut().and_then(Boxed::downcast_mut) {
            Some(old) => resource.replace(old),
            None => *value = Some(Boxed::new(R::VALUE, resource)),
        }
    }

    /// The resource `R`, if the world has it.
    pub fn resource<R: Resource>(&self) -> Option<&R> {
        self.resources.find(TypeId::of::<R>())?.downcast_ref()
    }

    /// The resource `R`, if the world has it. This counts as a change to it.
    pub fn resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        const { assert_not_state(R::DATA, "resource_mut") };
        (self.mark_resource_changed(TypeId::of::<R>()).as_mut()?).downcast_mut()
    }

    /// Records that the host has inserted or written a resource, and gives the place of its value.
    pub(crate) fn mark_resource_changed(&mut self, ty: TypeId) -> &mut Option<Boxed> {
        self.resources.mark_changed(ty, self.storage.now())
    }

    /// Creates a resource that is absent, if it has the option `default`.
    pub(crate) fn supply_resource(&mut self, ty: &'static TypeInfo) {
        let is_supplied = matches!(ty.data.kind, DataKind::Resource(it) if it.supplied);
        if is_supplied && self.resources.lacks(ty.id()) {
            *self.mark_resource_changed(ty.id()) = Boxed::default_of(ty);
        }
    }

    /// Removes the resource `R` and returns it, if the world has it.
    ///
    /// # Errors
    /// Fails if a live solver needs it, if it is [`Time`], or inside its [scope](Self::resource_scope).
    pub fn remove_resource<R: Resource>(&mut self) -> Result<Option<R>, Error> {
        const { assert_not_state(R::DATA, "remove_resource") };
        self.take_resource()
    }

    pub(super) fn take_resource<R: Resource>(&mut self) -> Result<Option<R>, Error> {
        let ty = TypeId::of::<R>();
        if ty == TypeId::of::<Time>() || self.resources.is_claimed(ty) {
            return Err(Error::ResourceNeeded {
                resource: type_name::<R>(),
            });
        }
        if self.resources.is_lent(ty) {
            return Err(Error::ResourceScope {
                resource: type_name::<R>(),
                reason: "it cannot be removed until the scope has ended",
            });
        }
        Ok(self
            .resources
            .value_mut(ty)
            .take()
            .and_then(Boxed::downcast))
    }

    /// Starts a frame of length `delta`, by setting the [`Time`] resource.
    pub fn advance_time(&mut self, delta: Duration) {
        let time = self.time_mut();
        time.delta = Delta {
            exact: FineDuration::new(delta),
            duration: delta,
            secs: delta.as_secs_f32(),
            secs_f64: delta.as_secs_f64(),
        };
        time.elapsed = time.elapsed.saturating_add(delta);
        time.elapsed_secs = time.elapsed.as_secs_f64();
        time.frame = time.frame.wrapping_add(1);
    }

    pub(crate) fn time(&self) -> Time {
        *self.resource().expect("every world has a `Time`")
    }

    /// This counts as a change to it.
    pub(crate) fn time_mut(&mut self) -> &mut Time {
        self.resource_mut().expect("every world has a `Time`")
    }
}
