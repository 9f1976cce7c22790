//! Finding entities by their components, and borrowing those.

pub(crate) mod api;
pub(crate) mod change;
pub(crate) mod contract;
pub(crate) mod data;
mod driver;
pub(crate) mod dynamic;
pub(crate) mod erased_cache;
pub(crate) mod filter;
pub(crate) mod group;
mod hierarchy;
pub(crate) mod iter;
pub(crate) mod missed_changes;
pub(crate) mod refused;
pub(crate) mod scan;
pub(crate) mod slices;
pub(crate) mod state;
pub(crate) mod target;
pub(crate) mod terms;
mod world;
