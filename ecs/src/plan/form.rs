//! Finds parameters that do not suit their place: the form of the function, a struct or a `ParamSet`.

use super::buffer::{each, found};
use super::composite::{count_nodes, first_inbox};
use super::explain::name_of;
use super::message::Word::{self, Name, Text};
use super::message::{Code, Message};
use crate::meta::data::{Data, DataKind};
use crate::meta::system::{Access, Function, Shape};
use crate::meta::term::{Mode, Term};

/// What an access stands in directly.
#[derive(Clone, Copy)]
pub(super) enum Holder {
    Function,
    Struct,
    Set,
}

/// Where an access stands.
#[derive(Clone, Copy)]
struct Position {
    param: usize,
    node: u32,
    holder: Holder,
    /// A `ParamSet` is around it, at any depth.
    in_set: bool,
}

/// The position of the parameter at fault, and the message.
type Mistake = (Option<usize>, Message);

/// The first parameter of `function` that does not suit its place. They stand in `holder`.
pub(super) const fn misplaced(
    function: &Function,
    subject: Word<'_>,
    holder: Holder,
) -> Option<Mistake> {
    let params = function.params;
    let mut form = Form {
        subject,
        function,
        row: None,
        inbox: None,
    };
    let mut rows = SpecialTerms::EMPTY;
    each!(for param in (0..params.len()) {
        if let (Access::Row(term), Holder::Function) = (params[param], holder) {
            if form.row.is_none() {
                form.row = Some(param);
            }
            rows.add(term, false);
            if let Some(message) = form.contracts(&rows) {
                return Some((Some(param), message));
            }
        } else if let (None, Some(node)) = (form.inbox, first_inbox(&params[param])) {
            form.inbox = Some((param, node));
        }
    });
    found!(form.shape());
    each!(for param in (0..params.len()) {
        let at = Position {
            param,
            node: 1,
            holder,
            in_set: false,
        };
        if !matches!((params[param], holder), (Access::Row(_), Holder::Function))
            && let Some(message) = form.parameter(&params[param], at)
        {
            return Some((Some(param), message));
        }
    });
    None
}

/// What keeps a function from giving one result for each entity, as that of an index must.
pub(super) const fn unfit_for_index(function: &Function, subject: Word<'_>) -> Option<Mistake> {
    if function.params.is_empty() {
        let template = "The index `{0}` takes no component, so it has nothing to tell entities apart \
                        by.\nGive it a parameter, such as `&T` or `Entity`.";
        return Some((None, Message::new(Code::Misuse, template, &[subject])));
    }
    each!(for param in (0..function.params.len()) {
        if let Access::Row(term) = function.params[param]
            && let [Some(contract), _] = SpecialTerms::of(term).bare
        {
            let template = "The index `{0}` takes a bare `{1}`, but an entity may have several \
                            implementers.\nWrite `Each<&{1}>`.";
            let message = Message::new(Code::Misuse, template, &[subject, Name(contract.ty)]);
            return Some((Some(param), message));
        }
    });
    None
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
struct Form<'a> {
    subject: Word<'a>,
    function: &'a Function,
    /// The first parameter that is a query term.
    row: Option<usize>,
    /// The parameter and the node of the first `Inbox`.
    inbox: Option<(usize, u32)>,
}

