//! The arguments of a tuple's closures, kept for one round.
//!
//! Getting from a member id to its values takes a chain of look-ups: the member, its entity's location,
//! and its table. A round uses most members several times and in no order, so the result is cached.

use core::mem::MaybeUninit;

use crate::meta::entity::Entity;
use crate::pairs::edges::members::MemberId;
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
    /// Indexed by member id. Invariant: each entry is initialised, and is `None` unless its id is in
    /// `ids`. Items dangle once their round is over.
    items: Vec<MaybeUninit<Option<D::Item<'static>>>>,
    ids: Vec<MemberId>,
}

// SAFETY: an item only reads components, which are `Sync`.
unsafe impl<D: SideTerms> Send for ItemCache<D> {}
// SAFETY: an item only reads components, which are `Sync`, and `&self` writes no entry.
unsafe impl<D: SideTerms> Sync for ItemCache<D> {}

impl<D: SideTerms> ItemCache<D> {
    pub(super) fn new() -> Self {
        Self {
            items: Vec::new(),
            ids: Vec::new(),
        }
    }

    /// Forgets all items, and keeps those that `find` gives for `ids`, which are all below `count`.
    #[inline(always)]
    pub(super) fn update<'w>(
        &mut self,
        ids: &[MemberId],
        count: usize,
        find: impl Fn(MemberId) -> Option<D::Item<'w>>,
    ) {
        self.items.resize_with(count, || MaybeUninit::new(None));
        let items = &mut self.items[..];
        if self.ids != ids {
            for id in self.ids.drain(..) {
                items[id.index()].write(None);
            }
            self.ids.extend_from_slice(ids);
        }
        for &id in ids {
            let entry = items[id.index()].as_mut_ptr().cast::<Option<D::Item<'w>>>();
            // SAFETY: the types differ only in a lifetime.
            unsafe { entry.write(find(id)) }
        }
    }

    /// Prefetches the cache entry of `id`.
    #[inline(always)]
    pub(super) fn prefetch(&self, id: MemberId) {
        prefetch_at(&self.items, id.index());
    }

    /// # Safety
    /// The items that the last `update` stored stay valid for `'w`: nothing moves or writes their
    /// components.
    #[inline(always)]
    pub(super) unsafe fn get<'w>(&self, id: MemberId) -> Option<D::Item<'w>> {
        let entry = self.items.get(id.index())?.as_ptr();
        // SAFETY: every entry is initialised, and the caller guarantees that its item is valid for `'w`.
        // An item only reads, so it may be copied.
        unsafe { entry.cast::<Option<D::Item<'w>>>().read() }
    }
}
