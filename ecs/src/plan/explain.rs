//! Puts a conflict between two accesses into words.

use super::conflict::{AccessEntry, AccessSource, Place};
use super::message::Word::{self, Field, Name, Text};
use crate::meta::data::DataKind;
use crate::meta::system::Function;

/// The name of a parameter, with the fields that lead to its `node`. With none it is a filter option.
pub(super) const fn name_of(function: &Function, param: Option<usize>, node: u32) -> Word<'static> {
    match param {
        Some(param) if param < function.names.len() => {
            Field(function.names[param], &function.params[param], node)
        }
        _ => Text("changed(..)"),
    }
}

/// The name of the data that `access` reaches.
pub(super) const fn describe(access: &AccessEntry) -> Word<'static> {
    match access.place {
        Place::Column(data) | Place::TupleState(data) | Place::Global(data) => Name(data.ty),
        Place::Structure(_) | Place::World => Text("World"),
        Place::Index(index) => Name(index.ty),
        Place::Input => Text("In"),
        Place::State | Place::Own => Text("self"),
        Place::Commands => Text("Commands"),
    }
}

/// A template and its words that say why two accesses conflict, as in "both write `Velocity`".
pub(super) const fn explain(
    a: &AccessEntry,
    b: &AccessEntry,
) -> (&'static str, [Word<'static>; 4]) {
    const VERBS: [Word<'_>; 2] = [Text("reads"), Text("writes")];
    let words = [
        describe(a),
        describe(b),
        VERBS[a.writes() as usize],
        VERBS[b.writes() as usize],
    ];
    let both = a.writes() && b.writes();
    let template = match (a.place, b.place, a.data(), b.data()) {
        (Place::Commands, Place::Commands, ..) => "both are `Commands`",
        (Place::Input, ..) if both => "both write the input",
        (Place::Input, ..) => "the first {2} the input and the second {3} it",
        (Place::World, Place::World, ..) if both => "both write the whole world",
        (Place::World, Place::World, ..) => "the first {2} the whole world and the second {3} it",
        (Place::World, Place::Structure(_) | Place::Commands, ..) => {
            "the first {2} the whole world, which the second uses"
        }
        (Place::Structure(_) | Place::Commands, Place::World, ..) => {
            "the second {3} the whole world, which the first uses"
        }
        (Place::World, ..) => "the first {2} the whole world and the second {3} `{1}`",
        (_, Place::World, ..) => "the first {2} `{0}` and the second {3} the whole world",
        (_, _, Some(x), Some(y)) if !x.ty.is(y.ty) => match (x.is_contract(), y.is_contract()) {
            (true, true) if !x.implies(y.ty) && !y.implies(x.ty) => {
                "the first {2} `{0}` and the second {3} `{1}`, and one type may implement both \
                 (`excludes` would rule that out)"
            }
            (true, true) => {
                "the first {2} `{0}` and the second {3} `{1}`, and one extends the other"
            }
            (true, false) => "the first {2} `{0}` and the second {3} `{1}`, which implements it",
            (false, _) => "the first {2} `{0}` and the second {3} `{1}`, which `{0}` implements",
        },
        _ if both => "both write `{0}`",
        _ if matches!(a.source, AccessSource::Index) => {
            "the first reads `{0}` through an index and the second {3} it"
        }
        _ if matches!(b.source, AccessSource::Index) => {
            "the first {2} `{0}` and the second reads it through an index"
        }
        _ => "the first {2} `{0}` and the second {3} it",
    };
    (template, words)
}

/// How to resolve a conflict within one function. `{0}` stands for what is written.
pub(super) const fn remedy(a: &AccessEntry, b: &AccessEntry, one_query: bool) -> &'static str {
    use AccessSource::{Inbox, Reduce};
    // The terms of a per-entity function cannot stand in a `ParamSet`.
    let (per_entity, both_write) = (a.row || b.row, a.writes() && b.writes());
    let has_inbox = matches!((a.source, b.source), (Inbox, _) | (_, Inbox));
    let reduces = matches!((a.source, b.source), (Reduce, _) | (_, Reduce));
    match (a.place, b.place) {
        (Place::World, _) | (_, Place::World) if has_inbox || reduces => {
            "Take only the data that it needs in place of the world."
        }
        (Place::World, _) | (_, Place::World) if per_entity => {
            "Take only the data that it needs in place of the world, or take the world alone and \
             query it."
        }
        (Place::World, _) | (_, Place::World) => {
            "Reach the data through the world, or put both in a `ParamSet`."
        }
        _ if one_query => "Keep only one of them.",
        (Place::Column(_), _) => match (per_entity, both_write) {
            (true, false) => {
                "If they are meant for different entities, say so with `with(T)` or `With<T>` on \
                 one and `without(T)` or `Without<T>` on the other.\n\
                 If each entity reads the others, read them through a `#[spatial_index]`, which \
                 keeps a copy of each value, or find them with an `#[index]`. Or let an earlier \
                 system copy `{0}` into another component, and read the copy."
            }
            (true, true) => {
                "If they are meant for different entities, say so with `with(T)` or `With<T>` on \
                 one and `without(T)` or `Without<T>` on the other.\n\
                 Otherwise take one `Query` in place of both, and loop over it."
            }
            (false, false) => {
                "Keep them apart with `With<T>` on one and `Without<T>` on the other, or put both \
                 in a `ParamSet` to use one at a time.\n\
                 To use both at once, read through a `#[spatial_index]` or an `#[index]`, or let an \
                 earlier system copy `{0}` into another component, and read the copy."
            }
            (false, true) => {
                "Keep them apart with `With<T>` on one and `Without<T>` on the other, or put both \
                 in a `ParamSet` to use one at a time."
            }
        },
        (Place::Global(data), _) if matches!(data.kind, DataKind::Event) => {
            "Keep only one of them, and send all events through it."
        }
        (Place::Global(_), _) if reduces && !both_write => {
            "A `Reduce` counts as a write. Read `{0}` in another system, or in the `pre` or `post` \
             method of a stateful system."
        }
        (Place::Global(_), _) if reduces => "A `Reduce` counts as a write. Keep only one of them.",
        (Place::Global(_) | Place::TupleState(_), _) => {
            "Keep only one of them, or put both in a `ParamSet` to use one at a time."
        }
        _ => "Keep only one of them.",
    }
}
