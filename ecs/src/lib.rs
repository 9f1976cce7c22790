//! An Entity Component System whose schedule is built by `cargo`.
//!
//! Annotate plain types and functions, and list the systems in a [`solver!`]. A schedule that conflicts
//! with itself does not compile. One that compiles has one result, on any number of threads.
//!
//! ```
//! use ecs::prelude::*;
//!
//! #[component] struct Position(f32);
//! #[component] struct Velocity(f32);
//!
//! #[system]
//! fn advance(position: &mut Position, velocity: &Velocity) {
//!     position.0 += velocity.0;
//! }
//!
//! solver! { Game { jobs { advance } } }
//!
//! let mut world = World::new();
//! let ball = world.spawn((Position(1.0), Velocity(2.0)));
//! Game::new(&mut world)?.update(&mut world)?;
//! assert_eq!(world.get::<Position>(ball).unwrap().0, 3.0);
//! # Ok::<(), ecs::Error>(())
//! ```
//!
//! | To | See |
//! |---|---|
//! | Declare data | [`macro@component`], [`macro@resource`], [`macro@event`], [`macro@contract`], [`macro@tuple`], [`macro@relation`], [`macro@state`] |
//! | Store and find it | [`World`], [`Query`], [`Commands`], [`macro@index`], [`macro@spatial_index`] |
//! | Write systems | [`macro@system`], [`macro@solver_action`], [`macro@condition`] |
//! | Run them | [`solver!`], [`schedule!`], [`Solver`], [`GameLoop`] |
//! | See what was planned | [`plan::Plan`] |
//!
//! The manual is in the repository's `docs` folder.
//!
//! # Features
//!
//! - `transform`, on by default: the module of that name, and [`Keyed`] for glam's types.
//! - `serde`: saves, checksums and prefabs, with `Persist` and `Prefab`.
//! - `tracing`: a span for each call of a solver and each run of a system.

extern crate self as ecs;

#[macro_use]
mod tuples;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;
mod cascade;
#[cfg(feature = "serde")]
mod codec;
mod error;
mod index;
mod macros;
mod meta;
mod pairs;
mod parallel;
pub mod plan;
mod query;
#[cfg(feature = "serde")]
mod save;
mod snapshot;
mod solver;
mod spatial;
mod state;
mod storage;
mod system;
#[cfg(feature = "transform")]
pub mod transform;
#[cfg(feature = "transform")]
mod transform_impls;
mod world;

pub use rand_core;

pub use self::cascade::{Cascade, Kinship};
pub use self::error::{Error, Failure, RunError};
#[cfg(feature = "serde")]
pub use self::error::{SaveError, SaveErrorKind};
pub use self::index::declare::{Index, IndexKey, Located, SpatialIndex};
pub use self::index::members::LookupIter;
pub use self::pairs::declare::PairState;
pub use self::pairs::edges::adjacency::LinkDirection;
pub use self::pairs::inspect::{LinkRef, RelationRef, TupleRef};
pub use self::pairs::links::{LinkIter, LinkState};
#[doc(inline)]
pub use self::prelude::*;
pub use self::query::contract::Contract;
pub use self::query::data::ReadOnlyQueryData;
pub use self::query::iter::{QueryIter, QueryIterMut};
pub use self::query::slices::Columns;
pub use self::query::target::Target;
pub use self::snapshot::SnapshotOf;
pub use self::solver::game_loop::{Clock, SystemClock};
pub use self::solver::timings::{Timing, Timings};
pub use self::spatial::scalar::Scalar;
pub use self::system::Stateful;
pub use self::system::meter::Thread;
pub use self::system::param::inbox::Mail;
pub use self::system::run_system::InputOf;
pub use self::world::event::Addressed;
pub use self::world::hierarchy::ChildIter;
pub use self::world::inspect::{TableRef, ValueRef};
pub use self::world::log::Unread;
pub use self::world::name::Name;
pub use self::world::structure::entity_mut::EntityMut;
pub use self::world::timer::Timer;

/// The names that most programs use. It leaves `Result` and `Error` alone.
pub mod prelude {
    pub use crate::index::lookup::Lookup;
    pub use crate::index::near::Near;
    pub use crate::macros::*;
    pub use crate::meta::entity::Entity;
    pub use crate::meta::keyed::Keyed;
    pub use crate::pairs::api::Pairs;
    pub use crate::pairs::declare::{Relation, Tuple};
    pub use crate::pairs::edges::Pair;
    pub use crate::pairs::links::Links;
    pub use crate::pairs::readers::{Began, Ended};
    pub use crate::pairs::tuples::recheck::recheck;
    pub use crate::parallel::tuner::Executor;
    pub use crate::query::api::Query;
    pub use crate::query::change::{Added, Changed};
    pub use crate::query::contract::Each;
    pub use crate::query::data::QueryData;
    pub use crate::query::dynamic::Filter;
    pub use crate::query::filter::{Or, QueryFilter, With, Without};
    pub use crate::query::group::ComponentGroup;
    pub use crate::query::terms::{Has, Mut};
    #[cfg(feature = "serde")]
    pub use crate::save::persist::Persist;
    #[cfg(feature = "serde")]
    pub use crate::save::prefab::Prefab;
    pub use crate::snapshot::{Rollback, Snapshot};
    pub use crate::solver::api::Solver;
    pub use crate::solver::game_loop::GameLoop;
    pub use crate::spatial::points::Neighbour;
    pub use crate::state::declare::{DespawnOnExit, State};
    pub use crate::system::System;
    pub use crate::system::any_event::any_event;
    pub use crate::system::list::{SystemId, SystemList};
    pub use crate::system::param::derived::SystemParam;
    pub use crate::system::param::events::{EventReader, EventWriter};
    pub use crate::system::param::inbox::Inbox;
    pub use crate::system::param::input::{In, InMut};
    pub use crate::system::param::local::Local;
    pub use crate::system::param::membership::{Entered, Left};
    pub use crate::system::param::query::Single;
    pub use crate::system::param::random::Random;
    pub use crate::system::param::reduce::{Merge, Reduce};
    pub use crate::system::param::removed::Removed;
    pub use crate::system::param::res::{Res, ResMut};
    pub use crate::system::param::scratch::Scratch;
    pub use crate::system::param::set::ParamSet;
    pub use crate::system::resource_changed::resource_changed;
    pub use crate::world::World;
    pub use crate::world::commands::Commands;
    pub use crate::world::component::Component;
    pub use crate::world::event::Event;
    pub use crate::world::event_cursor::EventCursor;
    pub use crate::world::hierarchy::{Children, Parent};
    pub use crate::world::resource::Resource;
    pub use crate::world::structure::builder::EntityBuilder;
    pub use crate::world::structure::bundle::Bundle;
    pub use crate::world::structure::despawn::Despawned;
    pub use crate::world::structure::disable::Disabled;
    pub use crate::world::time::Time;
}

static_assertions::assert_eq_size!(Entity, Option<Entity>, u64);
static_assertions::assert_impl_all!(Entity: Copy, Ord, core::hash::Hash);
static_assertions::assert_impl_all!(World: Send, Sync);
static_assertions::assert_impl_all!(SystemList: Send, Sync);
static_assertions::assert_impl_all!(Snapshot: Send, Sync);
static_assertions::assert_impl_all!(Error: Send, Sync, std::error::Error);
static_assertions::assert_impl_all!(RunError: Send, Sync, std::error::Error);
