//! Change detection: `docs/changes.md`.

mod disabled_entities;
mod filters;
mod model;
mod removals;
mod resources;
