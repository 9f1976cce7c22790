//! The links that a rule makes.
//!
//! A tuple's [`matcher`] follows structural changes, and keeps the members of its sides up to date. A
//! *round* of [`pairing`] then finds the pairs of the members that are new or have changed:
//!
//! 1. The [broad phase](crate::spatial::broad_phase) finds candidates, whose boxes overlap and whose key hashes are equal.
//! 2. The narrow phase in [`rules`] compares their keys and calls the user's `when`.
//! 3. The pairs that pass are compared with the sorted [`index`] of existing pairs.
//! 4. The difference is applied to the [edges](super::edges).

mod index;
mod item_cache;
pub(super) mod matcher;
mod pairing;
pub(crate) mod recheck;
pub(crate) mod rules;
pub(super) mod saved;
