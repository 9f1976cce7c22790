//! Finding what is close together. Nothing here knows of components or systems.
//!
//! [`Points`](points::Points) serves spatial indexes. It is a [hierarchy of boxes](bvh) over points in
//! [k-d order](kd). The [`broad_phase`] serves the `bounds` of tuples, whose boxes give it a cell size.
//! So it uses a [`grid`], and the same hierarchy only where cells are [crowded](crowd).

pub(crate) mod broad_phase;
mod bvh;
mod crowd;
pub(crate) mod grid;
mod kd;
mod level;
pub(crate) mod metric;
mod nearest;
pub(crate) mod overlap;
pub(crate) mod points;
pub(crate) mod proxy;
pub(crate) mod scalar;
mod within;
