//! Indexes: functions of an entity's components, whose results can be searched.
//!
//! A world keeps one [`Store`](store::Store) for each index. To the planner an index is a per-entity
//! system of its own kind, which it puts before the readers. That step finds the entities that changed,
//! calls the function through a [`source`], and hands the results to the contents: [`groups`] for a
//! `Lookup`, and a k-d tree for a `Near`.

pub(crate) mod declare;
pub(crate) mod groups;
pub(crate) mod lookup;
pub(crate) mod members;
pub(crate) mod near;
mod param;
mod source;
pub(crate) mod store;
