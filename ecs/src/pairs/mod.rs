//! Pairs of entities with state: tuples, which a rule makes, and relations, which the user makes.
//!
//! Each such type has one [`Store`](store::Store) in a world. Its [`edges`] hold the links oldest first,
//! their states, and the logs of `Began` and `Ended`. [`tuples`] or [`relations`] decides which links
//! there are.
//!
//! [`Pairs`](api::Pairs) reads the edges through a [`listing`], and [`tasks`] shares them among threads.
//! [`Links`](links::Links) reads them by entity.

pub(crate) mod api;
pub(crate) mod declare;
pub(crate) mod edges;
pub(crate) mod inspect;
pub(crate) mod links;
mod listing;
pub(crate) mod readers;
mod registry;
pub(crate) mod relations;
pub(crate) mod saved;
mod store;
mod tasks;
pub(crate) mod tuples;
