//! A reference that rustc does not follow when it checks a constant.

/// A `&'static T`. A constant that holds a reference to a static makes rustc evaluate that static, so
/// statics could not refer to each other through constants. With this type they can.
pub struct StaticRef<T>(
    /// Invariant: it came from a `&'static T`.
    *const T,
);

impl<T> StaticRef<T> {
    /// Refers to `value`.
    pub const fn new(value: &'static T) -> Self {
        Self(value)
    }

    pub(crate) const fn get(&self) -> &'static T {
        // SAFETY: only `new` sets the pointer, from a `&'static T`, so it stays valid for shared use.
        unsafe { &*self.0 }
    }
}

// SAFETY: it gives only what a `&T` gives, which is `Send` and `Sync` under this bound.
unsafe impl<T: Sync> Send for StaticRef<T> {}
// SAFETY: a `&StaticRef<T>` gives only a `&T`, which threads may share since `T: Sync`.
unsafe impl<T: Sync> Sync for StaticRef<T> {}
