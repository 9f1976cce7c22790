//! Contracts, and a tuple of them, that know no implementer.

use ecs::{contract, tuple};

/// Has a mass.
#[contract(read_only)]
pub trait Massive {
    /// In kilograms.
    fn mass(&self) -> u32;
}

/// Can be worn down.
#[contract(extends(Massive))]
pub trait Erodes: Massive {
    /// Loses a kilogram.
    fn erode(&mut self);
}

/// The product of two masses, when they met.
#[tuple(dyn Massive, dyn Massive, unordered, init = |a, b| Self(a.mass() * b.mass()))]
pub struct Attraction(pub u32);
