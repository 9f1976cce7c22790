//! Systems, their commands and their failures: `docs/systems.md`.

mod all_or_none;
mod commands;
mod failures;
mod lists;
mod parameters;
mod reports;
mod reserved_ids;
mod stateful;
