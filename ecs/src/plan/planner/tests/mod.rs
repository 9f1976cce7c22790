//! The planner, run as ordinary code. `model` is the slow and obvious version that it must agree with.

mod build;
mod composite;
mod declarations;
mod effects;
mod model;
mod properties;
mod schedules;
