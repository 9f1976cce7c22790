//! One line makes every macro work through a crate that has `pub use ecs::*`.

extern crate facade as ecs;

#[path = "../../direct/src/cases/local.rs"]
mod local;
