//! Systems: their parameters, and how one is set up and called.

pub(crate) mod any_event;
pub(crate) mod context;
pub(crate) mod diagnostics;
pub(crate) mod dyn_function;
pub(crate) mod effects;
pub(crate) mod function;
pub(crate) mod instance;
pub(crate) mod keys;
pub(crate) mod list;
pub(crate) mod locals;
mod mailbox;
pub(crate) mod meta;
pub(crate) mod meter;
pub(crate) mod names;
pub(crate) mod param;
pub(crate) mod resource_changed;
pub(crate) mod run_exclusive;
pub(crate) mod run_system;
pub(crate) mod saved;
pub(crate) mod signature;
#[cfg(feature = "tracing")]
pub(crate) mod spans;

use crate::meta::key::Type;
use crate::meta::system::SystemDesc;
use crate::plan::hidden::{Nesting, Node, StaticRef};

/// What a schedule can list: a system, a condition or another schedule.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a system or a schedule",
    label = "not a system",
    note = "write `#[system]`, `#[solver_action]` or `#[condition]` on it, or declare it with `schedule!`",
    note = "an index needs no entry: the plan updates it before each system that reads it"
)]
pub unsafe trait Entry: 'static {
    /// The entry's type.
    #[doc(hidden)]
    const TYPE: &'static Type;
    /// What the entry adds to a plan.
    #[doc(hidden)]
    const NODE: Node;
    /// Whether the entry's own state is `Send`.
    #[doc(hidden)]
    const SEND: bool = true;
    /// The entries of a schedule.
    #[doc(hidden)]
    const NESTING: Option<StaticRef<Nesting>> = None;
}

/// The type that [`#[system]`](macro@crate::system), [`#[solver_action]`](macro@crate::solver_action) or
/// [`#[condition]`](macro@crate::condition) adds beside a function, or the type of a stateful system.
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a system",
    label = "not a system",
    note = "write `#[system]` or `#[solver_action]` on it; a schedule is not a system, so name one of its systems"
)]
pub unsafe trait System: Entry {
    #[doc(hidden)]
    const DESC: &'static SystemDesc = match Self::NODE {
        Node::System(system) => system,
        _ => panic!("the node of a system describes it"),
    };
    /// Whether the system's state is `Send + Sync`.
    #[doc(hidden)]
    const THREAD_SAFE: bool = true;
}

/// A system that was declared on an `impl` block, and so is its own state.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no state",
    note = "only a system that is declared as `#[system] impl {Self} {{ .. }}` has one"
)]
pub trait Stateful: System + Sized {}
