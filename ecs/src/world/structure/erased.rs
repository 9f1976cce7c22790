//! Component values whose types are known only at run time.

use core::convert::Infallible;
use core::mem::{self, ManuallyDrop};
use core::ptr;

use super::bundle::Bundle;
use crate::storage::arena::Arena;
use crate::storage::insert::Values;
use crate::storage::owned::Owned;
use crate::world::component::ComponentInfo;

/// Where an arena holds a value, and of which type.
#[derive(Clone, Copy)]
struct Entry {
    info: &'static ComponentInfo,
    offset: usize,
}

impl Entry {
    fn size(self) -> usize {
        self.info.value.layout.size()
    }

    /// # Safety
    /// The entry's value in `arena` is live, and nothing uses it afterwards.
    unsafe fn drop_in(self, arena: &Arena) {
        if let Some(drop) = self.info.value.drop {
            // SAFETY: `drop` belongs to the value's type, and the caller gives the value up.
            unsafe { drop(arena.at(self.offset), 1) };
        }
    }
}

/// A queue of component values that are on no entity, in one allocation.
///
/// Invariant: each of `entries[taken..]` has a live value of its type in `arena`, which the queue owns.
#[derive(Default)]
pub(crate) struct ErasedComponents {
    entries: Vec<Entry>,
    taken: usize,
    arena: Arena,
}

impl ErasedComponents {
    /// An empty queue with room for `count` values, of about so many `bytes` in all.
    pub(crate) fn with_capacity(count: usize, bytes: usize) -> Self {
        Self {
            entries: Vec::with_capacity(count),
            taken: 0,
            arena: Arena::with_capacity(bytes),
        }
    }

    #[inline]
    pub(super) fn types(&self) -> impl ExactSizeIterator<Item = &'static ComponentInfo> + Clone {
        self.entries[self.taken..].iter().map(|entry| entry.info)
    }

    /// # Safety
    /// `write` puts a value of the type `info` at the address that it gets, or panics.
    #[inline]
    pub(super) unsafe fn push(
        &mut self,
        info: &'static ComponentInfo,
        write: impl FnOnce(*mut u8),
    ) {
        let write = |room| {
            write(room);
            Ok::<_, Infallible>(())
        };
        // SAFETY: the caller's `write` has put a value there whenever it returns.
        let Ok(()) = unsafe { self.try_push(info, write) };
    }

    /// # Safety
    /// If `write` succeeds, it has put a value of the type `info` at the address that it got.
    #[inline]
    pub(crate) unsafe fn try_push<E>(
        &mut self,
        info: &'static ComponentInfo,
        write: impl FnOnce(*mut u8) -> Result<(), E>,
    ) -> Result<(), E> {
        let offset = self.arena.allot(info.value.layout);
        write(self.arena.at(offset))?;
        self.entries.push(Entry { info, offset });
        Ok(())
    }

    /// Moves the values of `other` to the end.
    pub(super) fn append(&mut self, mut other: Self) {
        if self.entries.is_empty() {
            return mem::swap(self, &mut other);
        }
        while other.types().len() > 0 {
            self.take_first_of(&mut other);
        }
    }

    /// Moves the values of `bundle` in. Each replaces the one of its type, or else goes to the end. The
    /// replaced ones are dropped last.
    #[inline]
    pub(super) fn merge<B: Bundle>(&mut self, bundle: Owned<'_, B>) {
        if self.taken == self.entries.len() {
            self.entries.clear();
            self.arena.clear();
            self.taken = 0;
        }
        let mut replaced = None;
        Bundle::visit(
            ManuallyDrop::new(bundle).get_mut(),
            &mut |value, size, info| {
                let mut own = self.entries[self.taken..].iter();
                // SAFETY: the value has the type `info`, and the bundle is forgotten. After the swap it is
                // the old value of that type, which has no other owner.
                unsafe {
                    let target = match own.find(|old| old.info.value.id() == info.value.id()) {
                        Some(old) => {
                            ptr::swap_nonoverlapping(self.arena.at(old.offset), value, size);
                            replaced.get_or_insert_default()
                        }
                        None => &mut *self,
                    };
                    target.push(info, |room| ptr::copy_nonoverlapping(value, room, size));
                }
            },
        );
    }

    fn take_first_of(&mut self, other: &mut Self) {
        let entry = other.entries[other.taken];
        other.taken += 1;
        let value = other.arena.at(entry.offset);
        // SAFETY: the value is a live one of this type, which `other` has just given up.
        unsafe {
            self.push(entry.info, |room| {
                ptr::copy_nonoverlapping(value, room, entry.size())
            })
        };
    }

    /// Drops the values whose type fails `keep`.
    pub(super) fn retain(&mut self, keep: impl Fn(&ComponentInfo) -> bool) {
        for entry in self.entries.extract_if(self.taken.., |it| !keep(it.info)) {
            // SAFETY: the value is live, and its entry has left the queue, also if this panics.
            unsafe { entry.drop_in(&self.arena) };
        }
    }

    /// Takes all values out.
    #[inline]
    pub(super) fn take_all(&mut self) -> Departing<'_> {
        self.take(self.entries.len() - self.taken)
    }

    /// Takes the first `count` values out.
    #[inline]
    pub(super) fn take(&mut self, count: usize) -> Departing<'_> {
        let entries = &self.entries[self.taken..][..count];
        self.taken += count;
        Departing(entries, &self.arena)
    }
}

impl Drop for ErasedComponents {
    fn drop(&mut self) {
        drop(self.take_all());
    }
}

/// Values on their way out of an [`ErasedComponents`].
///
/// Invariant: owns the value of each entry, but not its memory.
pub(super) struct Departing<'a>(&'a [Entry], &'a Arena);

// SAFETY: the invariant. The entries do not change, so neither does their order.
unsafe impl Values for Departing<'_> {
    #[inline]
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        (self.0.iter()).for_each(|entry| visitor(self.1.at(entry.offset), entry.size()));
    }
}

impl Drop for Departing<'_> {
    fn drop(&mut self) {
        for entry in self.0 {
            // SAFETY: `self` owns the value, and is not used again.
            unsafe { entry.drop_in(self.1) };
        }
    }
}
