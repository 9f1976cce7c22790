//! State for pairs of entities.
//!
//! Each tuple type has one [`Store`](store::Store) in a world. It learns of structural changes as an
//! observer, keeps its [members](members), asks a [broad phase](broad) for candidates and the user's
//! closures for a [verdict](judge), compares the pairs that hold with its [roster](roster), and writes
//! the difference in its [ledger](ledger).

pub(crate) mod api;
mod broad_phase;
pub(crate) mod declare;
mod grid;
mod index;
mod item_cache;
mod level;
mod list;
mod listing;
mod members;
mod overlap;
mod pairing;
pub(crate) mod readers;
pub(crate) mod recheck;
pub(crate) mod registry;
pub(crate) mod rules;
mod saved;
mod store;
mod tasks;
