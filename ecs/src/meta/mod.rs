//! Descriptions of types, accesses and systems, which constants can build and every layer reads.

pub(crate) mod data;
pub(crate) mod entity;
pub(crate) mod key;
pub(crate) mod keyed;
pub(crate) mod probe;
pub(crate) mod saved_name;
pub(crate) mod saving;
pub(crate) mod static_ref;
pub(crate) mod system;
pub(crate) mod term;
pub(crate) mod type_info;
