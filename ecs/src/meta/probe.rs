//! Finds out, in a macro's expansion, which traits a type has.
//!
//! An inherent constant wins over a trait's, but only where its `impl` applies. So
//! `Probe::<T>::CLONE` is `Some` where `T: Clone` is known, and [`Absent`] gives `None` elsewhere.

use core::fmt::Debug;
use core::marker::PhantomData;

use super::saving::{Codec, Serde, codec_of};
use super::type_info::{CloneFn, DebugFn, DefaultFn};

/// Has an inherent constant for each probed trait that `T` implements.
pub struct Probe<T>(PhantomData<T>);

/// What a [`Probe`] gives for a trait that its type lacks.
pub trait Absent {
    /// Not `Clone`.
    const CLONE: Option<CloneFn> = None;
    /// Not `Debug`.
    const DEBUG: Option<DebugFn> = None;
    /// Not `Default`.
    const DEFAULT: Option<DefaultFn> = None;
    /// Not `Serialize`, or not `Deserialize`.
    const CODEC: Option<&'static Codec> = None;
    /// The same.
    const SERDE: bool = false;
    /// Not `Send`.
    const SEND: bool = false;
    /// Not `Sync`.
    const SYNC: bool = false;
}

impl<T> Absent for Probe<T> {}

impl<T: Clone> Probe<T> {
    /// Clones values of `T`.
    pub const CLONE: Option<CloneFn> = clone_fn::<T>();
}

impl<T: Debug> Probe<T> {
    /// Formats a `T`.
    pub const DEBUG: Option<DebugFn> = debug_fn::<T>();
}

impl<T: Default> Probe<T> {
    /// Writes `T::default()`.
    pub const DEFAULT: Option<DefaultFn> = Some(default_fn::<T>());
}

impl<T: Serde> Probe<T> {
    /// Encodes and decodes values of `T`.
    pub const CODEC: Option<&'static Codec> = codec_of::<T>();
    /// `T` has a codec.
    pub const SERDE: bool = Self::CODEC.is_some();
}

impl<T: Send> Probe<T> {
    /// `T` is `Send`.
    pub const SEND: bool = true;
}

impl<T: Sync> Probe<T> {
    /// `T` is `Sync`.
    pub const SYNC: bool = true;
}

/// The function that clones values of `T`.
pub const fn clone_fn<T: Clone>() -> Option<CloneFn> {
    Some(clone_values::<T>)
}

/// The function that formats a `T`.
pub const fn debug_fn<T: Debug>() -> Option<DebugFn> {
    // SAFETY: the caller of a `DebugFn` passes a live value of its type.
    Some(|value, f| unsafe { &*value.cast::<T>() }.fmt(f))
}

/// The function that writes `T::default()`.
pub const fn default_fn<T: Default>() -> DefaultFn {
    // SAFETY: the caller of a `DefaultFn` passes room for a value of its type.
    |target| unsafe { target.cast::<T>().write(T::default()) }
}

/// # Safety
/// The contract of [`CloneFn`] holds, with `T` as the type.
unsafe fn clone_values<T: Clone>(source: *const u8, target: *mut u8, count: usize) {
    // SAFETY: the caller of a `CloneFn` passes `count` live values, and separate room for as many.
    let (source, target) = unsafe {
        (
            core::slice::from_raw_parts(source.cast::<T>(), count),
            core::slice::from_raw_parts_mut(target.cast::<core::mem::MaybeUninit<T>>(), count),
        )
    };
    target.write_clone_of_slice(source);
}
