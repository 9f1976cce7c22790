//! An Entity Component System whose schedule is built by `cargo`.

pub mod plan;
