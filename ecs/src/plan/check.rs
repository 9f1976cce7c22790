//! The rules that one system must keep, wherever it is scheduled.

use super::buffer::{Buffer, KeyMap, each, found};
use super::composite::{has_wrong, held_at_once, nth_index};
use super::conflict::{AccessEntry, AccessSet, AccessSource, FilterConstraint, Place, room_for};
use super::explain::{describe, explain, name_of, remedy};
use super::form::{Holder, misplaced, unfit_for_index};
use super::message::Word::{self, Method, Name, Number, Text};
use super::message::{Code, Message};
use super::quick_check::is_plain;
use super::tree::Node;
use super::unmatchable::unmatchable;
use crate::meta::data::{Data, DataKind, Role};
use crate::meta::system::{Access, Call, Function, Shape, SystemDesc, SystemKind};
use crate::meta::term::{Mode, Term};

/// The most terms and filters that one function is certain to be allowed.
const MAX_TERMS: usize = 1000;
/// The most accesses, and the most constraints, of one function. Its queries and `Or`s take some too.
const MAX_ACCESSES: usize = MAX_TERMS + 200;

/// A mistake in a system.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// The position of the function in `SystemDesc::functions`.
    pub function: usize,
    /// The position of the parameter at fault, or of the later of two.
    pub param: Option<usize>,
    /// What is wrong, and the fix.
    pub message: Message,
}

/// The first mistake in a system, if it has any.
pub const fn check_system(system: &SystemDesc) -> Option<Finding> {
    let mut index = 0;
    each!(for function in system.functions {
        if !matches!(system.kind, SystemKind::Job | SystemKind::Action) || !is_plain(function) {
            found!(check_function(system, index));
        }
        index += 1;
    });
    None
}

/// The full check of one function.
pub(super) const fn check_function(system: &SystemDesc, index: usize) -> Option<Finding> {
    let function = &system.functions[index];
    if has_wrong(function.params) {
        return None;
    }
    let subject = Method(system.ty, function.method);
    if let SystemKind::Index = system.kind
        && let Some((param, message)) = unfit_for_index(function, subject)
    {
        return Some(Finding {
            function: index,
            param,
            message,
        });
    }
    Check {
        subject,
        kind: system.kind,
        generic: system.generic,
        function,
        index,
    }
    .run(Holder::Function)
}

/// The first mistake that every system with the struct `name` would have.
pub(super) const fn check_fields(
    name: &str,
    fields: &'static [Access],
    names: &'static [&'static str],
) -> Option<Finding> {
    Check {
        subject: Text(name),
        kind: SystemKind::Action,
        generic: false,
        function: &function_of(fields, names),
        index: 0,
    }
    .run(Holder::Struct)
}

