//! States, as programs write them. The world keeps them, and a solver changes them.

pub(crate) mod declare;
pub(crate) mod pattern;
