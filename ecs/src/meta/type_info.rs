//! What erased storage needs to know about a type.

use core::alloc::Layout;
use core::any::{TypeId, type_name};
use core::{fmt, mem, ptr};

use super::data::Data;
use super::saving::{Codec, Versions};

/// Clones `count` values into uninitialised memory. A panic leaks those that were done.
///
/// # Safety
/// `source` points to `count` live values of the function's type, and `target` to separate room for
/// as many. Both are aligned and not null.
pub type CloneFn = unsafe fn(source: *const u8, target: *mut u8, count: usize);
/// Formats one value.
///
/// # Safety
/// `value` points to a live value of the function's type, which may be borrowed for the call.
pub type DebugFn = unsafe fn(value: *const u8, f: &mut fmt::Formatter<'_>) -> fmt::Result;
/// Writes a default value into uninitialised memory.
///
/// # Safety
/// `target` is aligned and valid for writing one value of the function's type.
pub type DefaultFn = unsafe fn(target: *mut u8);

/// The functions for the optional traits of a type, which its macro finds.
#[derive(Clone, Copy)]
pub struct VTable {
    /// For snapshots.
    pub clone: Option<CloneFn>,
    /// For tools.
    pub debug: Option<DebugFn>,
    /// It has the option `transient`.
    pub transient: bool,
    /// What a transient value comes back as, and what a `default` resource or a system's state starts as.
    pub default: Option<DefaultFn>,
    /// For saves, checksums and prefabs.
    pub codec: Option<&'static Codec>,
    /// For saves.
    pub versions: &'static Versions,
}

impl VTable {
    /// That of a type with no optional trait.
    pub const NONE: Self = Self {
        clone: None,
        debug: None,
        transient: false,
        default: None,
        codec: None,
        versions: Versions::FIRST,
    };
}

/// A trait object pointer, with its trait forgotten.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct ErasedDynPtr([*mut u8; 2]);

// SAFETY: this type never dereferences its pointer. Code that does must show that the value may be
// used on its thread.
unsafe impl Send for ErasedDynPtr {}
// SAFETY: a shared reference only lets a thread copy the pointer, which `Send` allows already.
unsafe impl Sync for ErasedDynPtr {}

impl ErasedDynPtr {
    /// Forgets the trait of `pointer`.
    #[inline(always)]
    pub fn new<C: ?Sized>(pointer: *mut C) -> Self {
        assert!(size_of::<*mut C>() == size_of::<Self>());
        // SAFETY: the sizes are equal, and any bits are a valid raw pointer.
        unsafe { mem::transmute_copy(&pointer) }
    }

    /// The pointer, with its trait restored.
    ///
    /// # Safety
    /// `C` is the type given to [`new`](Self::new), up to lifetimes.
    #[inline(always)]
    pub(crate) unsafe fn get<C: ?Sized>(self) -> *mut C {
        // SAFETY: the caller names the `C` given to `new`, so these are the bits of a `*mut C`.
        unsafe { mem::transmute_copy(&self) }
    }
}

/// Turns the address of a value into a trait object pointer to it.
pub type CastFn = fn(*mut u8) -> ErasedDynPtr;

/// The contracts that a type implements, with those that they extend.
#[derive(Clone, Copy)]
pub enum Casts {
    /// One contract.
    One(&'static Data, CastFn),
    /// Several. A contract may occur twice.
    All(&'static [Casts]),
}

impl Casts {
    pub(crate) fn for_each(&self, visit: &mut impl FnMut(TypeId, CastFn)) {
        match self {
            Self::One(contract, cast) => visit(contract.ty.id, *cast),
            Self::All(all) => all.iter().for_each(|casts| casts.for_each(visit)),
        }
    }

    pub(crate) fn find(&self, contract: TypeId) -> Option<CastFn> {
        match self {
            Self::One(data, cast) => (data.ty.id == contract).then_some(*cast),
            Self::All(all) => all.iter().find_map(|casts| casts.find(contract)),
        }
    }
}

/// The description of a stored type.
#[derive(Clone, Copy)]
pub struct TypeInfo {
    pub(crate) data: &'static Data,
    pub(crate) name: fn() -> &'static str,
    pub(crate) layout: Layout,
    /// Drops this many adjacent values.
    pub(crate) drop: Option<unsafe fn(*mut u8, usize)>,
    pub(crate) vtable: VTable,
    pub(crate) casts: Casts,
}

impl TypeInfo {
    /// Describes `T`.
    pub const fn new<T>(data: &'static Data, vtable: VTable, casts: Casts) -> Self {
        /// # Safety
        /// `first` is aligned and points to `count` live values of `T`, which the caller owns and
        /// does not use again.
        unsafe fn drop_values<T>(first: *mut u8, count: usize) {
            // SAFETY: the slice is exactly the live, aligned values that the caller gives up.
            unsafe { ptr::slice_from_raw_parts_mut(first.cast::<T>(), count).drop_in_place() }
        }
        let drop = if mem::needs_drop::<T>() {
            Some(drop_values::<T> as _)
        } else {
            None
        };
        Self {
            data,
            name: type_name::<T>,
            layout: Layout::new::<T>(),
            drop,
            vtable,
            casts,
        }
    }

    #[inline]
    pub(crate) fn id(&self) -> TypeId {
        self.data.ty.id
    }

    /// Whether [`copy`](Self::copy) works for this component or relation.
    #[inline]
    pub(crate) fn can_copy(&self) -> bool {
        self.vtable.clone.is_some() || self.vtable.transient
    }

    /// Writes a clone of `value` to `room`. For a `transient` type with no `Clone`, it writes the default.
    ///
    /// # Safety
    /// `value` is a live value of this type, which nothing writes, and `room` is aligned room for another.
    #[inline]
    pub(crate) unsafe fn copy(&self, value: *const u8, room: *mut u8) {
        // SAFETY: both functions belong to this type, and the caller vouches for the addresses.
        unsafe {
            match self.vtable.clone {
                Some(clone) => clone(value, room, 1),
                None => self
                    .vtable
                    .default
                    .expect("a transient value has a default")(room),
            }
        }
    }

    /// Whether this is the type `id`, or implements the contract `id`.
    pub(crate) fn answers_to(&self, id: TypeId) -> bool {
        self.id() == id || self.casts.find(id).is_some()
    }
}
