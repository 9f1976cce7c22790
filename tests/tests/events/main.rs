//! Events: `docs/events.md`.

mod backlogs;
mod delivery;
mod model;
mod skipped_readers;
