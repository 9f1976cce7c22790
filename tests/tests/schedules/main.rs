//! Schedules and their blocks: `docs/schedules.md`.

mod blocks;
mod combined;
mod conditions;
#[rustfmt::skip]
mod first_program;
mod order;
mod plugins;
mod slots;
mod whole_programs;
