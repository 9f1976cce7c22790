//! What the planner knows about a system and its parameters.

use core::any::Any;

use super::data::Data;
use super::key::{Form, Type};
use super::term::{Mode, Selection, Term};
use super::type_info::TypeInfo;

/// A parameter that reaches only what its own function keeps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Own {
    /// `Local`.
    Local,
    /// `Scratch`.
    Scratch,
    /// `Random`.
    Random,
}

/// What a system parameter touches.
#[derive(Clone, Copy, Debug)]
pub enum Access {
    /// A query term as a parameter. All of a function's `Row`s and its filter options form one query.
    Row(&'static Term),
    /// `Query` or `Single`.
    Query(Selection),
    /// `Pairs<T, A, B>`: a borrow of a tuple or of a contract of tuples, and the terms of each side.
    Pairs {
        /// The tuple, or the contract of tuples.
        tuple: &'static Data,
        /// How the tuple's state is borrowed.
        mode: Mode,
        /// The terms of each side. A bare contract here yields the member.
        sides: [&'static Term; 2],
    },
    /// The job `recheck::<T>`: reads the tuple's members, and writes the tuple.
    Recheck(&'static Data),
    /// `Began<T>` or `Ended<T>`: a reader, which reads the tuple.
    PairReader(&'static Data),
    /// `Lookup` or `Near`, with the system that brings the index up to date. Against other systems it is
    /// a query of that one's terms and filter. It borrows none of their values.
    Index(&'static SystemDesc),
    /// `Res` or `ResMut`.
    Resource(&'static Data, Mode),
    /// `Option<Res>` or `Option<ResMut>`.
    OptionalResource(&'static Data, Mode),
    /// `Reduce`, which writes the resource when its function ends.
    Reduce(&'static Data),
    /// `EventReader` (a reader), or `EventWriter`, which writes the log when its function ends.
    Event(&'static Data, Mode),
    /// `Inbox`: a reader, which makes its function per-entity.
    Inbox(&'static Data),
    /// `Local`, `Scratch` or `Random`.
    Own(Own),
    /// `Entered<F>`, `Left<F>`, or `Removed<T>` with `With<T>`: a reader, which sees only structure.
    Membership(&'static Term),
    /// `In` or `InMut`.
    Input(Mode),
    /// `In` or `InMut` under another name, or nested, where `#[system]` cannot see its type. An error.
    HiddenInput,
    /// A type that is no parameter. The compiler has reported it, so nothing else is checked.
    Wrong,
    /// The `self` of a stateful system.
    State(Mode),
    /// `Commands`.
    Commands,
    /// `&World` or `&mut World`.
    World(Mode),
    /// `ParamSet`: one member at a time, so the members may conflict with each other.
    OneOf(&'static [Access]),
    /// The fields of a `SystemParam` struct, and their names. All are held at once, so they may not
    /// conflict with each other. As in `OneOf`, no member may be a `Row`, an `Input` or a `State`.
    All(&'static [Access], &'static [&'static str]),
}

impl Access {
    /// Calls `visit` with each access in this one that holds no others.
    pub(crate) fn for_each_leaf(&self, visit: &mut dyn FnMut(&Self)) {
        if let Self::OneOf(members) | Self::All(members, _) = self {
            members.iter().for_each(|it| it.for_each_leaf(visit));
        } else {
            visit(self);
        }
    }

    /// Whether the parameter is or holds a `&mut World`.
    pub(crate) const fn writes_world(&self) -> bool {
        let (Self::OneOf(mut members) | Self::All(mut members, _)) = *self else {
            return matches!(self, Self::World(Mode::Write));
        };
        while let [first, rest @ ..] = members
            && !first.writes_world()
        {
            members = rest;
        }
        !members.is_empty()
    }
}

/// Whether a function with these parameters is called for each entity.
pub(crate) const fn is_per_entity(mut params: &[Access]) -> bool {
    let all = params;
    while let [first, rest @ ..] = params {
        if let Access::Row(_) = first {
            return true;
        }
        params = rest;
    }
    has_inbox(all)
}

/// Whether one of these parameters, or of their fields, is an `Inbox`.
pub(crate) const fn has_inbox(mut params: &[Access]) -> bool {
    while let [first, rest @ ..] = params {
        if let Access::Inbox(_) = first {
            return true;
        } else if let Access::All(fields, _) = first
            && has_inbox(fields)
        {
            return true;
        }
        params = rest;
    }
    false
}

/// The first of these parameters of which threads cannot each have an item. A field is given as `a.b`.
fn find_unshared(params: &[Access], names: &[&str]) -> Option<String> {
    let only_reads = |term: &Term| {
        let mut writes = false;
        term.for_each_leaf(&mut |it| {
            writes |= matches!(
                it,
                Term::Borrow(_, Mode::Write) | Term::Each(_, Mode::Write)
            );
        });
        !writes
    };
    params.iter().enumerate().find_map(|(position, access)| {
        use Access::*;
        let name = names.get(position).copied().unwrap_or("_");
        let is_shared = match *access {
            All(fields, names) => {
                return find_unshared(fields, names).map(|it| format!("{name}.{it}"));
            }
            Row(_) | Commands | Reduce(_) | Inbox(_) | Index(_) => true,
            Own(own) => own != self::Own::Local,
            Event(_, mode) => mode == Mode::Write,
            Query(selection) => only_reads(selection.terms),
            Pairs { mode, sides, .. } => mode == Mode::Read && sides.into_iter().all(only_reads),
            Resource(_, mode) | OptionalResource(_, mode) => mode == Mode::Read,
            Input(mode) | State(mode) | World(mode) => mode == Mode::Read,
            Recheck(_) | PairReader(_) | Membership(_) | OneOf(_) | HiddenInput | Wrong => false,
        };
        (!is_shared).then(|| name.to_owned())
    })
}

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
    /// `#[index]` or `#[spatial_index]`. The planner places it, and a run brings the index up to date.
    Index,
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

/// Adds a description of each `Local` in one parameter, with one of its optional traits.
pub type ListLocals = fn(&mut Vec<&'static TypeInfo>);

/// The argument of `after` or `before`.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// A system or a schedule.
    pub ty: &'static Type,
    /// Written with `?`: it need not be scheduled.
    pub optional: bool,
}

/// A job, an action, a condition or an index.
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
    /// The option `transient`.
    pub transient: bool,
    /// For each parameter that may hold a `Local`, one for `Clone` and one for serde.
    pub locals: &'static [ListLocals],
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
        transient: false,
        locals: &[],
        order: None,
        after: &[],
        before: &[],
        state: None,
    };
}
