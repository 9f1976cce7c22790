//! The links that the user makes.

mod api;
mod cycles;
mod despawn;
pub(super) mod table;
