//! Data, the world, queries, systems and schedules, as a user meets them.

mod commands;
mod data;
mod failures;
mod large_values;
mod manual;
mod reports;
mod reserved_ids;
#[rustfmt::skip]
mod opening;
mod parameters;
mod plugins;
mod queries;
mod schedules;
mod steady;
mod steady_shapes;
mod storage;
mod threads;
mod whole;
mod world;
