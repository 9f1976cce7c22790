//! What the macros tell saves about a type. Without the feature `serde`, they tell nothing.

#[cfg(feature = "serde")]
pub use self::with_serde::*;
#[cfg(not(feature = "serde"))]
pub use self::without_serde::*;

/// Whether the feature is on.
pub const HAS_SERDE: bool = cfg!(feature = "serde");

/// The options `version` and `upgrades`.
#[cfg_attr(
    not(feature = "serde"),
    expect(dead_code, reason = "only saves read them")
)]
pub struct Versions {
    pub(crate) current: u32,
    pub(crate) upgrades: &'static [Upgrade],
}

impl Versions {
    /// Those of a type that states neither.
    pub const FIRST: &'static Self = &Self::new(1, &[]);

    /// The present version, and what reads older ones.
    pub const fn new(current: u32, upgrades: &'static [Upgrade]) -> Self {
        Self { current, upgrades }
    }
}

#[cfg(feature = "serde")]
mod with_serde {
    use serde::de::DeserializeOwned;

    pub use crate::codec::{Codec, Serde};
    use crate::codec::{DecodeFn, decode};

    /// The codec of `T`.
    pub const fn codec_of<T: Serde>() -> Option<&'static Codec> {
        Some(&const { Codec::of::<T>() })
    }

    /// What reads the values of one older version.
    pub struct Upgrade {
        pub(crate) version: u32,
        pub(crate) decode: DecodeFn,
    }

    /// Reads the values of `version` as an `Old`, and converts them.
    pub const fn upgrade<Old: DeserializeOwned, T: From<Old>>(version: u32) -> Upgrade {
        Upgrade {
            version,
            decode: decode::<Old, T>,
        }
    }

    /// One constant of a `Probe`, or without the feature the given value.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __ecs_probe_serde {
        ($ty:ty, $constant:ident, $absent:expr) => {
            $crate::__ecs_probe!($ty, $constant)
        };
    }
}

#[cfg(not(feature = "serde"))]
mod without_serde {
    /// No type has one.
    pub enum Codec {}

    /// Every type meets the option `serde`.
    pub trait Serde {}

    impl<T> Serde for T {}

    /// No type has a codec.
    pub const fn codec_of<T: Serde>() -> Option<&'static Codec> {
        None
    }

    /// Reads nothing.
    pub struct Upgrade;

    /// Only checks the conversion.
    pub const fn upgrade<Old, T: From<Old>>(_: u32) -> Upgrade {
        Upgrade
    }

    /// One constant of a `Probe`, or without the feature the given value.
    #[doc(hidden)]
    #[macro_export]
    macro_rules! __ecs_probe_serde {
        ($ty:ty, $constant:ident, $absent:expr) => {
            $absent
        };
    }
}
