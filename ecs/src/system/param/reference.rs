//! What the parameters that are only a reference have in common.

/// Declares a parameter that is a reference under another name.
macro_rules! reference {
    ($(#[$doc:meta])* $name:ident<$T:ident> $($mut:tt)?) => {
        $(#[$doc])*
        pub struct $name<'w, $T: ?Sized>(&'w $($mut)? $T);

        impl<'w, $T: ?Sized> $name<'w, $T> {
            /// The plain reference.
            #[inline(always)]
            pub fn into_inner(self) -> &'w $($mut)? $T {
                self.0
            }
        }

        /// For calling a system's function by hand.
        impl<'w, $T: ?Sized> From<&'w $($mut)? $T> for $name<'w, $T> {
            fn from(reference: &'w $($mut)? $T) -> Self {
                Self(reference)
            }
        }

        impl<$T: ?Sized> core::ops::Deref for $name<'_, $T> {
            type Target = $T;

            #[inline(always)]
            fn deref(&self) -> &$T {
                self.0
            }
        }

        $(impl<T: ?Sized> core::ops::DerefMut for $name<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &$mut T {
                self.0
            }
        })?

        impl<$T: ?Sized + core::fmt::Debug> core::fmt::Debug for $name<'_, $T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}
pub(in crate::system) use reference;
