//! Compiling a loop twice, so that users get vector instructions with no compiler flags.
//!
//! Rust never contracts or reorders floating-point operations, so both forms give the same values.

/// Whether the processor can run the AVX2 form of a loop.
///
/// Debug builds have no such form, since they vectorise nothing and would only build slower.
#[cfg(all(
    target_arch = "x86_64",
    not(debug_assertions),
    not(target_feature = "avx2")
))]
#[inline(always)]
pub(crate) fn has_avx2() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")
}

/// Defines a function twice, for the baseline and for AVX2, and calls the one that the processor has.
/// It is never inlined, so that its reference arguments are known not to alias for the whole loop.
///
/// The function is `unsafe`, so that its body can rely on the contract of the function around the
/// macro. It is called once, with that function's own arguments.
macro_rules! call_vectorised {
    (<$($generic:ident),*> [$($bounds:tt)*] ($($name:ident: $ty:ty),*) $body:block) => {{
        #[inline(never)]
        #[allow(clippy::too_many_arguments, reason = "each needs to be an argument of its own")]
        unsafe fn baseline<$($generic),*>($($name: $ty),*) where $($bounds)* $body

        #[cfg(all(target_arch = "x86_64", not(debug_assertions), not(target_feature = "avx2")))]
        if $crate::parallel::simd::has_avx2() {
            #[inline(never)]
            #[target_feature(enable = "avx2,fma")]
            #[allow(clippy::too_many_arguments, reason = "each needs to be an argument of its own")]
            unsafe fn avx2<$($generic),*>($($name: $ty),*) where $($bounds)* $body

            // SAFETY: the processor has these features, and the body has its caller's contract.
            return unsafe { avx2::<$($generic),*>($($name),*) };
        }
        // SAFETY: the body has the contract of the function around it, which that one's caller keeps.
        unsafe { baseline::<$($generic),*>($($name),*) }
    }};
}
pub(crate) use call_vectorised;

/// Calls `body`, which is `#[inline(always)]`, in the form that the processor has.
#[inline(always)]
pub(crate) fn vectorised<B: FnOnce()>(body: B) {
    call_vectorised!(<B> [B: FnOnce()] (body: B) { body() })
}
