//! Using several threads, and vector instructions. Nothing here knows of entities or systems.

pub(crate) mod batches;
mod gate;
pub(crate) mod prefetch;
pub(crate) mod simd;
pub(crate) mod task_graph;
pub(crate) mod threads;
pub(crate) mod tuner;
