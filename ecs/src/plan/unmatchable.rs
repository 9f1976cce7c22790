//! Finds queries that no entity can ever match.

use super::buffer::{each, found};
use super::conflict::FilterConstraint::{Either, End, Forbids, Requires};
use super::conflict::{AccessSet, ConstraintMask, FilterConstraint, Scope};
use super::message::Word::{self, Name};
use super::message::{Code, Message};
use crate::meta::data::{Data, Role};
use crate::meta::term::Term;

const TWO_KINDS: &str = "it requires the kinds `{1}` and `{2}`, and an entity has one";
const FORBIDDEN: &str = "it both requires and forbids `{1}`";
const CONTRACT_FORBIDDEN: &str = "it requires `{1}` and forbids `{2}`, which lists every `{1}`";
const WRONG_KIND: &str = "`{1}` cannot be on an entity of the kind `{2}`";
const NO_COMMON_KIND: &str = "no kind can carry both `{1}` and `{2}`";
const KIND_FORBIDDEN: &str = "`{1}` is only on the kind `{2}`, which it forbids";

/// The first query of `access_set` that cannot match: the last parameter at fault, and the message.
pub(super) const fn unmatchable(
    access_set: &mut AccessSet<'_>,
    subject: Word<'_>,
) -> Option<(Option<usize>, Message)> {
    let mut examined = Scope::EVERYTHING;
    each!(for index in (0..access_set.accesses.len) {
        let Scope(scope) = access_set.accesses.items[index].scope;
        if scope <= examined.0 {
            continue;
        }
        examined = Scope(scope);
        let Some((reason, a, b)) = impossible(access_set, examined) else {
            continue;
        };
        let mut param = None;
        each!(for access in access_set.accesses.as_slice() {
            if access.scope.0 == scope
                && let Some(data) = access.data()
                && (data.ty.is(a.ty) || data.ty.is(b.ty))
            {
                param = access.param;
            }
        });
        let words = [subject, Name(a.ty), Name(b.ty)];
        let opening = "A query of `{0}` can never match: ";
        let mut message = Message::new(Code::NeverMatches, opening, &words);
        message.append(reason, &words);
        message.append(".\nRemove one of the two, or take one as an `Option`.", &[]);
        return Some((param, message));
    });
    None
}

/// A template that says why, and the two types that it names as `{1}` and `{2}`.
type Reason = (&'static str, &'static Data, &'static Data);

const fn impossible(access_set: &mut AccessSet<'_>, scope: Scope) -> Option<Reason> {
    found!(clash(access_set, scope, scope));
    let mut index = scope.0;
    loop {
        match access_set.constraints.items[index] {
            End => return None,
            Either(branches) => found!(every_branch(access_set, scope, branches)),
            _ => {}
        }
        index += 1;
    }
}

/// Why the last branch of an `Or` is impossible within `scope`, if all of them are.
const fn every_branch(
    access_set: &mut AccessSet<'_>,
    scope: Scope,
    branches: &[Term],
) -> Option<Reason> {
    let mut reason = None;
    each!(for branch in branches {
        let lengths = (access_set.accesses.len, access_set.constraints.len);
        let inner = access_set.add_query(branch, &Term::All(&[]));
        reason = clash(access_set, scope, inner);
        (access_set.accesses.len, access_set.constraints.len) = lengths;
        if reason.is_none() {
            break;
        }
    });
    reason
}

const fn clash(access_set: &AccessSet<'_>, a: Scope, b: Scope) -> Option<Reason> {
    match access_set.contradiction(a, ConstraintMask::MAX, b) {
        Some((Requires(y), x)) => return Some((TWO_KINDS, x, y)),
        Some((Forbids(y), x)) if x.ty.is(y.ty) => return Some((FORBIDDEN, x, y)),
        Some((Forbids(y), x)) => return Some((CONTRACT_FORBIDDEN, x, y)),
        _ => {}
    }
    found!(wrong_carrier(access_set.constraints.items, a, b));
    if a.0 == b.0 {
        None
    } else {
        wrong_carrier(access_set.constraints.items, b, a)
    }
}

/// A component that `a` requires, whose `on(..)` leaves no kind that `b` allows.
const fn wrong_carrier(constraints: &[FilterConstraint], a: Scope, b: Scope) -> Option<Reason> {
    let mut i = a.0;
    while !matches!(constraints[i], End) {
        if let Requires(component) = constraints[i]
            && !component.carriers().is_empty()
        {
            let mut j = b.0;
            while !matches!(constraints[j], End) {
                found!(cannot_carry(component, constraints[j]));
                j += 1;
            }
        }
        i += 1;
    }
    None
}

const fn cannot_carry(component: &'static Data, constraint: FilterConstraint) -> Option<Reason> {
    match (constraint, component.component()) {
        (Requires(kind), _) if kind.is_kind() && !component.fits_kind(kind.ty) => {
            Some((WRONG_KIND, component, kind))
        }
        (Requires(other), _) => {
            each!(for kind in component.carriers() {
                if other.fits_kind(kind) {
                    return None;
                }
            });
            Some((NO_COMMON_KIND, component, other))
        }
        // A `cleanup` component outlives its entity's kind.
        (Forbids(kind), Some(options)) => match (options.on, options.role) {
            ([only], Role::Plain) if only.is(kind.ty) => Some((KIND_FORBIDDEN, component, kind)),
            _ => None,
        },
        _ => None,
    }
}
