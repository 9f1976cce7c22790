//! Queries and filters: `docs/queries.md`.

mod filters;
mod rare;
mod terms;
