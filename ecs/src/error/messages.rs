//! What each [`Error`] says.

use core::fmt;

use super::Error;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DeadEntity { entity, subject } => {
                write!(f, "{entity:?} is not alive (`{subject}`)")
            }
            Self::NotSpawned { entity, subject } => write!(
                f,
                "the spawn of {entity:?} is still queued, so this command (`{subject}`) came too early: let the \
                 commands of the system that spawns it apply first"
            ),
            Self::Despawned { entity, subject } => {
                write!(
                    f,
                    "{entity:?} was despawned, and only waits for its cleanup components to be removed (`{subject}`)"
                )
            }
            Self::Reserved { entity, component } => write!(
                f,
                "`{component}` cannot be inserted on or removed from {entity:?}: a kind is set at spawn, and the \
                 world keeps `Parent`, `Children`, `Disabled` and `Despawned` itself"
            ),
            Self::WrongKind {
                entity: Some(entity),
                component,
                reason,
            } => {
                write!(f, "`{component}` cannot be on {entity:?}: {reason}")
            }
            Self::WrongKind {
                entity: None,
                component,
                reason,
            } => {
                write!(f, "`{component}` cannot be on the new entity: {reason}")
            }
            Self::Cycle { child, parent } => {
                write!(
                    f,
                    "{parent:?} cannot be the parent of {child:?}: that would make a cycle"
                )
            }
            Self::NoParent { entity } => write!(
                f,
                "{entity:?} has no parent, so it has no place among siblings (`move_child`)"
            ),
            Self::SelfLink { entity, relation } => {
                write!(f, "{entity:?} cannot be linked to itself (`{relation}`)")
            }
            Self::LinkCycle {
                source,
                target,
                relation,
            } => write!(
                f,
                "{source:?} cannot be linked to {target:?}: that would make a cycle, and `{relation}` is `acyclic`"
            ),
            Self::PoseNotKept {
                child,
                parent,
                reason,
            } => match parent {
                Some(parent) => write!(
                    f,
                    "{child:?} cannot keep its pose under {parent:?}: {reason}"
                ),
                None => write!(f, "{child:?} cannot keep its pose as a root: {reason}"),
            },
            Self::NoMatch {
                entity,
                alive: false,
                query,
            } => write!(
                f,
                "{entity:?} is not alive, so it does not match the query `{query}`"
            ),
            Self::NoMatch { entity, query, .. } => {
                write!(f, "{entity:?} does not match the query `{query}`")
            }
            Self::SameEntity { entity, query } => {
                write!(
                    f,
                    "{entity:?} was asked for twice at once from the query `{query}`"
                )
            }
            Self::NotSingle { count, query } => {
                write!(
                    f,
                    "`{query}` has {count} matches, and exactly one is needed"
                )
            }
            Self::MissingResource { resource } => {
                write!(
                    f,
                    "the world has no resource `{resource}`: add it with `world.insert_resource(..)`, unless a \
                     `resource_scope` has taken it out"
                )
            }
            Self::ResourceNeeded { resource } => {
                write!(
                    f,
                    "the resource `{resource}` cannot be removed: a live solver or the world itself needs it"
                )
            }
            Self::StateOwned { state } => write!(
                f,
                "another solver of this world has `entering` or `leaving` for the state `{state}` or one of its \
                 substates, and only one may: move them all to one solver, or drop the other first"
            ),
            Self::EndlessStateChanges { state, requests } => write!(
                f,
                "`entering` and `leaving` have called `set_state` {requests} times in one update, so a request for \
                 `{state}` was dropped: look for states that keep asking for each other"
            ),
            Self::ResourceScope { resource, reason } => {
                write!(
                    f,
                    "a `resource_scope` took `{resource}` out of the world: {reason}"
                )
            }
            Self::WrongWorld { solver } => {
                write!(
                    f,
                    "the solver `{solver}` belongs to another world: make one for this world with `{solver}::new`"
                )
            }
            Self::WrongPlan { system, solver } => write!(
                f,
                "this `{system}` is an item of another solver's plan: take it from `{solver}::PLAN.systems()`"
            ),
            Self::EndlessHooks { commands } => write!(
                f,
                "`on_insert` and `on_remove` hooks were still triggering one another after {commands} commands, so the \
                 rest were dropped"
            ),
            Self::MoreFailures { count } => {
                write!(f, "the commands of hooks failed {count} more times")
            }
            Self::Backlog {
                event,
                lost,
                max_backlog,
            } => write!(
                f,
                "its reader of `{event}` is more than {max_backlog} behind, so it lost the oldest {lost}, and loses \
                 more until it catches up: read more often, disable or drop the reader, or, for an event, raise \
                 `max_backlog`"
            ),
            Self::SameKey { name } => {
                write!(
                    f,
                    "two types called `{name}` come from one macro call in one module: rename one of them"
                )
            }
            Self::NotClone { name } => write!(
                f,
                "`{name}` cannot be in a snapshot, a fork or a clone: derive `Clone` for it (a generic type also needs the \
                 option `clone`), or give it the option `transient`"
            ),
            Self::LocalNotClone { system, name } => write!(
                f,
                "the `Local<{name}>` of `{system}` cannot be in a snapshot or a fork: derive `Clone` for its type (a \
                 generic system also needs the option `clone`), or give the system the option `transient`"
            ),
            Self::WrongSnapshot { solver } => write!(
                f,
                "this `{solver}` did not take the snapshot: only the solver that took one can restore it"
            ),
            Self::TooManyPairs { tuple, max_pairs } => write!(
                f,
                "the tuple `{tuple}` would have more than {max_pairs} pairs, so it gained none: narrow it with \
                 `key` or `bounds`, or raise its `max_pairs`"
            ),
            Self::Run(error) => error.fmt(f),
            #[cfg(feature = "serde")]
            Self::Save(error) => error.fmt(f),
        }
    }
}
