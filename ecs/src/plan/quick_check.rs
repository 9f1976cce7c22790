//! Accepts most functions cheaply, since the full check takes rustc milliseconds for each.
//!
//! A function is *plain* if it names no type twice and uses nothing that has rules of its own. The
//! quick check may send a sound function to the full check, but never accepts one that it refuses.

use super::buffer::each;
use crate::meta::data::{ComponentData, Data, DataKind, Role};
use crate::meta::system::{Access, Call, Function, Shape};
use crate::meta::term::{Mode, Term};

/// Whether this function of a job or an action is certain to have no mistake.
pub(super) const fn is_plain(function: &Function) -> bool {
    use Access::*;
    // Each named type sets a bit. A hash collision only sends the function to the full check.
    let mut seen = 0;
    let mut per_entity = false;
    each!(for param in function.params {
        let plain = match param {
            Row(term) => {
                per_entity = true;
                is_plain_term(term, &mut seen)
            }
            Query(query) => {
                is_plain_term(query.terms, &mut seen) && is_plain_term(query.filter, &mut seen)
            }
            Resource(data, mode) | OptionalResource(data, mode) => match (&data.kind, mode) {
                (DataKind::Resource(resource), Mode::Write)
                    if resource.configuration || resource.state.is_some() =>
                {
                    false
                }
                _ => is_new((data.ty.key.0 >> 88) as u8, &mut seen),
            },
            Commands => is_new(0, &mut seen),
            State(_) => is_new(1, &mut seen),
            Input(_) => matches!(function.call, Call::Body) && is_new(2, &mut seen),
            Pairs { .. } | Recheck(_) | PairReader(_) | Event(..) | Membership(_) => false,
            HiddenInput | Wrong | World(_) | OneOf(_) | All(..) => false,
            Reduce(_) | Inbox(_) | Index(_) => false,
            Own(_) => true,
        };
        if !plain {
            return false;
        }
    });
    match (function.shape, per_entity, function.filter) {
        (Shape::Whole, true, _) | (Shape::PerEntity, false, _) => false,
        (_, _, Term::All([])) => true,
        (_, _, filter) => per_entity && is_plain_term(filter, &mut seen),
    }
}

const fn is_plain_term(term: &Term, seen: &mut u128) -> bool {
    let (data, writes): (&Data, _) = match *term {
        Term::Borrow(data, Mode::Write) => (data, true),
        Term::Borrow(data, _)
        | Term::With(data)
        | Term::Without(data)
        | Term::Has(data)
        | Term::Changed(data, _) => (data, false),
        Term::Entity | Term::Reactive => return true,
        Term::Optional(inner) => return is_plain_term(inner, seen),
        Term::All(terms) => {
            each!(for inner in terms {
                if !is_plain_term(inner, seen) {
                    return false;
                }
            });
            return true;
        }
        Term::Each(..) | Term::Any(_) => return false,
    };
    match data.kind {
        DataKind::Component(ComponentData {
            role: Role::Plain,
            on: [],
            read_only,
            ..
        }) => !(read_only && writes) && is_new((data.ty.key.0 >> 88) as u8, seen),
        _ => false,
    }
}

const fn is_new(hash: u8, seen: &mut u128) -> bool {
    let before = *seen;
    *seen = before | 1 << (hash & 127);
    *seen != before
}
