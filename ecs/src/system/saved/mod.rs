//! Systems, as a snapshot or a save holds them.

mod function;
pub(crate) mod instance;
pub(crate) mod kept;
#[cfg(feature = "serde")]
pub(super) mod pending;
