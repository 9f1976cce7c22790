//! Executors: `docs/threads.md`. The suite `pool` has the tests that need the global pool.

mod changing_worlds;
mod job_shapes;
mod overlap;
