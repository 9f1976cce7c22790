//! The world, as running systems share it.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::event::{Event, EventId};
use super::extensions::Extensions;
use super::log::Log;
use super::observer::Observers;
use super::resource::ResourceId;
use super::resource_changes::Writes;
use super::states::States;
use super::{World, WorldId};
use crate::storage::Storage;
use crate::storage::cell::PlanCell;

/// A handle to a world whose values other threads may be writing.
///
/// Every safe method of `&World` may read any value, so a job must not hold one unless the plan grants
/// it the whole world. This handle gives safely only what no job changes: which entities and tables
/// exist, and where each value lies. Values are reached through raw pointers.
///
/// Invariant: the world lives for `'w`. No `&mut World` is in use meanwhile, except one from
/// [`world_mut`](Self::world_mut).
#[derive(Clone, Copy)]
pub struct UnsafeWorldCell<'w>(NonNull<World>, PhantomData<&'w World>);

// SAFETY: `World` is `Sync`, and the safe methods give no more than a `&World` would.
unsafe impl Send for UnsafeWorldCell<'_> {}
// SAFETY: the handle is `Copy` and `Send`, so sharing it gives nothing more.
unsafe impl Sync for UnsafeWorldCell<'_> {}

impl World {
    /// A handle that may give any access.
    #[inline(always)]
    pub(crate) fn as_cell(&mut self) -> UnsafeWorldCell<'_> {
        UnsafeWorldCell(self.into(), PhantomData)
    }

    /// A handle that must not give a `&mut World`.
    #[inline(always)]
    pub(crate) fn as_shared_cell(&self) -> UnsafeWorldCell<'_> {
        UnsafeWorldCell(self.into(), PhantomData)
    }
}

impl<'w> UnsafeWorldCell<'w> {
    #[inline(always)]
    fn fields(self) -> &'w World {
        // SAFETY: the world lives, and by the invariant no `&mut World` is in use. Jobs write only
        // behind raw pointers and `PlanCell`s, and the callers here read no such value.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    pub(crate) fn id(self) -> &'w WorldId {
        &self.fields().id
    }

    #[inline(always)]
    pub(crate) fn seed(self) -> u64 {
        self.fields().seed
    }

    #[inline(always)]
    pub(crate) fn storage(self) -> &'w Storage {
        &self.fields().storage
    }

    #[inline(always)]
    pub(crate) fn observers(self) -> &'w Observers {
        &self.fields().observers
    }

    #[inline(always)]
    pub(crate) fn extensions(self) -> &'w Extensions {
        &self.fields().extensions
    }

    #[inline(always)]
    pub(crate) fn states(self) -> &'w States {
        &self.fields().states
    }

    /// The address of a resource, if the world has it.
    #[inline(always)]
    pub(crate) fn resource(self, id: ResourceId) -> Option<NonNull<u8>> {
        Some(self.fields().resources.get(id)?.as_non_null())
    }

    /// The record of a resource's writes, which is borrowed along with its value.
    #[inline(always)]
    pub(crate) fn resource_writes(self, id: ResourceId) -> &'w PlanCell<Writes> {
        self.fields().resources.writes(id)
    }

    #[inline(always)]
    pub(crate) fn log<E: Event>(self, id: &EventId<E>) -> *mut Log<E> {
        self.fields().events.log(id)
    }

    /// # Safety
    /// Nothing writes any value of the world while the result is in use.
    #[inline(always)]
    pub(crate) unsafe fn world(self) -> &'w World {
        self.fields()
    }

    /// # Safety
    /// The handle came from [`World::as_cell`]. While the result is in use, no copy of the handle is,
    /// and nothing that one has given.
    #[inline(always)]
    pub(crate) unsafe fn world_mut(mut self) -> &'w mut World {
        // SAFETY: the pointer came from a `&mut World` for `'w`, and the caller bars every other use.
        unsafe { self.0.as_mut() }
    }

    /// Takes the lifetime off, for a function's context.
    ///
    /// # Safety
    /// The result, and all that it gives, is used only during `'w`.
    #[inline(always)]
    pub(crate) unsafe fn detach(self) -> UnsafeWorldCell<'static> {
        UnsafeWorldCell(self.0, PhantomData)
    }
}
