//! Schedules and their blocks: `docs/schedules.md`.

mod blocks;
mod conditions;
#[rustfmt::skip]
mod first_program;
mod order;
mod plugins;
mod whole_programs;
