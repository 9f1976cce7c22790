//! What `Lookup` and `Near` have in common.

use core::marker::PhantomData;
use core::ptr::NonNull;

use crate::query::erased_cache::Covariant;

/// A `&'w` to the contents of the index `I`. Their type is erased, so that a parameter's type has no
/// bound, which would give a wrong `I` an error wherever that type is named.
pub(super) struct Handle<'w, I>(NonNull<()>, Covariant<(&'w (), I)>);

// SAFETY: it stands for a shared reference, and `new` takes only types that are `Sync`.
unsafe impl<I> Send for Handle<'_, I> {}
// SAFETY: it is `Copy` and `Send`, so sharing it gives nothing more.
unsafe impl<I> Sync for Handle<'_, I> {}

impl<I> Clone for Handle<'_, I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Handle<'_, I> {}

impl<'w, I> Handle<'w, I> {
    #[inline(always)]
    pub(super) fn new<T: Sync>(contents: &'w T) -> Self {
        Self(NonNull::from_ref(contents).cast(), PhantomData)
    }

    /// # Safety
    /// `new` was given a `T`.
    #[inline(always)]
    pub(super) unsafe fn get<T>(self) -> &'w T {
        // SAFETY: the pointer came from a `&'w T`.
        unsafe { self.0.cast().as_ref() }
    }
}

/// Makes `$name`, which wraps a [`Handle`], the parameter that reads an index of one kind.
macro_rules! reader_param {
    ($name:ident<I: $bound:ident> reads $kind:ident) => {
        const _: () = {
            use $crate::meta::system::Access;
            use $crate::system::diagnostics::Parameter;
            use $crate::system::locals::LocalsThat;
            use $crate::system::param::{Param, ParamError, Run, Setup, Visit};

            type ContentsOf<I> = <$kind<I> as AnyIndex>::Contents;

            impl<'w, I: $bound> $name<'w, I> {
                #[inline(always)]
                fn new(contents: &'w ContentsOf<I>) -> Self {
                    Self(Handle::new(contents))
                }

                #[inline(always)]
                fn contents(&self) -> &'w ContentsOf<I> {
                    // SAFETY: only `new` makes the handle. An index is `'static` and has no `for<'a>` in
                    // its arguments, so subtyping cannot have changed `I`.
                    unsafe { self.0.get() }
                }
            }

            impl<I> Clone for $name<'_, I> {
                fn clone(&self) -> Self {
                    *self
                }
            }

            impl<I> Copy for $name<'_, I> {}
            impl<Can, I> LocalsThat<Can> for $name<'_, I> {}
            impl<I: $bound> Parameter<$name<'_, I>> for () {}

            // SAFETY: `ACCESS` names the index, and an item reads only its contents.
            unsafe impl<I: $bound> Param for $name<'_, I> {
                const ACCESS: Access = $kind::<I>::ACCESS;
                type Terms = ();
                type State = ();
                type Lease = &'static ContentsOf<I>;
                type Item<'a> = $name<'a, I>;

                fn init(setup: &mut Setup<'_>) {
                    Store::<$kind<I>>::add_reader(setup);
                }

                unsafe fn lease((): &mut (), run: &Run) -> Result<Self::Lease, ParamError> {
                    // SAFETY: the run grants `ACCESS`. In a stage the plan has an update before it, and
                    // a system that runs alone starts with one.
                    Ok(unsafe { Store::<$kind<I>>::read(run.world()) })
                }

                #[inline(always)]
                unsafe fn item<'a>(
                    contents: Self::Lease,
                    _: Option<Visit<'a, '_, ()>>,
                ) -> Self::Item<'a> {
                    $name::new(contents)
                }
            }
        };
    };
}
pub(super) use reader_param;
