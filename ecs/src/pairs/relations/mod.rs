//! The links that the user makes.

mod api;
mod copy;
mod cycles;
pub(super) mod table;
mod upkeep;
