//! Which accesses conflict, by the manual's rules. It shares no code with the planner.

use crate::support::IMPLEMENTERS;
use crate::syntax::{Filter, Mode, Param, Query, System, Term, indexed};

#[derive(Clone, Copy)]
enum Data {
    Component(usize),
    Contract(usize),
}

/// Whether two of a system's own parameters or terms conflict.
pub fn within(system: &System) -> bool {
    // An index stands still while its reader runs, so only the whole world could disturb it.
    let mut rest = system.clone();
    rest.params.retain(|it| !matches!(it, Param::Index(_)));
    let params = params(&rest);
    let has_world = params
        .iter()
        .any(|it| matches!(it, Param::World(Mode::Write)));
    if has_world && rest.params.len() < system.params.len() {
        return true;
    }
    let aliases = |param: &Param| match param {
        Param::Query(query) => {
            let borrows: Vec<_> = query.terms.iter().filter_map(borrow).collect();
            any_pair(&borrows, clash)
        }
        _ => false,
    };
    let conflict = |a: &Param, b: &Param| match (a, b) {
        // One system may read the events that it sends.
        (Param::Event(x, _), Param::Event(y, _)) if x != y => false,
        _ => between(a, b),
    };
    params.iter().any(aliases) || any_pair(&params, conflict)
}

/// A system's parameters, each as the plain one that it counts as, and its own terms as one query.
pub fn params(system: &System) -> Vec<Param> {
    let each = system.each.clone().map(Param::Query);
    (each
        .into_iter()
        .chain(system.params.iter().filter_map(plain)))
    .collect()
}

pub fn plain(param: &Param) -> Option<Param> {
    match *param {
        Param::Index(it) => Some(Param::Query(indexed(it))),
        Param::Reduce(it) => Some(Param::Resource(Mode::Write, it)),
        Param::Inbox(it) => Some(Param::Event(Mode::Read, it)),
        Param::Random | Param::Scratch | Param::Local => None,
        _ => Some(param.clone()),
    }
}

/// Whether two results of [`params`] conflict, if they are of different systems.
pub fn between(a: &Param, b: &Param) -> bool {
    match (a, b) {
        (Param::World(Mode::Write), _) | (_, Param::World(Mode::Write)) => true,
        (Param::World(Mode::Read), other) | (other, Param::World(Mode::Read)) => writes(other),
        (Param::Resource(_, x), Param::Resource(_, y))
        | (Param::Links(_, x), Param::Links(_, y))
        | (Param::Event(_, x), Param::Event(_, y)) => x == y && (writes(a) || writes(b)),
        (Param::Query(a), Param::Query(b)) => {
            let meet = borrows(a).any(|x| borrows(b).any(|y| clash(&x, &y)));
            meet && !excludes(a, b) && !excludes(b, a)
        }
        _ => false,
    }
}

fn any_pair<T>(items: &[T], test: impl Fn(&T, &T) -> bool) -> bool {
    (0..items.len()).any(|later| items[..later].iter().any(|it| test(it, &items[later])))
}

fn writes(param: &Param) -> bool {
    match param {
        Param::Query(query) => borrows(query).any(|(mode, _)| mode == Mode::Write),
        Param::Resource(mode, _)
        | Param::Event(mode, _)
        | Param::Links(mode, _)
        | Param::World(mode) => *mode == Mode::Write,
        Param::Commands => false,
        Param::Index(_)
        | Param::Reduce(_)
        | Param::Inbox(_)
        | Param::Random
        | Param::Scratch
        | Param::Local => {
            unreachable!("`params` gives only plain parameters")
        }
    }
}

fn borrow(term: &Term) -> Option<(Mode, Data)> {
    match *term {
        Term::Plain(mode, it) | Term::Optional(mode, it) => Some((mode, Data::Component(it))),
        Term::Contract(mode, it) => Some((mode, Data::Contract(it))),
        Term::Has(_) => None,
    }
}

fn borrows(query: &Query) -> impl Iterator<Item = (Mode, Data)> {
    let watched = query.filters.iter().filter_map(|filter| match *filter {
        Filter::Changed(it) => Some((Mode::Read, Data::Component(it))),
        _ => None,
    });
    query.terms.iter().filter_map(borrow).chain(watched)
}

fn clash(a: &(Mode, Data), b: &(Mode, Data)) -> bool {
    let overlap = match (a.1, b.1) {
        (Data::Component(x), Data::Component(y)) => x == y,
        (Data::Component(component), Data::Contract(contract))
        | (Data::Contract(contract), Data::Component(component)) => {
            IMPLEMENTERS[contract].contains(&component)
        }
        (Data::Contract(x), Data::Contract(y)) => !matches!((x, y), (0, 1) | (1, 0)),
    };
    overlap && (a.0 == Mode::Write || b.0 == Mode::Write)
}

/// Whether a filter of `a` rules out all that `b` matches.
fn excludes(a: &Query, b: &Query) -> bool {
    a.filters.iter().any(|filter| match *filter {
        Filter::Without(it) => {
            let is_term = |term: &Term| matches!(*term, Term::Plain(_, other) if other == it);
            b.terms.iter().any(is_term)
                || b.filters.contains(&Filter::With(it))
                || b.filters.contains(&Filter::Changed(it))
        }
        Filter::Kind(it) => {
            (b.filters.iter()).any(|filter| matches!(*filter, Filter::Kind(other) if other != it))
        }
        _ => false,
    })
}
