//! State for pairs of entities.
//!
//! Each tuple type has one [`Store`](store::Store) in a world. The store observes structural changes and
//! keeps the [`members`] of its sides up to date. A *round* of [`pairing`] then finds the pairs of the
//! members that are new or have changed:
//!
//! 1. The [broad phase](crate::spatial::broad_phase) finds candidates, whose boxes overlap and whose key hashes are equal.
//! 2. The narrow phase in [`rules`] compares their keys and calls the user's `when`.
//! 3. The pairs that pass are compared with the sorted [`index`] of existing pairs.
//! 4. The difference is applied to the [`list`], which owns the states and logs `Began` and `Ended`.
//!
//! [`Pairs`](api::Pairs) reads the lists through a [`listing`], and [`tasks`] shares them among threads.

pub(crate) mod api;
pub(crate) mod declare;
mod index;
mod item_cache;
pub(crate) mod list;
mod listing;
mod members;
mod pairing;
pub(crate) mod readers;
pub(crate) mod recheck;
pub(crate) mod registry;
pub(crate) mod rules;
mod saved;
mod store;
mod tasks;
