//! Running a plan.

pub(crate) mod api;
mod blocks;
mod borrows;
pub(crate) mod diagnostics;
pub(crate) mod game_loop;
mod readers;
mod run;
pub(crate) mod saved;
mod stage;
mod start;
pub(crate) mod state;
mod steps;
pub(crate) mod timings;
mod transitions;
mod unit;
