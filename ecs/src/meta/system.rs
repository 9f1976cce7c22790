//! What the planner knows about a system.

use core::any::{Any, TypeId};

use super::access::{Access, Term, find_unshared};
use super::key::{Form, Type};

/// Which macro declared a system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SystemKind {
    /// `#[system]`.
    Job,
    /// `#[solver_action]`.
    Action,
    /// `#[condition]`, returning `bool`.
    Test,
    /// `#[condition]`, returning `u32`.
    Count,
}

/// When one function of a system is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// At the system's place in the schedule: a plain function, `update`, or `pre`, `for_each` and
    /// `post`, which are listed in that order.
    Body,
    /// `activate`: alone, before a run's first step, so it conflicts with nothing.
    Activate,
    /// `deactivate`: runs alone, as `activate` does.
    Deactivate,
    /// An action in the phase `on_scheduling`.
    OnScheduling,
    /// An action in the phase `on_jobs_complete`.
    OnJobsComplete,
}

impl Call {
    /// Whether it is `activate` or `deactivate`.
    pub(crate) const fn is_switch(self) -> bool {
        matches!(self, Self::Activate | Self::Deactivate)
    }
}

/// Whether a function may take query terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A free function or an action method: its parameters decide.
    Either,
    /// `for_each`: it must.
    PerEntity,
    /// `update`, `pre`, `post`, `activate`, `deactivate` or a condition: it must not.
    Whole,
}

/// One function of a system.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// The method's name, or empty for a free function.
    pub method: &'static str,
    /// When it is called.
    pub call: Call,
    /// Whether it may take query terms.
    pub shape: Shape,
    /// Each parameter's name, as written.
    pub names: &'static [&'static str],
    /// Each parameter's access.
    pub params: &'static [Access],
    /// The filter options, which apply to its `Row`s. `Term::All(&[])` when there are none.
    pub filter: &'static Term,
    /// It returns a `Result`.
    pub fallible: bool,
    /// How to call it. The planner only passes this on.
    pub runtime: &'static (dyn Any + Send + Sync),
}

impl Function {
    /// The first parameter, or field of one, that keeps threads from dividing the function's rows.
    pub(crate) fn unshared_param(&self) -> Option<String> {
        find_unshared(self.params, self.names)
    }
}

/// Clones and swaps erased values of one type.
#[derive(Clone, Copy, Debug)]
pub struct Cloner {
    pub(crate) ty: TypeId,
    pub(crate) clone: fn(&dyn Any) -> Box<dyn Any + Send + Sync>,
    pub(crate) swap: fn(&mut dyn Any, &mut dyn Any),
}

impl Cloner {
    pub(crate) fn of<T: Clone + Send + Sync + 'static>() -> Self {
        const SAME: &str = "a cloner is found by its type";
        Self {
            ty: TypeId::of::<T>(),
            clone: |value| Box::new(value.downcast_ref::<T>().expect(SAME).clone()),
            swap: |a, b| {
                core::mem::swap::<T>(a.downcast_mut().expect(SAME), b.downcast_mut().expect(SAME))
            },
        }
    }
}

/// Adds the cloners of the `Local`s in one parameter.
pub type ListCloners = fn(&mut Vec<Cloner>);

/// The argument of `after` or `before`.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// A system or a schedule.
    pub ty: &'static Type,
    /// Written with `?`: it need not be scheduled.
    pub optional: bool,
}

/// A job, an action or a condition.
#[derive(Clone, Copy, Debug)]
pub struct SystemDesc {
    /// Its identity.
    pub ty: &'static Type,
    /// Which macro declared it.
    pub kind: SystemKind,
    /// It has type or const parameters, so it is checked where it is scheduled.
    pub generic: bool,
    /// Its functions. Empty in the stand-in that a macro leaves after an error, which fits anywhere.
    pub functions: &'static [Function],
    /// The option `name`.
    pub name: Option<&'static str>,
    /// The option `transient`.
    pub transient: bool,
    /// One for each parameter that may hold a `Local`.
    pub cloners: &'static [ListCloners],
    /// The option `order`.
    pub order: Option<i32>,
    /// The option `after`.
    pub after: &'static [Target],
    /// The option `before`.
    pub before: &'static [Target],
    /// How to make the state of a stateful system. The planner only passes this on.
    pub state: Option<&'static (dyn Any + Send + Sync)>,
}

impl SystemDesc {
    /// Does nothing and fits anywhere. It replaces a type that was reported as not being a system,
    /// and `#[system]` takes its defaults from it.
    pub const NOBODY: &'static Self = &Self {
        ty: &Type::new::<()>("", "_", "", Form::Named, &[]),
        kind: SystemKind::Job,
        generic: false,
        functions: &[],
        name: None,
        transient: false,
        cloners: &[],
        order: None,
        after: &[],
        before: &[],
        state: None,
    };
}
