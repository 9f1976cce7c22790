//! The rules that one system must keep, wherever it is scheduled.

use super::buffer::{Buffer, KeyMap, each, found};
use super::conflict::{
    AccessEntry, AccessSet, AccessSource, FilterConstraint, Place, held_at_once, room_for,
};
use super::explain::{describe, explain, remedy};
use super::message::Word::{self, Method, Name, Number, Text};
use super::message::{Code, Message};
use super::quick_check::is_plain;
use super::tree::Node;
use super::unmatchable::unmatchable;
use crate::meta::access::{Access, Mode, Term};
use crate::meta::data::{Data, DataKind, Role};
use crate::meta::system::{Call, Function, Shape, SystemDesc, SystemKind};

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
        if matches!(system.kind, SystemKind::Test | SystemKind::Count) || !is_plain(function) {
            found!(check_function(system, index));
        }
        index += 1;
    });
    None
}

/// The full check of one function.
pub(super) const fn check_function(system: &SystemDesc, index: usize) -> Option<Finding> {
    let function = &system.functions[index];
    each!(for param in function.params {
        if matches!(param, Access::Wrong) {
            return None;
        }
    });
    let subject = Method(system.ty, function.method);
    Check {
        subject,
        kind: system.kind,
        generic: system.generic,
        function,
        index,
    }
    .run()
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
    let function = &Function {
        method: "",
        call: Call::Body,
        shape: Shape::Either,
        names: &[],
        params: core::slice::from_ref(access),
        filter: &Term::All(&[]),
        fallible: false,
        runtime: &(),
    };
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
    if let Some(finding) = check.run() {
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

/// The terms of one query that only some queries may have.
struct SpecialTerms {
    bare: [Option<&'static Data>; 2],
    optional_bare: Option<&'static Data>,
    change: Option<&'static Data>,
}

impl SpecialTerms {
    const EMPTY: Self = Self {
        bare: [None; 2],
        optional_bare: None,
        change: None,
    };

    const fn of(term: &Term) -> Self {
        let mut special = Self::EMPTY;
        special.add(term, false);
        special
    }

    const fn add(&mut self, term: &Term, optional: bool) {
        match *term {
            Term::Borrow(data, _) if matches!(data.kind, DataKind::Contract(_)) => {
                if optional {
                    self.optional_bare = Some(data);
                } else {
                    self.bare[self.bare[0].is_some() as usize] = Some(data);
                }
            }
            Term::Changed(data, _) => self.change = Some(data),
            Term::Optional(inner) => self.add(inner, true),
            Term::All(terms) | Term::Any(terms) => each!(for inner in terms {
                self.add(inner, optional);
            }),
            _ => {}
        }
    }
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
    const fn run(&self) -> Option<Finding> {
        found!(self.form());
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

    const fn name(&self, param: Option<usize>) -> Word<'static> {
        match param {
            Some(param) if param < self.function.names.len() => Text(self.function.names[param]),
            _ => Text("changed(..)"),
        }
    }

    /// The first parameter that does not suit the form of the function.
    const fn form(&self) -> Option<Finding> {
        let params = self.function.params;
        let mut first_row = None;
        let mut rows = SpecialTerms::EMPTY;
        each!(for param in (0..params.len()) {
            let Access::Row(term) = params[param] else {
                continue;
            };
            if first_row.is_none() {
                first_row = Some(param);
            }
            rows.add(term, false);
            if let Some(message) = self.contracts(&rows) {
                return self.at(Some(param), message);
            }
        });
        let words = [self.subject, self.name(first_row)];
        let template = match (self.function.shape, first_row, self.function.filter) {
            (Shape::Whole, Some(_), _) => {
                "`{0}` is called once, but `{1}` is a query term, which belongs to one entity.\n\
                 Take a `Query` or a `Single` instead."
            }
            (Shape::PerEntity, None, _) => {
                "`{0}` is called for each entity, but none of its parameters is a query term.\n\
                 Add one, such as `Entity` or `&T`, or name the method `update`."
            }
            (_, Some(_), _) | (_, None, Term::All([])) => "",
            (_, None, _) => {
                "`{0}` has filter options, but no parameter is a query term for them to filter.\n\
                 Add one, such as `Entity`, or move the filters into the type: `Query<D, With<T>>`."
            }
        };
        if !template.is_empty() {
            return self.at(first_row, Message::new(Code::Misuse, template, &words));
        }
        each!(for param in (0..params.len()) {
            if !matches!(params[param], Access::Row(_))
                && let Some(message) = self.parameter(&params[param], param, first_row.is_some())
            {
                return self.at(Some(param), message);
            }
        });
        None
    }

    /// The error if a query has two bare contracts, or one in an `Option`.
    const fn contracts(&self, special: &SpecialTerms) -> Option<Message> {
        if let Some(contract) = special.optional_bare {
            let template = "`{0}` takes `{1}` in an `Option`, but an entity may have several \
                            implementers.\nWrite `Option<Each<&{1}>>`.";
            let words = [self.subject, Name(contract.ty)];
            return Some(Message::new(Code::Misuse, template, &words));
        }
        let [Some(first), Some(second)] = special.bare else {
            return None;
        };
        let template = "`{0}` takes two bare contracts, `{1}` and `{2}`, but can be called for \
                        each implementer of only one.\nWrite `Each<&{2}>` for the other.";
        let words = [self.subject, Name(first.ty), Name(second.ty)];
        Some(Message::new(Code::PerEntity, template, &words))
    }

    const fn parameter(&self, access: &Access, param: usize, per_entity: bool) -> Option<Message> {
        use Access::*;
        let (code, template, data) = match *access {
            Event(_, Mode::Read) | PairReader(_) | Membership(_) if per_entity => {
                let template = "`{0}` is called for each entity, so the first would drain the \
                                reader `{1}`.\nTake a `Query` in place of the query terms, or read \
                                in the `pre` method of a stateful system.";
                (Code::PerEntity, template, Text(""))
            }
            Membership(filter) => {
                let Some(data) = SpecialTerms::of(filter).change else {
                    return None;
                };
                let template = "`{1}` of `{0}` has a change filter on `{2}`, but `Entered` and \
                                `Left` see only what an entity has.\nWrite `With<{2}>`, or use a \
                                `Query` with that filter.";
                (Code::Misuse, template, Name(data.ty))
            }
            Query(query) => {
                let special = SpecialTerms::of(query.terms);
                let ((Some(data), _) | (_, Some(data))) = (special.bare[0], special.optional_bare)
                else {
                    return None;
                };
                let template = "`{0}` asks a query for a bare `{2}`, but an entity may have \
                                several implementers.\nWrite `Each<&{2}>` or `Each<&mut {2}>`.";
                (Code::Misuse, template, Name(data.ty))
            }
            Pairs { tuple, sides, .. } => {
                found!(self.side(tuple, 0, sides[0]));
                return self.side(tuple, 1, sides[1]);
            }
            HiddenInput => {
                let template = "`{1}` of `{0}` is an input whose type is hidden behind an alias \
                                or inside another parameter.\nWrite it out, as `In<T>` or \
                                `InMut<T>`.";
                (Code::Input, template, Text(""))
            }
            Input(_) if self.function.call.is_switch() => {
                let template = "`{0}` takes the input `{1}`, but it runs outside any group.\n\
                                Take the input in `update`, `pre`, `for_each` or `post`.";
                (Code::Input, template, Text(""))
            }
            Row(_) => {
                let template = "`{1}` of `{0}` has a query term in a `ParamSet`.\n\
                                Wrap the term in a `Query`.";
                (Code::Misuse, template, Text(""))
            }
            OneOf(members) | All(members, _) => {
                each!(for member in members {
                    // Nothing has checked the type of an input or a state that stands here.
                    let hidden = matches!(member, Input(_) | State(_));
                    let member = if hidden { &HiddenInput } else { member };
                    found!(self.parameter(member, param, per_entity));
                });
                return None;
            }
            Resource(..) | OptionalResource(..) | Event(..) | PairReader(_) | Recheck(_)
            | Input(_) | State(_) | Commands | World(_) | Wrong | Reduce(_) | Inbox(_) | Own(_) => {
                return None;
            }
        };
        let words = [self.subject, self.name(Some(param)), data];
        Some(Message::new(code, template, &words))
    }

    /// A bare contract on a side of `Pairs` stands for the member, so the member must be under it.
    const fn side(&self, tuple: &Data, side: usize, terms: &Term) -> Option<Message> {
        let special = SpecialTerms::of(terms);
        found!(self.contracts(&special));
        let (Some(contract), DataKind::Tuple(declared)) = (special.bare[0], &tuple.kind) else {
            return None;
        };
        let members = declared.sides[side];
        each!(for member in members {
            if member.implies(contract.ty) {
                return None;
            }
        });
        let template = "`{0}` takes a bare `{1}` on the {2} side of `{3}`, whose members are not \
                        under that contract.\nWrite `Each<&{1}>`, or swap the sides.";
        let side = Text(["first", "second"][side]);
        let words = [self.subject, Name(contract.ty), side, Name(tuple.ty)];
        Some(Message::new(Code::Misuse, template, &words))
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
        let words = [self.subject, self.name(access.param), describe(access)];
        let action = matches!(
            self.function.call,
            Call::OnScheduling | Call::OnJobsComplete
        );
        let template = match (self.kind, access.data()) {
            _ if matches!(access.place, Place::Own) => return None,
            (SystemKind::Test | SystemKind::Count, _) => {
                "The condition `{0}` can write through `{1}`, but a condition only reads.\n\
                 Take it read-only, and leave the change to a system."
            }
            (_, Some(data)) if data.is_read_only() => return Some(read_only(self.subject, data)),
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
        if reads_and_sends || !a.collides(b) {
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
            let at_once = held_at_once(&self.function.params[param], a.node, b.node, &mut 0);
            matches!(at_once, Some(true)) && access_set.conflict(a, b)
        } else {
            access_set.conflict(a, b)
        };
        if !conflict {
            return None;
        }
        let words = [self.subject, self.name(a.param), self.name(b.param)];
        let template = match (self.function.names, one_param) {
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
