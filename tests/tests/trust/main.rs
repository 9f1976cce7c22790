//! The evidence for `docs/guarantees.md`: snapshots, the world against a model, and soundness.

mod snapshots;
mod soundness;
