//! State for pairs of entities.
//!
//! Each tuple type has one [`Store`](store::Store) in a world. It learns of structural changes as an
//! observer, keeps its [members](members), asks a [broad phase](broad) for candidates and the user's
//! closures for a [verdict](judge), compares the pairs that hold with its [roster](roster), and writes
//! the difference in its [ledger](ledger).

mod ahead;
mod broad;
pub(crate) mod declare;
mod grid;
pub(crate) mod judge;
mod ledger;
mod lent;
mod level;
mod listing;
mod members;
mod pairing;
pub(crate) mod pairs;
pub(crate) mod readers;
pub(crate) mod recheck;
pub(crate) mod registry;
mod roster;
mod saved;
mod sieve;
mod states;
mod store;
mod tasks;
