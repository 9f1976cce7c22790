//! Compiling a loop twice, so that users get vector instructions with no compiler flags.
//!
//! Rust never contracts or reorders floating-point operations, so both forms give the same values.

/// Whether the processor can run the AVX2 form of a loop.
///
/// Debug builds have no such form, since they vectorise nothing and would only build slower.
#[cfg(all(target_arch = "x86_64", not(debug_assertions)))]
#[inline(always)]
pub(crate) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

/// Defines a function twice, for the baseline and for AVX2, and calls the one that the processor has.
/// It is never inlined, so that its reference arguments are known not to alias for the whole loop.
macro_rules! call_vectorised {
    (<$($generic:ident),*> [$($bounds:tt)*] ($($name:ident: $ty:ty),*) $body:block) => {{
        #[inline(never)]
        #[allow(clippy::too_many_arguments, reason = "each needs to be an argument of its own")]
        unsafe fn baseline<$($generic),*>($($name: $ty),*) where $($bounds)* $body

        #[cfg(all(target_arch = "x86_64", not(debug_assertions), not(target_feature = "avx2")))]
        if $crate::query::vector::has_avx2() {
            #[inline(never)]
            #[target_feature(enable = "avx2,fma")]
            #[allow(clippy::too_many_arguments, reason = "each needs to be an argument of its own")]
            unsafe fn avx2<$($generic),*>($($name: $ty),*) where $($bounds)* $body

            // SAFETY: the processor has these features. What the body needs is for its writer to state.
            return unsafe { avx2::<$($generic),*>($($name),*) };
        }
        // SAFETY: what the body needs is for its writer to state.
        unsafe { baseline::<$($generic),*>($($name),*) }
    }};
}
pub(crate) use call_vectorised;

/// Defines a function once, in the best form that this build has. Gives a pointer to it, unless the
/// processor lacks that form.
macro_rules! best_form {
    (<$($generic:ident),*> [$($bounds:tt)*] ($($name:ident: $ty:ty),*) $body:block) => {{
        #[cfg_attr(
            all(target_arch = "x86_64", not(debug_assertions)),
            target_feature(enable = "avx2,fma")
        )]
        unsafe fn best<$($generic),*>($($name: $ty),*) where $($bounds)* $body

        if $crate::query::vector::has_best_form() {
            Some(best::<$($generic),*> as unsafe fn($($ty),*))
        } else {
            None
        }
    }};
}
pub(crate) use best_form;

/// Whether the processor can run what `best_form!` defines.
#[inline]
pub(crate) fn has_best_form() -> bool {
    core::cfg_select! {
        all(target_arch = "x86_64", not(debug_assertions)) => has_avx2(),
        _ => true,
    }
}

/// Calls `body`, which is `#[inline(always)]`, in the form that the processor has.
#[inline(always)]
pub(crate) fn vectorised<B: FnOnce()>(body: B) {
    call_vectorised!(<B> [B: FnOnce()] (body: B) { body() })
}
