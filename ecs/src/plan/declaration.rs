//! The rules that bundles and declarations of data must keep.

use super::buffer::{each, found};
use super::message::Word::Name;
use super::message::{Code, Message};
use crate::meta::data::{Data, DataKind};
use crate::meta::key::Type;

/// The components of a bundle.
#[derive(Clone, Copy, Debug)]
pub enum Parts {
    /// A component.
    One(&'static Data),
    /// A tuple or a struct of bundles.
    All(&'static [Parts]),
}

/// What to look for in a bundle.
#[derive(Clone, Copy)]
enum Wanted<'a> {
    /// A component that the given bundle has twice.
    Repeated(&'a Parts),
    /// A kind, other than the given one.
    Kind(Option<&'a Data>),
    /// A component that an entity of the given kind, or of none, cannot carry.
    Misfit(Option<&'a Data>),
}

impl Parts {
    const fn count(&self, ty: &Type) -> usize {
        match *self {
            Self::One(data) => data.ty.is(ty) as usize,
            Self::All(parts) => {
                let mut count = 0;
                each!(for part in parts {
                    count += part.count(ty);
                });
                count
            }
        }
    }

    const fn find(&self, wanted: Wanted<'_>) -> Option<&'static Data> {
        match *self {
            Self::One(data) => {
                let hit = match wanted {
                    Wanted::Repeated(bundle) => bundle.count(data.ty) > 1,
                    Wanted::Kind(None) => data.is_kind(),
                    Wanted::Kind(Some(known)) => data.is_kind() && !data.ty.is(known.ty),
                    Wanted::Misfit(None) => !data.carriers().is_empty(),
                    Wanted::Misfit(Some(kind)) => !data.fits_kind(kind.ty),
                };
                if hit { Some(data) } else { None }
            }
            Self::All(parts) => {
                each!(for part in parts {
                    found!(part.find(wanted));
                });
                None
            }
        }
    }
}

/// Panics if a type is twice in `bundle`.
#[track_caller]
pub const fn assert_bundle(bundle: &Parts) {
    if let Some(data) = bundle.find(Wanted::Repeated(bundle)) {
        let template = "`{0}` is twice in this bundle, and an entity has one of each type.\n\
                        Remove one: it may be behind an alias or in a nested bundle.";
        Message::new(Code::TwiceInBundle, template, &[Name(data.ty)]).raise();
    }
}

/// Panics unless `bundle` makes a whole entity: no type twice, one kind at most, and only
/// components that this kind may carry.
#[track_caller]
pub const fn assert_spawnable(bundle: &Parts) {
    assert_bundle(bundle);
    let kind = bundle.find(Wanted::Kind(None));
    if let Some(first) = kind
        && let Some(second) = bundle.find(Wanted::Kind(kind))
    {
        let template = "This bundle has the kinds `{0}` and `{1}`, and an entity has one.\n\
                        Remove one, or spawn two entities.";
        let words = [Name(first.ty), Name(second.ty)];
        Message::new(Code::WrongKind, template, &words).raise();
    }
    let Some(misfit) = bundle.find(Wanted::Misfit(kind)) else {
        return;
    };
    let (component, carrier) = (Name(misfit.ty), Name(misfit.carriers()[0]));
    if let Some(kind) = kind {
        let template = "`{0}` cannot be on an entity of the kind `{2}`.\n\
                        Spawn it with `{1}`, or add `{2}` to its `on(..)`.";
        let words = [component, carrier, Name(kind.ty)];
        Message::new(Code::WrongKind, template, &words).raise();
    }
    let template = "`{0}` is only for the kinds in its `on(..)`, and this bundle has no kind.\n\
                    Add `{1}` to the bundle.";
    Message::new(Code::WrongKind, template, &[component, carrier]).raise();
}

/// Panics if the options of a component, contract or tuple contradict each other.
#[track_caller]
pub const fn assert_declaration(data: &Data) {
    each!(for parent in data.parents() {
        let template = if !parent.is_contract() {
            "`{0}` names `{1}` as a contract, but it is none.\nName a `#[contract]` trait."
        } else if data.is_read_only() && !parent.is_read_only() {
            "`{0}` is `read_only`, but it could be written through `{1}`.\n\
             Declare that one with `#[contract(read_only)]`, or drop `read_only` here."
        } else {
            continue;
        };
        Message::new(Code::Misuse, template, &[Name(data.ty), Name(parent.ty)]).raise();
    });
    if let Some((contract, excluded)) = data.exclusion(data) {
        let template = "`{0}` falls under both `{1}` and `{2}`, but the first excludes the second.\n\
                        Drop one of them, or remove the `excludes`.";
        let words = [Name(data.ty), Name(contract), Name(excluded)];
        Message::new(Code::Misuse, template, &words).raise();
    }
    if let DataKind::Tuple(tuple) = &data.kind {
        assert_side(data.ty, tuple.sides[0]);
        assert_side(data.ty, tuple.sides[1]);
    }
}

/// Panics unless `members` are components, and one contract at most.
#[track_caller]
const fn assert_side(tuple: &Type, members: &[&Data]) {
    let mut contract = None;
    each!(for member in members {
        match (&member.kind, contract) {
            (DataKind::Component(_), _) => {}
            (DataKind::Contract(_), None) => contract = Some(member.ty),
            (DataKind::Contract(_), Some(first)) => {
                let template = "A side of `{0}` has the contracts `{1}` and `{2}`, and may have \
                                one.\nDeclare a contract that `extends` both, and name that.";
                let words = [Name(tuple), Name(first), Name(member.ty)];
                Message::new(Code::Misuse, template, &words).raise();
            }
            _ => {
                let template = "A side of `{0}` names `{1}`, which no entity can have.\n\
                                Name a component or a contract.";
                Message::new(Code::Misuse, template, &[Name(tuple), Name(member.ty)]).raise();
            }
        }
    });
}
