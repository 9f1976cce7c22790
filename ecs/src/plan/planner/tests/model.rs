//! The rule for conflicts, written with sets and without any of the planner's code.

use proptest::collection::vec;
use proptest::prelude::*;

use super::build::{self, leak};
use crate::plan::hidden::*;

/// Four components, two kinds, and the contracts `Body`, `Soft` (which extends it), `Ghost` (which
/// excludes it) and `Lit`.
const NAMES: [&str; 10] = [
    "A",
    "B",
    "Cloth",
    "Mist",
    "K1",
    "K2",
    "dyn Body",
    "dyn Soft",
    "dyn Ghost",
    "dyn Lit",
];
/// For each of those, the names that it is listed under.
const UNDER: [&[usize]; 10] = [
    &[0],
    &[1],
    &[2, 7, 6],
    &[3, 8, 9],
    &[4],
    &[5],
    &[6],
    &[7, 6],
    &[8],
    &[9],
];

fn data(index: usize) -> &'static Data {
    let name = NAMES[index];
    match index {
        2 => build::component(name, &[data(7)]),
        3 => build::component(name, &[data(8), data(9)]),
        4 | 5 => build::kind(name),
        6 | 9 => build::contract(name, &[], &[]),
        7 => build::contract(name, &[data(6)], &[]),
        8 => build::contract(name, &[], &[data(6)]),
        _ => build::component(name, &[]),
    }
}

