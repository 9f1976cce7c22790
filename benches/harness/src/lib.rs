//! Measures the contenders of a row side by side, and reports their ratios against the targets.

mod chart;
mod command;
mod means;
mod measure;
mod report;
mod row;

pub use command::main;
pub use measure::verified;
pub use row::{Claim, Row};