impl Form<'_> {
    const fn inbox_name(&self) -> Word<'static> {
        match self.inbox {
            Some((param, node)) => name_of(self.function, Some(param), node),
            None => Text(""),
        }
    }

    /// The error if the function is per-entity and may not be, or the other way round.
    const fn shape(&self) -> Option<Mistake> {
        let (param, node) = match (self.row, self.inbox) {
            (None, Some((param, node))) => (Some(param), node),
            (row, _) => (row, 0),
        };
        let template = match (self.function.shape, param, self.function.filter) {
            (Shape::Whole, Some(_), _) if self.row.is_none() => {
                "`{0}` is called once, but `{1}` is an `Inbox`, which belongs to one entity.\n\
                 Take an `EventReader` instead, or take the inbox in `for_each` or in a plain \
                 `#[system]` function."
            }
            (Shape::Whole, Some(_), _) => {
                "`{0}` is called once, but `{1}` is a query term, which belongs to one entity.\n\
                 Take a `Query` or a `Single` instead."
            }
            (Shape::PerEntity, None, _) => {
                "`{0}` is called for each entity, but none of its parameters is a query term.\n\
                 Add one, such as `Entity` or `&T`, or name the method `update`."
            }
            (_, Some(_), _) | (_, None, Term::All([])) => return None,
            (_, None, _) => {
                "`{0}` has filter options, but no parameter is a query term for them to filter.\n\
                 Add one, such as `Entity`, or move the filters into the type: `Query<D, With<T>>`."
            }
        };
        let words = [self.subject, name_of(self.function, param, node)];
        Some((param, Message::new(Code::Misuse, template, &words)))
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

    const fn parameter(&self, access: &Access, at: Position) -> Option<Message> {
        use Access::*;
        let (code, template, data) = match *access {
            Event(_, Mode::Read) | PairReader(_) | Membership(_) if self.inbox.is_some() => {
                let template = "`{0}` takes the inbox `{2}`, so it runs for each entity, and the \
                                first would drain the reader `{1}`.\nRead in another system, or in \
                                the `pre` method of a stateful system.";
                (Code::PerEntity, template, self.inbox_name())
            }
            Event(_, Mode::Read) | PairReader(_) | Membership(_) if self.row.is_some() => {
                let template = "`{0}` is called for each entity, so the first would drain the \
                                reader `{1}`.\nTake a `Query` in place of the query terms, or read \
                                in the `pre` method of a stateful system.{2}";
                let advice = if let Event(..) = access {
                    "\nTo give each entity the events that are meant for it, take an `Inbox`."
                } else {
                    ""
                };
                (Code::PerEntity, template, Text(advice))
            }
            Inbox(_) if at.in_set => {
                let template = "`{1}` of `{0}` has an `Inbox` inside a `ParamSet`, where it cannot \
                                decide which entities are visited.\nTake it outside the set.";
                (Code::Misuse, template, Text(""))
            }
            // The entity's letters are those of one log, so a second inbox would mistake their type.
            Inbox(_) => {
                if matches!(self.inbox, Some(first) if first.0 == at.param && first.1 == at.node) {
                    return None;
                }
                let template = "`{0}` takes two inboxes, `{2}` and `{1}`, but only one can decide \
                                which entities are visited.\nTake each in a system of its own, or \
                                make the two events variants of one enum.";
                (Code::PerEntity, template, self.inbox_name())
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
            Recheck(data) if data.is_relation() => {
                let template = "`{2}` is a relation, so there is nothing to recheck: its links \
                                change only through `link`, `unlink` and despawning.\nRemove `{0}`.";
                (Code::Misuse, template, Name(data.ty))
            }
            HiddenInput if matches!(at.holder, Holder::Struct) => {
                let template = "`{1}` of `{0}` is an input, which cannot be a field of a \
                                parameter.\nLet the system take the `In<T>` or `InMut<T>` itself.";
                (Code::Input, template, Text(""))
            }
            // Nothing has checked the type of an input or a state that stands in another parameter.
            Input(_) | State(_) if !matches!(at.holder, Holder::Function) => {
                return self.parameter(&HiddenInput, at);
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
            Row(_) if matches!(at.holder, Holder::Struct) => {
                let template = "`{1}` of `{0}` is a query term, which cannot be a field of a \
                                parameter.\nWrap it in a `Query`, or let the system take it itself. \
                                A struct of terms derives `QueryData`.";
                (Code::Misuse, template, Text(""))
            }
            Row(_) => {
                let template = "`{1}` of `{0}` has a query term in a `ParamSet`.\n\
                                Wrap the term in a `Query`.";
                (Code::Misuse, template, Text(""))
            }
            OneOf(members) | All(members, _) => {
                let is_set = matches!(access, OneOf(_));
                let mut next = Position {
                    node: at.node + 1,
                    holder: if is_set { Holder::Set } else { Holder::Struct },
                    in_set: at.in_set || is_set,
                    ..at
                };
                each!(for member in members {
                    found!(self.parameter(member, next));
                    next.node += count_nodes(member);
                });
                return None;
            }
            Resource(..) | OptionalResource(..) | Event(..) | PairReader(_) | Recheck(_)
            | Input(_) | State(_) | Commands | World(_) | Wrong | Reduce(_) | Own(_) | Index(_) => {
                return None;
            }
        };
        let name = name_of(self.function, Some(at.param), at.node);
        Some(Message::new(code, template, &[self.subject, name, data]))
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
        let template = if declared.relation {
            "`{0}` takes a bare `{1}` on the {2} side of the relation `{3}`, which links entities \
             and not their components.\nWrite `Each<&{1}>`."
        } else {
            "`{0}` takes a bare `{1}` on the {2} side of `{3}`, whose members are not under that \
             contract.\nWrite `Each<&{1}>`, or swap the sides."
        };
        let side = Text(["first", "second"][side]);
        let words = [self.subject, Name(contract.ty), side, Name(tuple.ty)];
        Some(Message::new(Code::Misuse, template, &words))
    }
}
