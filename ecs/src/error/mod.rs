//! What can go wrong at run time.

mod messages;
#[cfg(feature = "serde")]
mod save;

use core::fmt;
use std::sync::Arc;

#[cfg(feature = "serde")]
pub use self::save::{SaveError, SaveErrorKind};
use crate::meta::entity::Entity;

pub(crate) type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// Why a call failed. A call that fails changes nothing.
///
/// `Debug` prints the same sentence as `Display`, so that `unwrap` and `main` show it. The wording
/// may change between releases.
// With more variants that own memory, rustc stops inlining the drop, and loops over `Query::get` get a
// third slower. The benchmark `get` shows it.
#[non_exhaustive]
#[expect(missing_docs, reason = "each field is named in its variant's sentence")]
pub enum Error {
    /// `entity` is not alive, so the call about `subject`, a type or an action, cannot be made.
    #[non_exhaustive]
    DeadEntity {
        entity: Entity,
        subject: &'static str,
    },
    /// A command about `subject` was applied to `entity` before the command that spawns it.
    #[non_exhaustive]
    NotSpawned {
        entity: Entity,
        subject: &'static str,
    },
    /// `entity` was despawned, and lingers only for its cleanup components.
    #[non_exhaustive]
    Despawned {
        entity: Entity,
        subject: &'static str,
    },
    /// `component` is an entity kind, or is kept by the world, and cannot be inserted or removed.
    #[non_exhaustive]
    Reserved {
        entity: Entity,
        component: &'static str,
    },
    /// `component` may not be on `entity`, or on the new entity, because of its kind.
    #[non_exhaustive]
    WrongKind {
        entity: Option<Entity>,
        component: &'static str,
        reason: Box<str>,
    },
    /// `parent` is `child` or one of its descendants.
    #[non_exhaustive]
    Cycle { child: Entity, parent: Entity },
    /// `entity` is a root, so it has no place among siblings.
    #[non_exhaustive]
    NoParent { entity: Entity },
    /// `entity` was given as both the source and the target of a link of `relation`.
    #[non_exhaustive]
    SelfLink {
        entity: Entity,
        relation: &'static str,
    },
    /// `relation` is `acyclic`, and its links already lead from `target` to `source`.
    #[non_exhaustive]
    LinkCycle {
        source: Entity,
        target: Entity,
        relation: &'static str,
    },
    /// No local transform under `parent` keeps `child` where it is in the world, for `reason`.
    #[non_exhaustive]
    PoseNotKept {
        child: Entity,
        parent: Option<Entity>,
        reason: &'static str,
    },
    /// `entity` does not match `query`, perhaps because it is not `alive`.
    #[non_exhaustive]
    NoMatch {
        entity: Entity,
        alive: bool,
        query: &'static str,
    },
    /// `entity` was given twice where different entities are needed.
    #[non_exhaustive]
    SameEntity { entity: Entity, query: &'static str },
    /// `query` has `count` matches, where exactly one is needed.
    #[non_exhaustive]
    NotSingle { count: usize, query: &'static str },
    /// The world lacks `resource`.
    #[non_exhaustive]
    MissingResource { resource: &'static str },
    /// `resource` cannot be removed: a live solver needs it, or it is `Time`.
    #[non_exhaustive]
    ResourceNeeded { resource: &'static str },
    /// Another solver of the world has `entering` or `leaving` for `state`, or for one of its substates.
    #[non_exhaustive]
    StateOwned { state: &'static str },
    /// The changes of one update had made so many `requests` that one for `state` was dropped.
    #[non_exhaustive]
    EndlessStateChanges {
        state: &'static str,
        requests: usize,
    },
    /// Something was done that cannot be done while `resource_scope` has `resource`. `reason` says what.
    #[non_exhaustive]
    ResourceScope {
        resource: &'static str,
        reason: &'static str,
    },
    /// `solver` was given a world that it was not made for.
    #[non_exhaustive]
    WrongWorld { solver: &'static str },
    /// `solver` was given `system` as an item of another solver's plan.
    #[non_exhaustive]
    WrongPlan {
        system: &'static str,
        solver: &'static str,
    },
    /// Hooks kept triggering one another, and were stopped after `commands` commands.
    #[non_exhaustive]
    EndlessHooks { commands: usize },
    /// The commands of hooks failed `count` more times in the host's calls than the world keeps.
    #[non_exhaustive]
    MoreFailures { count: usize },
    /// A reader was more than `max_backlog` behind in the queue of `event`, and `lost` the oldest.
    #[non_exhaustive]
    Backlog {
        event: &'static str,
        lost: u64,
        max_backlog: usize,
    },
    /// Two different types called `name` have one key, so the plan's proof does not hold for them.
    #[non_exhaustive]
    SameKey { name: &'static str },
    /// A snapshot, a fork or `clone_entity` met a value of the type `name`, which is neither `Clone` nor `transient`.
    #[non_exhaustive]
    NotClone { name: &'static str },
    /// A snapshot or a fork met a `Local` of `system`, whose type `name` is not known to be `Clone`.
    #[non_exhaustive]
    LocalNotClone {
        system: &'static str,
        name: &'static str,
    },
    /// `solver` was given a snapshot that another solver took.
    #[non_exhaustive]
    WrongSnapshot { solver: &'static str },
    /// `tuple` would have more than `max_pairs` pairs, so it gained none.
    #[non_exhaustive]
    TooManyPairs {
        tuple: &'static str,
        max_pairs: usize,
    },
    /// Systems failed, or a closure that a hook gave to [`try_queue`](crate::Commands::try_queue).
    Run(RunError),
    /// A save, a load, a checksum, a replay or a prefab failed.
    #[cfg(feature = "serde")]
    Save(SaveError),
}

impl Error {
    /// Carries the error of a `try_queue` to the failures of its system, where it is unwrapped.
    pub(crate) fn of_command(error: BoxError) -> Self {
        let failures = vec![Failure {
            culprit: Culprit::Command,
            cause: SystemError::new(error),
        }];
        Self::Run(RunError { failures })
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            #[cfg(feature = "serde")]
            Self::Save(error) => fmt::Debug::fmt(error, f),
            _ => fmt::Display::fmt(self, f),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        // `Run` prints the text of its `RunError`, so that is no link of its own in the chain.
        match self {
            Self::Run(error) => error.source(),
            #[cfg(feature = "serde")]
            Self::Save(error) => error.source(),
            _ => None,
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Self {
        Self::Run(error)
    }
}

#[cfg(feature = "serde")]
impl From<SaveError> for Error {
    fn from(error: SaveError) -> Self {
        Self::Save(error)
    }
}

/// The failures of one run of a solver or a system. Everything that did not fail has run.
///
/// Its [`source`](std::error::Error::source) is the first [`Failure`], whose source is the error that
/// the system returned. So a reporter that follows the chain, such as `anyhow`, reaches that error.
///
/// ```
/// # use ecs::prelude::*;
/// use std::error::Error;
/// use std::num::ParseIntError;
///
/// #[system]
/// fn load() -> Result<(), ParseIntError> {
///     "many".parse::<u32>()?;
///     Ok(())
/// }
///
/// let error = World::new().run_system::<load>(()).unwrap_err();
/// let failure = error.source().unwrap();
/// assert!(failure.is::<ecs::Failure>());
/// assert!(failure.source().unwrap().is::<ParseIntError>());
/// ```
pub struct RunError {
    failures: Vec<Failure>,
}

impl RunError {
    pub(crate) fn check(failures: Vec<Failure>) -> Result<(), Self> {
        if failures.is_empty() {
            Ok(())
        } else {
            Err(Self { failures })
        }
    }

    /// At least one failure, in plan order and then in row order.
    pub fn failures(&self) -> &[Failure] {
        &self.failures
    }
}

/// The number of failures, and the first few of each system. [`failures`](RunError::failures) has all.
impl fmt::Display for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SYSTEMS: usize = 4;
        const OF_EACH: usize = 3;

        if let [only] = &*self.failures {
            return only.fmt(f);
        }
        let count = |failures: &[Failure]| failures.iter().map(Failure::count).sum::<usize>();
        let mut hidden = count(&self.failures);
        write!(f, "{hidden} failures:")?;
        for group in self
            .failures
            .chunk_by(|a, b| a.culprit == b.culprit)
            .take(SYSTEMS)
        {
            let (shown, rest) = group.split_at(group.len().min(OF_EACH));
            shown.iter().try_for_each(|it| write!(f, "\n  {it}"))?;
            if let Some(first) = rest.first() {
                write!(f, "\n  and {} more of `{}`", count(rest), first.system())?;
            }
            hidden -= count(group);
        }
        match hidden {
            0 => Ok(()),
            _ => write!(f, "\n  and {hidden} of other systems"),
        }
    }
}

impl fmt::Debug for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for RunError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.failures.first()?)
    }
}

/// An `Err` that a system returned, a command of its that was refused, or events that it lost.
///
/// `Display` and `Debug` cut a long message short. [`error`](Self::error) has all of it.
pub struct Failure {
    culprit: Culprit,
    cause: SystemError,
}

#[derive(PartialEq)]
enum Culprit {
    System(Box<str>),
    Host,
    /// The closure of a `try_queue`, while it is not known whose that is.
    Command,
}

/// An error of a system, before the system's name is added to make a [`Failure`].
#[derive(Debug)]
pub struct SystemError {
    pub(crate) entity: Option<Entity>,
    /// The entity's `Name`.
    pub(crate) name: Option<Arc<str>>,
    pub(crate) error: BoxError,
}

impl SystemError {
    fn new(error: BoxError) -> Self {
        Self {
            entity: None,
            name: None,
            error,
        }
    }
}

impl From<Error> for SystemError {
    fn from(mut error: Error) -> Self {
        if let Error::Run(RunError { failures }) = &mut error
            && let Some(carried) = failures.pop_if(|it| it.culprit == Culprit::Command)
        {
            return carried.cause;
        }
        Self::new(Box::new(error))
    }
}

impl Failure {
    pub(crate) fn new(system: impl Into<Box<str>>, cause: impl Into<SystemError>) -> Self {
        Self {
            culprit: Culprit::System(system.into()),
            cause: cause.into(),
        }
    }

    pub(crate) fn of_host(error: Error) -> Self {
        Self {
            culprit: Culprit::Host,
            cause: error.into(),
        }
    }

    /// How many failures this stands for: more than one only for `Error::MoreFailures`.
    fn count(&self) -> usize {
        match self.error().downcast_ref() {
            Some(Error::MoreFailures { count }) => *count,
            _ => 1,
        }
    }

    /// The system's name. It is the solver's for a failure of the run as a whole, and `"host"` for one
    /// that the host caused before the run.
    pub fn system(&self) -> &str {
        match &self.culprit {
            Culprit::System(name) => name,
            Culprit::Host => "host",
            Culprit::Command => "try_queue",
        }
    }

    /// The entity that a per-entity system was visiting.
    pub fn entity(&self) -> Option<Entity> {
        self.cause.entity
    }

    /// The [`Name`](crate::Name) that this entity had then.
    pub fn entity_name(&self) -> Option<&str> {
        self.cause.name.as_deref()
    }

    /// What went wrong. It can be downcast to the system's error type, or to [`Error`].
    pub fn error(&self) -> &(dyn std::error::Error + Send + Sync + 'static) {
        &*self.cause.error
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_BYTES: usize = 1000;

        match self.culprit {
            Culprit::Host => f.write_str("the host failed, before this run")?,
            _ => write!(f, "`{}` failed", self.system())?,
        }
        match (self.entity(), self.entity_name()) {
            (Some(entity), Some(name)) => {
                let name = &name[..name.floor_char_boundary(MAX_BYTES)];
                write!(f, " on {name:?}, {entity:?}: ")?;
            }
            (Some(entity), None) => write!(f, " on {entity:?}: ")?,
            (None, _) => f.write_str(": ")?,
        }
        let message = self.error().to_string();
        let (shown, rest) = message.split_at(message.floor_char_boundary(MAX_BYTES));
        f.write_str(shown)?;
        match rest.len() {
            0 => Ok(()),
            bytes => write!(f, ".. ({bytes} more bytes)"),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.error())
    }
}
