//! Queries and filters: `docs/queries.md`.

mod filters;
mod terms;
