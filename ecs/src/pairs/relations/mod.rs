//! The links that the user makes.

mod api;
mod copy;
mod cycles;
#[cfg(feature = "serde")]
pub(crate) mod prefab;
pub(crate) mod saved;
pub(super) mod table;
mod upkeep;
