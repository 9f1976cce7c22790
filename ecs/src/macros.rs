//! The macros. Their documentation is in `ecs-macros`, where an editor looks for it, and the targets of its
//! links are here, where they are in scope.

/// [`Keyed`]: trait@crate::Keyed
pub use ecs_macros::component;

pub use ecs_macros::Component;

pub use ecs_macros::entity_kind;

/// [`Res`]: crate::Res
/// [`ResMut`]: crate::ResMut
pub use ecs_macros::resource;

pub use ecs_macros::Resource;

pub use ecs_macros::configuration;

/// [`Res`]: crate::Res
/// [`World::set_state`]: crate::World::set_state
/// [`DespawnOnExit`]: crate::DespawnOnExit
pub use ecs_macros::state;

/// [`EventWriter`]: crate::EventWriter
/// [`EventReader`]: crate::EventReader
/// [`Inbox`]: crate::Inbox
pub use ecs_macros::event;

/// [`Each`]: crate::Each
pub use ecs_macros::contract;

/// [`Bundle`]: trait@crate::Bundle
pub use ecs_macros::Bundle;

/// [`Query`]: crate::Query
pub use ecs_macros::QueryData;

/// [`In`]: crate::In
/// [`InMut`]: crate::InMut
/// [`Inbox`]: crate::Inbox
/// [`SystemParam`]: trait@crate::SystemParam
pub use ecs_macros::SystemParam;

/// [`Keyed`]: trait@crate::Keyed
pub use ecs_macros::Keyed;

/// [`Query`]: crate::Query
/// [`Single`]: crate::Single
/// [`Pairs`]: crate::Pairs
/// [`Links`]: crate::Links
/// [`Lookup`]: crate::Lookup
/// [`Near`]: crate::Near
/// [`ParamSet`]: crate::ParamSet
/// [`Res`]: crate::Res
/// [`ResMut`]: crate::ResMut
/// [`In`]: crate::In
/// [`InMut`]: crate::InMut
/// [`Commands`]: crate::Commands
/// [`EventReader`]: crate::EventReader
/// [`EventWriter`]: crate::EventWriter
/// [`Inbox`]: crate::Inbox
/// [`Reduce`]: crate::Reduce
/// [`Random`]: crate::Random
/// [`Scratch`]: crate::Scratch
/// [`Local`]: crate::Local
/// [`Began`]: crate::Began
/// [`Ended`]: crate::Ended
/// [`Entered`]: crate::Entered
/// [`Left`]: crate::Left
/// [`Removed`]: crate::Removed
/// [`RunError`]: crate::RunError
/// [`Added`]: crate::Added
/// [`Changed`]: crate::Changed
pub use ecs_macros::system;

pub use ecs_macros::solver_action;

/// [`Local`]: crate::Local
/// [`Random`]: crate::Random
/// [`Scratch`]: crate::Scratch
pub use ecs_macros::condition;

/// [`Lookup`]: crate::Lookup
/// [`Each`]: crate::Each
pub use ecs_macros::index;

/// [`Near`]: crate::Near
pub use ecs_macros::spatial_index;

pub use ecs_macros::schedule;

/// [`Solver`]: crate::Solver
/// [`Time`]: crate::Time
pub use ecs_macros::solver;

/// [`Pairs`]: crate::Pairs
/// [`recheck`]: crate::recheck()
pub use ecs_macros::tuple;

/// [`World::link`]: crate::World::link
/// [`Links`]: crate::Links
/// [`Pairs`]: crate::Pairs
/// [`Began`]: crate::Began
/// [`Ended`]: crate::Ended
pub use ecs_macros::relation;
