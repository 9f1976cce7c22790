//! The arguments of a tuple's closures, kept for one round.
//!
//! From a slot to its values is a chain of look-ups: the member, its entity's place, and its table. A
//! round meets most members several times and in no order, so it walks that chain once.

use core::mem::MaybeUninit;

use super::members::MemberId;
use crate::meta::entity::Entity;
use crate::parallel::prefetch::{prefetch, prefetch_at};
use crate::query::data::ReadOnlyQueryData;
use crate::query::target::Target;

/// The query terms that a side can have: shared borrows, and the entity.
pub trait SideTerms: ReadOnlyQueryData + 'static {
    /// Starts to load the values that `item` points to.
    fn prefetch(item: &Self::Item<'_>);
}

impl<T: Target + ?Sized> SideTerms for &'static T {
    #[inline(always)]
    fn prefetch(item: &Self::Item<'_>) {
        prefetch(*item);
    }
}

impl SideTerms for Entity {
    #[inline(always)]
    fn prefetch(_: &Self) {}
}

macro_rules! side_terms {
    ($($T:ident $index:tt),*) => {
        impl<$($T: SideTerms),*> SideTerms for ($($T,)*) {
            #[inline(always)]
            fn prefetch(_item: &Self::Item<'_>) {
                $($T::prefetch(&_item.$index);)*
            }
        }
    };
}
for_tuples!(side_terms);

/// The items of some members, for the terms `D`.
pub(super) struct ItemCache<D: SideTerms> {
    /// By slot. Invariant: each was written, and is `None` unless its slot is in `slots`. Items dangle
    /// once their round is over.
    items: Vec<MaybeUninit<Option<D::Item<'static>>>>,
    slots: Vec<MemberId>,
}

// SAFETY: an item only reads components, which are `Sync`.
unsafe impl<D: SideTerms> Send for ItemCache<D> {}
// SAFETY: as above.
unsafe impl<D: SideTerms> Sync for ItemCache<D> {}

impl<D: SideTerms> ItemCache<D> {
    pub(super) fn new() -> Self {
        Self {
            items: Vec::new(),
            slots: Vec::new(),
        }
    }

    /// Forgets all items, and keeps those that `find` gives for `slots`, which are all below `count`.
    #[inline(always)]
    pub(super) fn renew<'w>(
        &mut self,
        slots: &[MemberId],
        count: usize,
        find: impl Fn(MemberId) -> Option<D::Item<'w>>,
    ) {
        self.items.resize_with(count, || MaybeUninit::new(None));
        let items = &mut self.items[..];
        if self.slots != slots {
            for slot in self.slots.drain(..) {
                items[slot.index()].write(None);
            }
            self.slots.extend_from_slice(slots);
        }
        for &slot in slots {
            let place = items[slot.index()]
                .as_mut_ptr()
                .cast::<Option<D::Item<'w>>>();
            // SAFETY: the types differ only in a lifetime.
            unsafe { place.write(find(slot)) }
        }
    }

    /// Starts to load the item of `slot`.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: MemberId) {
        prefetch_at(&self.items, slot.index());
    }

    /// # Safety
    /// What the last `renew` found stays borrowed for `'w`.
    #[inline(always)]
    pub(super) unsafe fn get<'w>(&self, slot: MemberId) -> Option<D::Item<'w>> {
        let place = self.items.get(slot.index())?.as_ptr();
        // SAFETY: the invariant and the caller's promise. An item that only reads may be made twice.
        unsafe { place.cast::<Option<D::Item<'w>>>().read() }
    }
}
