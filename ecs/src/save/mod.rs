//! Saves, checksums and prefabs: all that needs serde.

mod catalog;
mod checksum;
mod file;
mod frames;
pub(crate) mod persist;
pub(crate) mod prefab;
mod replace;
