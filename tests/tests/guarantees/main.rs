//! The evidence for `docs/guarantees.md`: the world against a model, soundness, and the manual itself.

mod manual;
mod model;
mod soundness;
