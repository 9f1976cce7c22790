//! The simulations behind the example programs, and the host that shows them.
//!
//! Each simulation has a `build` function that returns a world and its solver, so a test or a tool
//! can run it without a window. With no features, only the simulations of the circles, the colony and the
//! soft bodies remain, and no drawing crate is compiled.

pub mod circles;
pub mod colony;
pub mod color;
pub mod input;
pub mod pbd;
pub mod soft_bodies;

#[cfg(feature = "draw")]
pub mod asteroids;
#[cfg(feature = "canvas")]
pub mod canvas;
#[cfg(feature = "draw")]
pub mod flock;
#[cfg(feature = "draw")]
pub mod host;
#[cfg(feature = "inspector")]
pub mod inspector;
#[cfg(feature = "draw")]
pub mod particles;
#[cfg(feature = "netcode")]
pub mod rollback;
#[cfg(feature = "draw")]
pub mod scene;

/// The manual's page on netcode, which needs ggrs.
#[cfg(all(doctest, feature = "netcode"))]
#[doc = include_str!("../../docs/netcode.md")]
mod netcode {}

use ecs::transform::glam::Vec2;
use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

/// The size of every picture in screen units, whatever its size in pixels.
/// The origin is at the top left, and y points down.
pub const SCREEN: Vec2 = Vec2::new(960.0, 540.0);

/// Random numbers for what is laid out from a seed of its own, the same on every platform.
fn seeded(seed: u64) -> impl Rng {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}
