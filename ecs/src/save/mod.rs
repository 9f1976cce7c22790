//! Saves, checksums, prefabs and edits: all that needs serde.

mod catalog;
mod checksum;
mod edit;
mod file;
mod frames;
pub(crate) mod persist;
pub(crate) mod prefab;
mod replace;
mod text;
