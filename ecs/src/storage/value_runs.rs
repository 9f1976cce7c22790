//! Live values of one type, on their way into a snapshot, a save or a checksum.

use super::blob_vec::BlobVec;
use super::boxed::Boxed;
use super::column::Column;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::system::SystemDesc;
use crate::meta::type_info::TypeInfo;

/// Whose values they are.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "serde"),
    expect(dead_code, reason = "only a replay names entities")
)]
pub(crate) enum Holder<'a> {
    /// A resource, a state's request, or events.
    World,
    /// The entity of each component, or the first of each pair.
    Entities(&'a [Entity]),
    Pairs(&'a [[Entity; 2]]),
    /// The state of a system.
    State(&'static SystemDesc),
    /// The `Local` that a system has under this name.
    Local(&'static SystemDesc, &'a str),
}

/// The address of some adjacent values, and their number.
pub(crate) type Run = (*const u8, usize);

/// Invariant: each run is of live values of `ty`, which nothing writes.
pub(crate) struct ValueRuns<'a> {
    ty: &'static TypeInfo,
    runs: Vec<Run>,
    pub(crate) holder: Holder<'a>,
}

impl<'a> ValueRuns<'a> {
    /// # Safety
    /// The invariant holds for `'a`.
    pub(crate) unsafe fn new(ty: &'static TypeInfo, runs: Vec<Run>, holder: Holder<'a>) -> Self {
        Self { ty, runs, holder }
    }

    /// The value of `boxed`, with the functions of `ty`, which describes the same type.
    pub(crate) fn of_boxed(ty: &'static TypeInfo, boxed: &'a Boxed, holder: Holder<'a>) -> Self {
        assert_eq!(ty.id(), boxed.ty().id());
        // SAFETY: the box has one live value. Whoever writes through `as_ptr` excludes this borrow.
        unsafe { Self::new(ty, vec![(boxed.as_ptr(), 1)], holder) }
    }

    pub(crate) fn of_slices<T: 'static>(ty: &'static TypeInfo, slices: [&'a [T]; 2]) -> Self {
        assert_eq!(ty.id(), core::any::TypeId::of::<T>());
        let runs = slices.map(|it| (it.as_ptr().cast(), it.len()));
        // SAFETY: `ty` describes `T`, and the slices are borrowed.
        unsafe { Self::new(ty, runs.into(), Holder::World) }
    }

    pub(crate) fn ty(&self) -> &'static TypeInfo {
        self.ty
    }

    pub(crate) fn runs(&self) -> impl Iterator<Item = Run> {
        self.runs.iter().copied().filter(|(_, count)| *count > 0)
    }

    pub(crate) fn count(&self) -> usize {
        self.runs().map(|(_, count)| count).sum()
    }

    pub(crate) fn is_transient(&self) -> bool {
        match self.holder {
            Holder::State(system) | Holder::Local(system, _) => system.transient,
            _ => self.ty.vtable.transient,
        }
    }

    pub(crate) fn is_of_world(&self) -> bool {
        matches!(self.holder, Holder::World)
    }

    #[cfg(feature = "serde")]
    pub(crate) fn is_on_entities(&self) -> bool {
        matches!(self.holder, Holder::Entities(_) | Holder::Pairs(_))
    }

    /// As many defaults as there are values, if their type is known to have one.
    pub(crate) fn defaults(&self) -> Option<BlobVec> {
        BlobVec::of_defaults(self.ty, self.count(), 0)
    }

    /// Clones of the values, if their type is known to be `Clone`.
    pub(crate) fn cloned(&self) -> Option<BlobVec> {
        self.ty.vtable.clone?;
        let mut clones = BlobVec::in_column(Column::new(self.ty), self.count());
        for (first, count) in self.runs() {
            // SAFETY: the invariant.
            unsafe { clones.append_clones(first, count) };
        }
        Some(clones)
    }

    pub(crate) fn not_clone(&self) -> Error {
        let name = (self.ty.name)();
        match self.holder {
            Holder::Local(system, _) => Error::LocalNotClone {
                system: system.ty.name,
                name,
            },
            _ => Error::NotClone { name },
        }
    }
}
