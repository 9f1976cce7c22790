//! Our side of each workload, written as a user would, and the rows that set it beside the peers.
//!
//! To add a row: put the shared data and arithmetic in `workloads`, the other contenders in `peers`,
//! ours in a module here, and that module's rows in [`rows`].

pub mod bodies;
mod changes;
mod cliffs;
mod effects;
mod everyday;
mod executors;
mod growth;
mod indexes;
mod links;
mod mixed;
mod motion;
pub mod pairs;
mod prefabs;
mod saves;
mod scaling;
mod snapshots;
mod soft_bodies;
mod states;
mod structure;
mod tools;
mod trees;
pub mod units;
mod wolves;

use harness::Row;

/// Every row, in the order of the tables.
pub fn rows() -> Vec<Row> {
    let topics = [
        wolves::rows,
        mixed::rows,
        motion::rows,
        structure::rows,
        changes::rows,
        everyday::rows,
        effects::rows,
        scaling::rows,
        trees::rows,
        growth::rows,
        snapshots::rows,
        saves::rows,
        prefabs::rows,
        soft_bodies::rows,
        pairs::rows,
        cliffs::rows,
        indexes::rows,
        links::rows,
        states::rows,
        tools::rows,
    ];
    topics.into_iter().flat_map(|rows| rows()).collect()
}
