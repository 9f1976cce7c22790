//! Flattens `Access` trees into single reads and writes, and says when two of those conflict.

use super::buffer::{Buffer, each, found};
use crate::meta::data::{ComponentData, Data, DataKind, Role};
use crate::meta::system::{Access, Function, Own, SystemDesc};
use crate::meta::term::{Mode, Term};

/// The pattern of an entity kind, which is cheaper to interpret than a call of `is_kind`.
macro_rules! kind {
    () => {
        Data {
            kind: DataKind::Component(ComponentData {
                role: Role::Kind,
                ..
            }),
            ..
        }
    };
}

/// The data that an access reaches.
#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    /// Which entities exist and what they have. Only `&mut World` writes this during a step.
    Structure(Option<&'static Data>),
    /// A component, or a contract of components.
    Column(&'static Data),
    /// A tuple, or a contract of tuples.
    TupleState(&'static Data),
    /// A resource, or the queue of an event.
    Global(&'static Data),
    /// The contents of an index. Only its upkeep writes them, which the planner orders by itself.
    Index(&'static SystemDesc),
    Input,
    State,
    /// What a function keeps from row to row and shares with no other. Writing it bars fusion.
    Own,
    Commands,
    World,
}

/// What made an access.
#[derive(Clone, Copy, Debug)]
pub(super) enum AccessSource {
    /// Something that hands out a reference.
    Borrow,
    /// A filter, which reads but hands out no reference.
    Filter,
    /// `Option<Res>` or `Option<ResMut>`.
    Optional,
    /// `recheck`.
    Recheck,
    /// `Reduce`.
    Reduce,
    /// `Inbox`.
    Inbox,
    /// A term or a filter of an index, which was read before the function started.
    Index,
}

/// The entities that an access is limited to: the position of the first of its query's constraints.
#[derive(Clone, Copy, Debug)]
pub(super) struct Scope(pub(super) usize);

impl Scope {
    /// The scope of an access that belongs to no query.
    pub(super) const EVERYTHING: Self = Self(0);
}

/// What holds for every entity that a query matches.
#[derive(Clone, Copy, Debug)]
pub(super) enum FilterConstraint {
    /// Ends a scope.
    End,
    Requires(&'static Data),
    Forbids(&'static Data),
    /// One of these holds, which proves nothing about another query.
    Either(&'static [Term]),
}

/// A subset of a scope's constraints. Constraint `n` has bit `n % 64`.
pub(super) type ConstraintMask = u64;

/// One read or write.
#[derive(Clone, Copy, Debug)]
pub(super) struct AccessEntry {
    pub(super) place: Place,
    pub(super) mode: Mode,
    pub(super) source: AccessSource,
    pub(super) scope: Scope,
    /// Whether the access reaches only the entity that a per-entity function is called for.
    pub(super) row: bool,
    /// The parameter that made it, or none for a filter option.
    pub(super) param: Option<usize>,
    /// Which node of that parameter's `Access` made it, counted in pre-order from 1. Zero in a row.
    pub(super) node: u32,
}

impl AccessEntry {
    pub(super) const BLANK: Self = Self {
        place: Place::Structure(None),
        mode: Mode::Read,
        source: AccessSource::Borrow,
        scope: Scope::EVERYTHING,
        row: false,
        param: None,
        node: 0,
    };

    pub(super) const fn data(&self) -> Option<&'static Data> {
        match self.place {
            Place::Column(data) | Place::TupleState(data) | Place::Global(data) => Some(data),
            Place::Structure(data) => data,
            Place::Input | Place::State | Place::Own | Place::Commands | Place::World => None,
            Place::Index(_) => None,
        }
    }

    pub(super) const fn writes(&self) -> bool {
        matches!(self.mode, Mode::Write)
    }

    /// Whether the two conflict, if their scopes share an entity.
    pub(super) const fn collides(&self, other: &Self) -> bool {
        if let (Mode::Read, Mode::Read) = (self.mode, other.mode) {
            return false;
        }
        match (self.place, other.place) {
            (Place::Column(a), Place::Column(b)) | (Place::TupleState(a), Place::TupleState(b)) => {
                a.overlaps(b)
            }
            // One type may be both a resource and an event.
            (Place::Global(a), Place::Global(b)) => {
                a.ty.key.0 == b.ty.key.0
                    && matches!(a.kind, DataKind::Event) == matches!(b.kind, DataKind::Event)
            }
            (Place::Input, Place::Input)
            | (Place::State, Place::State)
            | (Place::Commands, Place::Commands) => true,
            (Place::Input | Place::State | Place::Own, _)
            | (_, Place::Input | Place::State | Place::Own) => false,
            (Place::World, Place::Commands) => self.writes(),
            (Place::Commands, Place::World) => other.writes(),
            (Place::World, _) | (_, Place::World) => true,
            (Place::Column(_) | Place::TupleState(_) | Place::Global(_), _)
            | (Place::Structure(_) | Place::Index(_) | Place::Commands, _) => false,
        }
    }
}

/// The accesses of some functions, and the constraints that limit them.
pub(super) struct AccessSet<'a> {
    pub(super) accesses: Buffer<'a, AccessEntry>,
    pub(super) constraints: Buffer<'a, FilterConstraint>,
    /// What the next access has in common with the others of its query or parameter.
    next: AccessEntry,
    /// Some query forbids something or requires a kind. Otherwise no two are disjoint.
    pub(super) narrow: bool,
}

/// At least as many accesses, and as many constraints, as `function` adds to an `AccessSet`.
pub(super) const fn room_for(function: &Function) -> usize {
    let mut room = if let Term::All([]) = function.filter {
        1
    } else {
        1 + term_room(function.filter)
    };
    each!(for param in function.params {
        room += if let Access::Row(Term::Borrow(..)) = param {
            1
        } else {
            access_room(param)
        };
    });
    room
}

const fn access_room(access: &Access) -> usize {
    use Access::*;
    match *access {
        Row(term) | Membership(term) => 1 + term_room(term),
        Query(query) => 1 + term_room(query.terms) + term_room(query.filter),
        Pairs { tuple, sides, .. } => {
            2 + access_room(&Recheck(tuple)) + term_room(sides[0]) + term_room(sides[1])
        }
        Recheck(data) => match &data.kind {
            DataKind::Tuple(tuple) => 1 + tuple.sides[0].len() + tuple.sides[1].len(),
            _ => 1,
        },
        OneOf(members) | All(members, _) => {
            let mut room = 0;
            each!(for member in members {
                room += access_room(member);
            });
            room
        }
        Index(index) => 1 + room_for(&index.functions[0]),
        Inbox(_) => 2,
        PairReader(_) | Resource(..) | OptionalResource(..) | Reduce(_) | Event(..) | Own(_) => 1,
        Input(_) | HiddenInput | Wrong | State(_) | Commands | World(_) => 1,
    }
}

const fn term_room(term: &Term) -> usize {
    match *term {
        Term::Optional(inner) => term_room(inner),
        Term::All(terms) | Term::Any(terms) => {
            let mut room = matches!(term, Term::Any(_)) as usize;
            each!(for inner in terms {
                room += term_room(inner);
            });
            room
        }
        _ => 1,
    }
}

impl<'a> AccessSet<'a> {
    pub(super) const fn new(
        accesses: &'a mut [AccessEntry],
        constraints: &'a mut [FilterConstraint],
    ) -> Self {
        let mut constraints = Buffer::new(constraints);
        constraints.push(FilterConstraint::End);
        Self {
            accesses: Buffer::new(accesses),
            constraints,
            next: AccessEntry::BLANK,
            narrow: false,
        }
    }

    pub(super) const fn add_function(&mut self, function: &Function) {
        let (params, count) = (function.params, function.params.len());
        self.next = AccessEntry {
            row: true,
            scope: Scope(self.constraints.len),
            ..AccessEntry::BLANK
        };
        if !matches!(function.filter, Term::All([])) {
            self.add_term(function.filter, true);
        }
        let mut first_other = count;
        each!(for param in (0..count) {
            if let Access::Row(term) = params[param] {
                self.next.param = Some(param);
                self.add_terms(term);
            } else if first_other == count {
                first_other = param;
            }
        });
        self.constraints.push(FilterConstraint::End);
        each!(for param in (first_other..count) {
            if !matches!(params[param], Access::Row(_)) {
                self.next = AccessEntry {
                    param: Some(param),
                    ..AccessEntry::BLANK
                };
                self.add_access(&params[param]);
            }
        });
    }

    const fn add_access(&mut self, access: &Access) {
        self.next.node += 1;
        match *access {
            Access::Row(term) | Access::Membership(term) => {
                self.add_query(term, &Term::All(&[]));
            }
            Access::Query(query) => {
                self.add_query(query.terms, query.filter);
            }
            Access::Pairs { tuple, mode, sides } => {
                self.record(Place::TupleState(tuple), mode, AccessSource::Borrow);
                self.add_query(sides[0], &Term::All(&[]));
                self.add_query(sides[1], &Term::All(&[]));
                self.add_members(tuple, AccessSource::Filter);
            }
            Access::Recheck(tuple) => {
                self.record(Place::TupleState(tuple), Mode::Write, AccessSource::Recheck);
                self.add_members(tuple, AccessSource::Recheck);
            }
            Access::Index(index) => self.add_index(index),
            Access::PairReader(tuple) => {
                self.record(Place::TupleState(tuple), Mode::Read, AccessSource::Borrow);
            }
            Access::Resource(data, mode) | Access::Event(data, mode) => {
                self.record(Place::Global(data), mode, AccessSource::Borrow);
            }
            Access::OptionalResource(data, mode) => {
                self.record(Place::Global(data), mode, AccessSource::Optional);
            }
            Access::Reduce(data) => {
                self.record(Place::Global(data), Mode::Write, AccessSource::Reduce)
            }
            Access::Inbox(data) => {
                self.record(Place::Global(data), Mode::Read, AccessSource::Inbox);
                self.record(Place::Own, Mode::Write, AccessSource::Borrow);
            }
            Access::Own(Own::Local) => self.record(Place::Own, Mode::Write, AccessSource::Borrow),
            Access::Own(Own::Scratch | Own::Random) => {}
            Access::Input(mode) => self.record(Place::Input, mode, AccessSource::Borrow),
            Access::Wrong => {}
            Access::HiddenInput => self.record(Place::Input, Mode::Write, AccessSource::Borrow),
            Access::State(mode) => self.record(Place::State, mode, AccessSource::Borrow),
            Access::Commands => self.record(Place::Commands, Mode::Write, AccessSource::Borrow),
            Access::World(mode) => self.record(Place::World, mode, AccessSource::Borrow),
            Access::OneOf(members) | Access::All(members, _) => each!(for member in members {
                self.add_access(member);
            }),
        }
    }

    const fn add_index(&mut self, index: &'static SystemDesc) {
        let (function, first) = (&index.functions[0], self.accesses.len);
        self.record(Place::Index(index), Mode::Read, AccessSource::Index);
        self.next.scope = Scope(self.constraints.len);
        each!(for param in function.params {
            if let Access::Row(term) = param {
                self.add_terms(term);
            }
        });
        self.add_term(function.filter, true);
        self.constraints.push(FilterConstraint::End);
        self.next.scope = Scope::EVERYTHING;
        self.mark_as_index(first);
    }

    /// Notes that an index makes the accesses from `first` on.
    pub(super) const fn mark_as_index(&mut self, first: usize) {
        each!(for access in (first..self.accesses.len) {
            self.accesses.items[access].source = AccessSource::Index;
        });
    }

    /// `recheck` reads a tuple's members. `Pairs` only depends on their being there.
    const fn add_members(&mut self, tuple: &Data, source: AccessSource) {
        let DataKind::Tuple(tuple) = &tuple.kind else {
            return;
        };
        let sides = &tuple.sides;
        each!(for side in sides {
            each!(for member in side {
                let place = match source {
                    AccessSource::Recheck => Place::Column(member),
                    _ => Place::Structure(Some(member)),
                };
                self.record(place, Mode::Read, source);
            });
        });
    }

    pub(super) const fn add_query(&mut self, terms: &Term, filter: &Term) -> Scope {
        let scope = Scope(self.constraints.len);
        self.next.scope = scope;
        self.add_terms(terms);
        self.add_term(filter, true);
        self.constraints.push(FilterConstraint::End);
        self.next.scope = Scope::EVERYTHING;
        scope
    }

    /// Even terms that name no data depend on the world's structure.
    const fn add_terms(&mut self, terms: &Term) {
        let before = self.accesses.len;
        self.add_term(terms, true);
        if self.accesses.len == before {
            self.record(Place::Structure(None), Mode::Read, AccessSource::Filter);
        }
    }

    /// `certain` says that the term holds for every match: it is in no `Option` or `Or`.
    const fn add_term(&mut self, term: &Term, certain: bool) {
        let constraint = match *term {
            Term::Entity | Term::Reactive => return,
            Term::Borrow(data, mode) | Term::Each(data, mode) => {
                self.record(Place::Column(data), mode, AccessSource::Borrow);
                FilterConstraint::Requires(data)
            }
            Term::Changed(data, _) => {
                self.record(Place::Column(data), Mode::Read, AccessSource::Filter);
                FilterConstraint::Requires(data)
            }
            Term::Has(data) | Term::With(data) | Term::Without(data) => {
                let place = Place::Structure(Some(data));
                self.record(place, Mode::Read, AccessSource::Filter);
                match term {
                    Term::With(_) => FilterConstraint::Requires(data),
                    Term::Without(_) => FilterConstraint::Forbids(data),
                    _ => return,
                }
            }
            Term::Optional(inner) => return self.add_term(inner, false),
            Term::All(terms) => {
                each!(for inner in terms {
                    self.add_term(inner, certain);
                });
                return;
            }
            Term::Any(terms) => {
                each!(for inner in terms {
                    self.add_term(inner, false);
                });
                FilterConstraint::Either(terms)
            }
        };
        if certain {
            self.narrow |= matches!(
                constraint,
                FilterConstraint::Forbids(_) | FilterConstraint::Requires(kind!())
            );
            self.constraints.push(constraint);
        }
    }

    const fn record(&mut self, place: Place, mode: Mode, source: AccessSource) {
        self.accesses.push(AccessEntry {
            place,
            mode,
            source,
            ..self.next
        });
    }

    /// Whether two accesses that belong to different queries conflict.
    pub(super) const fn conflict(&self, a: &AccessEntry, b: &AccessEntry) -> bool {
        a.collides(b)
            && self
                .contradiction(a.scope, ConstraintMask::MAX, b.scope)
                .is_none()
    }

    /// A constraint of one scope, and what it rules out that the other requires. Of the constraints
    /// of `a`, only those in `mask` count.
    pub(super) const fn contradiction(
        &self,
        a: Scope,
        mask: ConstraintMask,
        b: Scope,
    ) -> Option<(FilterConstraint, &'static Data)> {
        if !self.narrow {
            return None;
        }
        found!(self.ruled_out(a, mask, b, ConstraintMask::MAX));
        self.ruled_out(b, ConstraintMask::MAX, a, mask)
    }

    /// A constraint of `a`, and what it rules out that `b` requires.
    const fn ruled_out(
        &self,
        a: Scope,
        a_mask: ConstraintMask,
        b: Scope,
        b_mask: ConstraintMask,
    ) -> Option<(FilterConstraint, &'static Data)> {
        let constraints = &*self.constraints.items;
        // Only the constraints from `first` to `end` can rule something out.
        let (mut first, mut end, mut next) = (usize::MAX, 0, a.0);
        loop {
            match constraints[next] {
                FilterConstraint::End => break,
                FilterConstraint::Forbids(_) | FilterConstraint::Requires(kind!()) => {
                    if end == 0 {
                        first = next;
                    }
                    end = next + 1;
                }
                _ => {}
            }
            next += 1;
        }
        if end == 0 {
            return None;
        }
        let mut j = b.0;
        loop {
            match constraints[j] {
                FilterConstraint::End => return None,
                FilterConstraint::Requires(required) if b_mask >> ((j - b.0) % 64) & 1 == 1 => {
                    let has_parents = !matches!(required.parents(), []);
                    each!(for i in (first..end) {
                        let clash = match (constraints[i], required) {
                            (FilterConstraint::Requires(x @ kind!()), y @ kind!()) => {
                                !x.ty.is(y.ty)
                            }
                            (FilterConstraint::Forbids(x), y) if has_parents => y.implies(x.ty),
                            (FilterConstraint::Forbids(x), y) => x.ty.key.0 == y.ty.key.0,
                            _ => false,
                        };
                        if clash && a_mask >> ((i - a.0) % 64) & 1 == 1 {
                            return Some((constraints[i], required));
                        }
                    });
                }
                _ => {}
            }
            j += 1;
        }
    }

    /// Those constraints of `a` that are also among the constraints of `b` in `mask`.
    pub(super) const fn shared(&self, a: Scope, b: Scope, mask: ConstraintMask) -> ConstraintMask {
        let constraints = &*self.constraints.items;
        let mut shared = ConstraintMask::MAX;
        let mut i = a.0;
        while !matches!(constraints[i], FilterConstraint::End) {
            let mut j = b.0;
            loop {
                match (&constraints[i], &constraints[j]) {
                    (_, FilterConstraint::End) => break shared &= !(1 << ((i - a.0) % 64)),
                    (FilterConstraint::Requires(x), FilterConstraint::Requires(y))
                    | (FilterConstraint::Forbids(x), FilterConstraint::Forbids(y))
                        if x.ty.key.0 == y.ty.key.0 && mask >> ((j - b.0) % 64) & 1 == 1 =>
                    {
                        break;
                    }
                    _ => j += 1,
                }
            }
            i += 1;
        }
        shared
    }
}
