//! Says why one step waits for another.

use crate::plan::conflict::{AccessEntry, AccessSet, FilterConstraint, Place, room_for};
use crate::plan::graph::{Edge, Rule};
use crate::plan::registry::Plan;

/// The rule behind `edge`, and the data on which its steps conflict.
pub(super) fn of(plan: &Plan, edge: &Edge) -> String {
    let rule = match edge.rule {
        Rule::Access => None,
        Rule::Commands => Some("Commands take turns"),
        Rule::SameSystem => Some("same system"),
        Rule::Guard => Some("condition"),
        Rule::After => Some("after"),
        Rule::Before => Some("before"),
        Rule::Order => Some("order"),
        Rule::Index => Some("index"),
        Rule::Relay => Some("both wait for one block"),
    };
    let mut causes: Vec<_> = rule.into_iter().map(str::to_owned).collect();
    if edge.rule != Rule::SameSystem {
        causes.extend(conflicts(plan, edge));
    }
    abridged(&causes)
}

/// The first few of `items`, and how many more there are.
pub(super) fn abridged(items: &[String]) -> String {
    match items.split_at_checked(3) {
        Some((shown, rest)) if rest.len() > 1 => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => items.join(", "),
    }
}

/// The data on which the steps of `edge` conflict, each with how the two use it.
fn conflicts(plan: &Plan, edge: &Edge) -> Vec<String> {
    let earlier = || plan.graph.functions_of(edge.from.index());
    let later = || plan.graph.functions_of(edge.to.index());
    let room = 1 + earlier().chain(later()).map(room_for).sum::<usize>();
    let mut accesses = vec![AccessEntry::BLANK; room];
    let mut constraints = vec![FilterConstraint::End; room];
    let mut access_set = AccessSet::new(&mut accesses, &mut constraints);
    earlier().for_each(|it| access_set.add_function(it));
    let split = access_set.accesses.len;
    later().for_each(|it| access_set.add_function(it));
    let (earlier, later) = access_set.accesses.as_slice().split_at(split);
    // For each piece of data, whether each of the two steps writes it.
    let mut found: Vec<(String, [bool; 2])> = Vec::new();
    let with_later = |a| later.iter().map(move |b| (a, b));
    for (a, b) in earlier.iter().flat_map(with_later) {
        let (Some(first), Some(second), true) = (name(a), name(b), access_set.conflict(a, b))
        else {
            continue;
        };
        let subject = if first == second {
            first
        } else {
            format!("{first} / {second}")
        };
        match found.iter_mut().find(|(known, _)| *known == subject) {
            Some((_, writes)) => *writes = [writes[0] || a.writes(), writes[1] || b.writes()],
            None => found.push((subject, [a.writes(), b.writes()])),
        }
    }
    let verb = |writes| if writes { "write" } else { "read" };
    found
        .into_iter()
        .map(|(subject, [a, b])| format!("{subject} ({}, {})", verb(a), verb(b)))
        .collect()
}

/// None for what two different systems do not share.
fn name(access: &AccessEntry) -> Option<String> {
    match access.place {
        Place::Column(data) | Place::TupleState(data) | Place::Global(data) => {
            Some(data.ty.to_string())
        }
        Place::World => Some("World".to_owned()),
        Place::Input => Some("input".to_owned()),
        Place::Structure(_) | Place::Index(_) | Place::State | Place::Own | Place::Commands => None,
    }
}
