//! Finding what is close together: boxes that overlap, for tuples, and points, for spatial indexes.
//!
//! Nothing here knows of components or systems.

pub(crate) mod broad_phase;
pub(crate) mod grid;
mod level;
pub(crate) mod overlap;
pub(crate) mod proxy;
