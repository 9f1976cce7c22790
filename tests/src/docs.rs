//! The README and every page of the manual, so that their code runs as doctests.

#[doc = include_str!("../../README.md")]
mod readme {}

#[doc = include_str!("../../docs/architecture.md")]
mod architecture {}

#[doc = include_str!("../../docs/changes.md")]
mod changes {}

#[doc = include_str!("../../docs/contracts.md")]
mod contracts {}

#[doc = include_str!("../../docs/data.md")]
mod data {}

#[doc = include_str!("../../docs/errors.md")]
mod errors {}

#[doc = include_str!("../../docs/events.md")]
mod events {}

#[doc = include_str!("../../docs/examples.md")]
mod examples {}

#[doc = include_str!("../../docs/from-andywiecko-ecs.md")]
mod from_andywiecko_ecs {}

#[doc = include_str!("../../docs/from-bevy.md")]
mod from_bevy {}

#[doc = include_str!("../../docs/guarantees.md")]
mod guarantees {}

#[doc = include_str!("../../docs/hierarchy.md")]
mod hierarchy {}

#[doc = include_str!("../../docs/indexes.md")]
mod indexes {}

#[doc = include_str!("../../docs/inspector.md")]
mod inspector {}

#[doc = include_str!("../../docs/performance.md")]
mod performance {}

#[doc = include_str!("../../docs/plan.md")]
mod plan {}

#[doc = include_str!("../../docs/queries.md")]
mod queries {}

#[doc = include_str!("../../docs/relations.md")]
mod relations {}

#[doc = include_str!("../../docs/save-format.md")]
mod save_format {}

#[doc = include_str!("../../docs/saving.md")]
mod saving {}

#[doc = include_str!("../../docs/schedules.md")]
mod schedules {}

#[doc = include_str!("../../docs/snapshots.md")]
mod snapshots {}

#[doc = include_str!("../../docs/states.md")]
mod states {}

#[doc = include_str!("../../docs/systems.md")]
mod systems {}

#[doc = include_str!("../../docs/testing.md")]
mod testing {}

#[doc = include_str!("../../docs/effects.md")]
mod effects {}

#[doc = include_str!("../../docs/threads.md")]
mod threads {}

#[doc = include_str!("../../docs/time.md")]
mod time {}

#[doc = include_str!("../../docs/tools.md")]
mod tools {}

#[doc = include_str!("../../docs/transforms.md")]
mod transforms {}

#[doc = include_str!("../../docs/tuples.md")]
mod tuples {}

#[doc = include_str!("../../docs/tutorial.md")]
mod tutorial {}

#[doc = include_str!("../../docs/world.md")]
mod world {}
