//! The evidence for `docs/guarantees.md`: snapshots, the world against a model, and soundness.

mod model;
mod snapshots;
mod soundness;
