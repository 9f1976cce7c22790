//! The same cases as in `direct`, where one line gives a renamed `ecs` its name back.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic)]
#![deny(future_incompatible, rust_2018_idioms, unreachable_pub)]
#![deny(trivial_casts, trivial_numeric_casts, unused_lifetimes)]
#![deny(unused_qualifications, unused_results)]

extern crate engine as ecs;

#[path = "../../direct/src/cases/mod.rs"]
pub mod cases;
