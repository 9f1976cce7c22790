//! A small library for soft bodies in 2D, by position-based dynamics.
//!
//! A body is one entity, with its [`Points`] in arrays. It takes part in a step of [`Physics`] by
//! carrying a component that implements that step's contract, so a program can bring its own.
//! A constraint of a new kind is a system in the slot `constraints`.
//! Lengths are in metres, and y points up.
//!
//! Modelled on Andrzej Więckowski's PBD2D, whose names the contracts follow.

mod bodies;
mod collisions;
mod constraints;
mod contact;
mod contracts;
mod points;
mod step;
mod topology;

pub use bodies::*;
pub use collisions::*;
pub use constraints::*;
pub use contact::*;
pub use contracts::*;
pub use points::*;
pub use step::*;
pub use topology::*;

/// Lengths and weights below this count as zero.
const EPSILON: f32 = 1e-7;