fn overlap(a: usize, b: usize) -> bool {
    let excluded = |a: usize, b: usize| a == 8 && UNDER[b].contains(&6);
    UNDER[a].contains(&b)
        || UNDER[b].contains(&a)
        || (a >= 6 && b >= 6 && !excluded(a, b) && !excluded(b, a))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Use {
    Read,
    Write,
    OptionalWrite,
    Changed,
    OrChanged,
    With,
    Without,
}

type Terms = Vec<(Use, usize)>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Param {
    /// All the query terms of a per-entity system.
    Rows(Terms),
    Query(Terms),
    Resource(usize, bool),
    Reduce(usize),
    Writer(usize),
    Inbox(usize),
    Own(Own),
    Input(bool),
    Commands,
    World(bool),
}

fn writes(how: Use) -> bool {
    matches!(how, Use::Write | Use::OptionalWrite)
}

fn touching(a: (Use, usize), b: (Use, usize)) -> bool {
    let touches = |how| !matches!(how, Use::With | Use::Without);
    touches(a.0) && touches(b.0) && (writes(a.0) || writes(b.0)) && overlap(a.1, b.1)
}

pub(super) fn disjoint(a: &Terms, b: &Terms) -> bool {
    let required = |terms: &Terms| -> Vec<usize> {
        let certain = terms
            .iter()
            .filter(|term| matches!(term.0, Use::Read | Use::Write | Use::Changed | Use::With));
        certain.flat_map(|term| UNDER[term.1]).copied().collect()
    };
    let one_way = |a, b: &Terms| {
        required(a)
            .iter()
            .any(|name| b.contains(&(Use::Without, *name)))
            || (required(a).contains(&4) && required(b).contains(&5))
    };
    one_way(a, b) || one_way(b, a)
}

impl Param {
    pub(super) fn terms(&self) -> Option<&Terms> {
        if let Self::Rows(terms) | Self::Query(terms) = self {
            Some(terms)
        } else {
            None
        }
    }

    pub(super) fn writes(&self) -> bool {
        match self {
            Self::Rows(terms) | Self::Query(terms) => terms.iter().any(|term| writes(term.0)),
            Self::Resource(_, writes) | Self::Input(writes) | Self::World(writes) => *writes,
            Self::Commands | Self::Reduce(_) | Self::Writer(_) => true,
            Self::Inbox(_) | Self::Own(_) => false,
        }
    }

    /// Whether two parameters can reach the same data, and one writes it.
    pub(super) fn conflicts(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Own(_), _) | (_, Self::Own(_)) => false,
            (Self::Reduce(index), other) | (other, Self::Reduce(index)) => {
                Self::Resource(*index, true).conflicts(other)
            }
            (Self::Writer(a), Self::Writer(b) | Self::Inbox(b))
            | (Self::Inbox(a), Self::Writer(b)) => a == b,
            (Self::Input(a), Self::Input(b)) => *a || *b,
            (Self::Input(_), _) | (_, Self::Input(_)) => false,
            (Self::World(writes), other) | (other, Self::World(writes)) => {
                *writes || (other.writes() && *other != Self::Commands)
            }
            (Self::Resource(a, x), Self::Resource(b, y)) => a == b && (*x || *y),
            _ => match (self.terms(), other.terms()) {
                (Some(a), Some(b)) => {
                    !disjoint(a, b) && a.iter().any(|a| b.iter().any(|b| touching(*a, *b)))
                }
                _ => false,
            },
        }
    }

    /// Whether it keeps something from row to row, so that its job cannot be fused.
    pub(super) fn keeps_state(&self) -> bool {
        matches!(self, Self::Inbox(_) | Self::Own(Own::Local))
    }

    fn aliases_itself(&self) -> bool {
        let lent = |term: &&(Use, usize)| !matches!(term.0, Use::Changed | Use::OrChanged);
        let terms: Terms = self
            .terms()
            .into_iter()
            .flatten()
            .filter(lent)
            .copied()
            .collect();
        (0..terms.len()).any(|i| (0..i).any(|j| touching(terms[i], terms[j])))
    }

    fn access(&self) -> Access {
        let mode = |writes| if writes { Mode::Write } else { Mode::Read };
        let term = |&(how, index): &(Use, usize)| {
            let data = data(index);
            let borrow = if index < 6 { Term::Borrow } else { Term::Each };
            match how {
                Use::Read | Use::Write => borrow(data, mode(how == Use::Write)),
                Use::OptionalWrite => Term::Optional(leak(borrow(data, Mode::Write))),
                Use::Changed => Term::Changed(data, Change::Changed),
                Use::OrChanged => {
                    Term::Any(leak([Term::Changed(data, Change::Added), Term::Entity]))
                }
                Use::With => Term::With(data),
                Use::Without => Term::Without(data),
            }
        };
        match self {
            Self::Rows(terms) => Access::Row(leak(Term::All(
                terms.iter().map(term).collect::<Vec<_>>().leak(),
            ))),
            Self::Query(terms) => build::query(&terms.iter().map(term).collect::<Vec<_>>()),
            Self::Resource(index, writes) => {
                Access::Resource(build::resource(["R", "S"][*index], true), mode(*writes))
            }
            Self::Reduce(index) => Access::Reduce(build::resource(["R", "S"][*index], true)),
            Self::Writer(index) => Access::Event(build::event(["R", "E"][*index]), Mode::Write),
            Self::Inbox(index) => Access::Inbox(build::event(["R", "E"][*index])),
            Self::Own(own) => Access::Own(*own),
            Self::Input(writes) => Access::Input(mode(*writes)),
            Self::Commands => Access::Commands,
            Self::World(writes) => Access::World(mode(*writes)),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Job(pub(super) Vec<Param>);

impl Job {
    pub(super) fn aliases(&self) -> bool {
        let params = &self.0;
        let clash = |a: &Param, b: &Param| match (a, b) {
            (Param::Commands, Param::Commands) => true,
            (Param::Writer(_), Param::Inbox(_)) | (Param::Inbox(_), Param::Writer(_)) => false,
            _ => a.conflicts(b),
        };
        (0..params.len())
            .any(|i| params[i].aliases_itself() || (0..i).any(|j| clash(&params[i], &params[j])))
    }

    pub(super) fn has_two_inboxes(&self) -> bool {
        let inboxes = self.0.iter().filter(|it| matches!(it, Param::Inbox(_)));
        inboxes.count() > 1
    }

    pub(super) fn conflicts(&self, other: &Self) -> bool {
        self.0
            .iter()
            .any(|a| other.0.iter().any(|b| a.conflicts(b)))
    }

    pub(super) fn has(&self, param: &Param) -> bool {
        self.0.contains(param)
    }

    pub(super) fn describe(&self, name: &str) -> SystemDesc {
        build::job(name, &self.0.iter().map(Param::access).collect::<Vec<_>>())
    }
}

/// Any job, sound or not.
pub(super) fn any_job() -> impl Strategy<Value = Job> {
    use Use::*;
    let how = proptest::sample::select(
        &[
            Read,
            Read,
            Write,
            Write,
            OptionalWrite,
            Changed,
            OrChanged,
            With,
            Without,
            Without,
        ][..],
    );
    let terms = || vec((how.clone(), prop_oneof![0..2usize, 0..NAMES.len()]), 1..4);
    let other = prop_oneof![
        8 => terms().prop_map(Param::Query),
        6 => (0..2usize, proptest::bool::weighted(0.3)).prop_map(|(index, writes)| Param::Resource(index, writes)),
        1 => any::<bool>().prop_map(Param::Input),
        3 => Just(Param::Commands),
        2 => (0..2usize).prop_map(Param::Reduce),
        2 => (0..2usize).prop_map(Param::Writer),
        2 => (0..2usize).prop_map(Param::Inbox),
        2 => proptest::sample::select(&[Own::Local, Own::Scratch, Own::Random][..]).prop_map(Param::Own),
        1 => proptest::bool::weighted(0.3).prop_map(Param::World),
    ];
    let rows = proptest::option::weighted(0.7, terms().prop_map(Param::Rows));
    (rows, vec(other, 0..3))
        .prop_map(|(rows, others)| Job(rows.into_iter().chain(others).collect()))
}

/// A job that passes its own check, unless for a query that never matches.
pub(super) fn sound_job() -> impl Strategy<Value = Job> {
    any_job().prop_map(|mut job| {
        while job.aliases() || job.has_two_inboxes() {
            job.0.pop();
        }
        job
    })
}

/// A job on `A` with filters, so that which jobs conflict depends on the filters alone.
pub(super) fn filtered_job() -> impl Strategy<Value = Job> {
    let filter = |index| {
        prop_oneof![
            Just(None),
            Just(Some((Use::With, index))),
            Just(Some((Use::Without, index)))
        ]
    };
    (proptest::bool::weighted(0.8), [filter(1), filter(3)]).prop_map(|(writes, filters)| {
        let term = (if writes { Use::Write } else { Use::Read }, 0);
        Job(vec![Param::Rows(
            [term]
                .into_iter()
                .chain(filters.into_iter().flatten())
                .collect(),
        )])
    })
}
