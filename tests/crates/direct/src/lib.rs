//! Every macro as users write it, under strict lints. It also re-exports `ecs`, as an engine would.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]
#![deny(future_incompatible, rust_2018_idioms, unreachable_pub)]
#![deny(trivial_casts, trivial_numeric_casts, unused_lifetimes)]
#![deny(unused_qualifications, unused_results)]

pub mod cases;

pub use ecs;
pub use ecs::*;
