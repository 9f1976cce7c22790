//! The numbers of component types and of tables.

use core::any::TypeId;

use rustc_hash::FxHashMap;

/// A map that serves only look-ups: its order must never decide anything.
pub(crate) type TypeMap<T> = FxHashMap<TypeId, T>;

/// A component type's number in one world. Its order must never decide anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub(super) u32);

impl ComponentId {
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A position in the list of tables, which is in order of creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(pub(crate) u32);

impl TableId {
    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}
