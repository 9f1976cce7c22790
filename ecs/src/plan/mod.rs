//! The schedule as data: what `cargo` planned, for programs and tools to read.
#![forbid(unsafe_code)]

pub(crate) mod access;
pub(crate) mod data;
pub(crate) mod graph;
pub(crate) mod key;
pub(crate) mod system;