/// Parameters that belong to no system, as a function.
const fn function_of(params: &'static [Access], names: &'static [&'static str]) -> Function {
    Function {
        method: "",
        call: Call::Body,
        shape: Shape::Either,
        names,
        params,
        filter: &Term::All(&[]),
        fallible: false,
        runtime: &(),
    }
}

/// Where a system's first mistake is: the positions of its function and of its parameter, if any. Every
/// `#[system]` makes one, so it holds no message.
#[derive(Clone, Copy, Debug)]
pub struct SystemCheck(Option<(&'static SystemDesc, usize, Option<usize>)>);

impl SystemCheck {
    /// Checks the system that `node` describes.
    pub const fn of(node: Node) -> Self {
        if let Node::System(system) = node
            && let Some(finding) = check_system(system)
        {
            return Self(Some((system, finding.function, finding.param)));
        }
        Self(None)
    }

    /// Panics at the caller's line, if the mistake is at this parameter of this function.
    #[track_caller]
    pub const fn param(self, function: usize, param: usize) {
        if let Some((system, guilty, Some(position))) = self.0
            && guilty == function
            && position == param
        {
            assert_system(system);
        }
    }

    /// Panics at the caller's line, if the mistake is anywhere in this function.
    #[track_caller]
    pub const fn function(self, function: usize) {
        if let Some((system, guilty, _)) = self.0
            && guilty == function
        {
            assert_system(system);
        }
    }
}

/// Panics if `system` has a mistake.
#[track_caller]
pub const fn assert_system(system: &SystemDesc) {
    if let Some(finding) = check_system(system) {
        finding.message.raise();
    }
}

/// Panics if a query or a `Pairs` that the host asks for aliases, or misuses a term.
#[track_caller]
pub const fn assert_access(access: &'static Access) {
    let function = &function_of(core::slice::from_ref(access), &[]);
    let subject = Text(if let Access::Pairs { .. } = access {
        "pairs"
    } else {
        "query"
    });
    let check = Check {
        subject,
        kind: SystemKind::Action,
        generic: true,
        function,
        index: 0,
    };
    if let Some(finding) = check.run(Holder::Function) {
        finding.message.raise();
    }
}

/// Panics if `data` may not be borrowed mutably.
#[track_caller]
pub const fn assert_writable(data: &Data) {
    if data.is_read_only() {
        read_only(Text("get_mut"), data).raise();
    }
}

/// Panics unless the state of a system is thread-safe, which it must be for `reason`.
#[track_caller]
pub const fn assert_thread_safe(is_thread_safe: bool, reason: &str) {
    if !is_thread_safe {
        let template = "{0}, so the state must be `Send + Sync`.\nPut this action in a solver.";
        Message::new(Code::Input, template, &[Text(reason)]).raise();
    }
}

/// Panics if `data` is a state, which the method `call` would change.
#[track_caller]
pub const fn assert_not_state(data: &Data, call: &str) {
    if data.state().is_some() {
        let template =
            "`{0}` cannot take `{1}`, since only `set_state` changes a state.\nCall `set_state`.";
        Message::new(Code::ReadOnly, template, &[Text(call), Name(data.ty)]).raise();
    }
}

const fn read_only(subject: Word<'_>, data: &Data) -> Message {
    let template = if matches!(data.component(), Some(it) if matches!(it.role, Role::Managed)) {
        "`{0}` borrows `{1}` mutably, but only the world writes it.\n\
         Borrow it as `&{1}`, and change it through `World` or `Commands`, as with `set_parent`."
    } else {
        "`{0}` borrows `{1}` mutably, but it is `read_only`.\n\
         Borrow it as `&{1}`. To change it, insert a new value."
    };
    Message::new(Code::ReadOnly, template, &[subject, Name(data.ty)])
}

/// One function under examination.
struct Check<'a> {
    subject: Word<'a>,
    kind: SystemKind,
    generic: bool,
    function: &'a Function,
    index: usize,
}

impl Check<'_> {
    const fn run(&self, holder: Holder) -> Option<Finding> {
        if let Some((param, message)) = misplaced(self.function, self.subject, holder) {
            return self.at(param, message);
        }
        let mut count = 0;
        while let Ok(index) = nth_index(self.function.params, count) {
            // Only a generic index can have a mistake that it has not reported itself.
            if index.generic
                && let Some(finding) = check_system(index)
            {
                return self.at(None, finding.message);
            }
            count += 1;
        }
        // Filling an array costs time in every system's check, so few get the large one.
        match room_for(self.function) {
            ..=30 => self.check_accesses::<64>(),
            31..=MAX_ACCESSES => self.check_accesses::<{ 2 * MAX_ACCESSES + 4 }>(),
            _ => {
                let template = "`{0}` has more than {1} terms and filters.\nSplit it in two.";
                let words = [self.subject, Number(MAX_TERMS as i128)];
                self.at(None, Message::new(Code::TooLarge, template, &words))
            }
        }
    }

    const fn at(&self, param: Option<usize>, message: Message) -> Option<Finding> {
        Some(Finding {
            function: self.index,
            param,
            message,
        })
    }

    const fn name(&self, access: &AccessEntry) -> Word<'static> {
        name_of(self.function, access.param, access.node)
    }

    const fn check_accesses<const ROOM: usize>(&self) -> Option<Finding> {
        let (mut accesses, mut constraints) =
            ([AccessEntry::BLANK; ROOM], [FilterConstraint::End; ROOM]);
        let mut access_set = AccessSet::new(&mut accesses, &mut constraints);
        access_set.add_function(self.function);
        let accesses = access_set.accesses.as_slice();
        // The first access to a type can conflict only with accesses to a contract or the world.
        let (mut keys, mut wide) = ([KeyMap::VACANT; ROOM], [0; ROOM]);
        let (mut keys, mut wide) = (KeyMap::new(&mut keys), Buffer::new(&mut wide));
        each!(for later in (0..accesses.len()) {
            let b = &accesses[later];
            if let Mode::Write = b.mode
                && let Some(message) = self.write(b)
            {
                return self.at(b.param, message);
            }
            let data = b.data();
            if matches!(b.place, Place::World)
                || matches!(data, Some(data) if matches!(data.kind, DataKind::Contract(_)))
            {
                wide.push(later);
            } else if let Some(data) = data
                && keys.index(data.ty.key.0, later) == later
            {
                each!(for earlier in wide.as_slice() {
                    found!(self.pair(&access_set, &accesses[*earlier], b));
                });
                continue;
            }
            each!(for earlier in (0..later) {
                if !matches!((accesses[earlier].mode, b.mode), (Mode::Read, Mode::Read)) {
                    found!(self.pair(&access_set, &accesses[earlier], b));
                }
            });
        });
        if !self.generic
            && let Some((param, message)) = unmatchable(&mut access_set, self.subject)
        {
            return self.at(param, message);
        }
        None
    }

    /// The error if this function may not make the write `access`.
    const fn write(&self, access: &AccessEntry) -> Option<Message> {
        let words = [self.subject, self.name(access), describe(access)];
        let action = matches!(
            self.function.call,
            Call::OnScheduling | Call::OnJobsComplete
        );
        let reduces = matches!(access.source, AccessSource::Reduce);
        let template = match (self.kind, access.data()) {
            _ if matches!(access.place, Place::Own) => return None,
            (SystemKind::Index, _) => {
                "The index `{0}` can write through `{1}`, but an index only reads.\n\
                 Take `&{2}`, and leave the change to a system."
            }
            (SystemKind::Test | SystemKind::Count, _) if reduces => {
                "The condition `{0}` adds to `{2}` through `{1}`, but a condition only reads.\n\
                 Let a system take the `Reduce<{2}>`, and read its result here with `Res<{2}>`."
            }
            (SystemKind::Test | SystemKind::Count, _) => {
                "The condition `{0}` can write through `{1}`, but a condition only reads.\n\
                 Take it read-only, and leave the change to a system."
            }
            (_, Some(data))
                if matches!(access.place, Place::Global(_)) && data.state().is_some() =>
            {
                "`{0}` writes the state `{2}` through `{1}`, but only `set_state` changes a state.\n\
                 Take `Res<{2}>` to read it, and `Commands` to call `commands.set_state(..)`."
            }
            (_, Some(data)) if data.is_read_only() => return Some(read_only(self.subject, data)),
            (SystemKind::Job, Some(data)) if !action && data.is_configuration() && reduces => {
                "The job `{0}` adds to `{2}` through `{1}`, but `{2}` is a configuration.\n\
                 Declare it with `#[resource]`, or make `{0}` a `#[solver_action]`."
            }
            (SystemKind::Job, Some(data)) if !action && data.is_configuration() => {
                "The job `{0}` writes `{2}`, which is a configuration.\n\
                 Take `Res<{2}>`, or make `{0}` a `#[solver_action]`."
            }
            _ => return None,
        };
        Some(Message::new(Code::ReadOnly, template, &words))
    }

    const fn pair(
        &self,
        access_set: &AccessSet<'_>,
        a: &AccessEntry,
        b: &AccessEntry,
    ) -> Option<Finding> {
        // What a function sends reaches the log only when it has ended, so it may also read that log.
        let is_event =
            matches!(a.place, Place::Global(data) if matches!(data.kind, DataKind::Event));
        let reads_and_sends =
            is_event && matches!(b.place, Place::Global(_)) && a.writes() != b.writes();
        // An index has read its terms before the function starts.
        let is_read_before = matches!((a.place, b.place), (Place::Column(_), Place::Column(_)))
            && matches!(
                (a.source, b.source),
                (AccessSource::Index, _) | (_, AccessSource::Index)
            );
        if reads_and_sends || is_read_before || !a.collides(b) {
            return None;
        }
        let (a, b) = match (a.param, b.param) {
            (Some(first), Some(second)) if first > second => (b, a),
            _ => (a, b),
        };
        let one_param = matches!((a.param, b.param), (Some(x), Some(y)) if x == y);
        let one_query = a.scope.0 == b.scope.0 && a.scope.0 != 0;
        let conflict = if one_query {
            matches!(
                (a.source, b.source),
                (AccessSource::Borrow, AccessSource::Borrow)
            )
        } else if let (true, Some(param)) = (one_param, a.param) {
            held_at_once(&self.function.params[param], a.node, b.node) && access_set.conflict(a, b)
        } else {
            access_set.conflict(a, b)
        };
        if !conflict {
            return None;
        }
        let words = [self.subject, self.name(a), self.name(b)];
        let template = match (self.function.names, one_param && a.node == b.node) {
            ([], _) => "Two terms of this query conflict: ",
            (_, true) => "Two terms of `{1}` in `{0}` conflict: ",
            (_, false) => "`{1}` and `{2}` of `{0}` conflict: ",
        };
        let mut message = Message::new(Code::Aliasing, template, &words);
        let (reason, words) = explain(a, b);
        message.append(reason, &words);
        message.append(".\n", &[]);
        let written = describe(if a.writes() { a } else { b });
        message.append(remedy(a, b, one_query), &[written]);
        self.at(b.param, message)
    }
}
