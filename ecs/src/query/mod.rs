//! Finding entities by their components, and borrowing those.

pub(crate) mod api;
pub(crate) mod change;
pub(crate) mod contract;
pub(crate) mod data;
pub(crate) mod filter;
pub(crate) mod group;
pub(crate) mod held;
mod hierarchy;
pub(crate) mod iter;
pub(crate) mod matcher;
pub(crate) mod matches;
pub(crate) mod owed;
pub(crate) mod refused;
pub(crate) mod scan;
pub(crate) mod slices;
pub(crate) mod target;
pub(crate) mod terms;
mod world;
