//! The types of coordinates.

use core::fmt::Debug;
use core::ops::{Add, Div, Mul, Sub};

/// The type of a point's coordinates: `f32` or `f64`.
pub trait Scalar: Float {}

/// What searches need of a [`Scalar`]. Other crates cannot name it, and so cannot add one.
pub trait Float:
    Copy
    + Debug
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Send
    + Sync
    + 'static
{
    const ZERO: Self;
    const ONE: Self;
    const INFINITY: Self;
    const NEG_INFINITY: Self;
    const NAN: Self;
    /// Adding this and taking it away rounds to a whole number, with no call that a loop could not
    /// vectorise.
    const ROUNDER: Self;

    fn is_finite(self) -> bool;
    fn is_normal(self) -> bool;
    /// For numbers from zero up, the bits compare as the numbers do.
    fn bits(self) -> u64;
    fn of_bits(bits: u64) -> Self;
}

macro_rules! scalar {
    ($($float:ident)*) => {$(
        impl Scalar for $float {}

        impl Float for $float {
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = $float::INFINITY;
            const NEG_INFINITY: Self = $float::NEG_INFINITY;
            const NAN: Self = $float::NAN;
            const ROUNDER: Self = 1.5 / $float::EPSILON;

            #[inline(always)]
            fn is_finite(self) -> bool {
                self.is_finite()
            }

            #[inline(always)]
            fn is_normal(self) -> bool {
                self.is_normal()
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                self.to_bits().into()
            }

            #[inline(always)]
            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits as _)
            }
        }
    )*};
}
scalar!(f32 f64);

/// The larger of two numbers. `known` must not be NaN, and is the result if `other` is.
#[inline(always)]
pub(super) fn larger<S: Float>(known: S, other: S) -> S {
    if other > known { other } else { known }
}

/// The smaller of two numbers. `known` must not be NaN, and is the result if `other` is.
#[inline(always)]
pub(super) fn smaller<S: Float>(known: S, other: S) -> S {
    if other < known { other } else { known }
}
