//! How components, tuples and contracts are related through `implements`, `extends` and `excludes`.

use super::buffer::{each, found};
use crate::meta::data::{Data, DataKind, Role};
use crate::meta::key::Type;

impl Data {
    pub(crate) const fn is_contract(&self) -> bool {
        matches!(self.kind, DataKind::Contract(_))
    }

    pub(super) const fn is_kind(&self) -> bool {
        matches!(&self.kind, DataKind::Component(it) if matches!(it.role, Role::Kind))
    }

    pub(super) const fn is_configuration(&self) -> bool {
        matches!(&self.kind, DataKind::Resource(it) if it.configuration)
    }

    pub(super) const fn is_read_only(&self) -> bool {
        match &self.kind {
            DataKind::Component(component) => component.read_only,
            DataKind::Contract(contract) => contract.read_only,
            _ => false,
        }
    }

    /// The contracts that it names in `implements` or `extends`.
    pub(super) const fn parents(&self) -> &'static [&'static Data] {
        match &self.kind {
            DataKind::Component(component) => component.implements,
            DataKind::Contract(contract) => contract.extends,
            DataKind::Tuple(tuple) => tuple.implements,
            DataKind::Resource(_) | DataKind::Event => &[],
        }
    }

    /// The kinds that may carry it. Empty means any entity.
    pub(super) const fn carriers(&self) -> &'static [&'static Type] {
        match &self.kind {
            DataKind::Component(component) => component.on,
            _ => &[],
        }
    }

    /// Whether an entity of this kind may carry it.
    pub(super) const fn fits_kind(&self, kind: &Type) -> bool {
        each!(for carrier in self.carriers() {
            if carrier.is(kind) {
                return true;
            }
        });
        self.carriers().is_empty()
    }

    /// Whether it is `ty`, or is listed under the contract `ty`.
    pub(super) const fn implies(&self, ty: &Type) -> bool {
        if self.ty.key.0 == ty.key.0 {
            return true;
        }
        each!(for parent in self.parents() {
            if parent.implies(ty) {
                return true;
            }
        });
        false
    }

    /// A contract that `self` implies, and a contract that the first excludes and `other` implies.
    pub(super) const fn exclusion(&self, other: &Self) -> Option<(&'static Type, &'static Type)> {
        if let DataKind::Contract(contract) = &self.kind {
            each!(for excluded in contract.excludes {
                if other.implies(excluded) {
                    return Some((self.ty, excluded));
                }
            });
        }
        each!(for parent in self.parents() {
            found!(parent.exclusion(other));
        });
        None
    }

    /// Whether borrows of the two can reach one value.
    pub(super) const fn overlaps(&self, other: &Self) -> bool {
        if self.ty.key.0 == other.ty.key.0 {
            return true;
        }
        match (&self.kind, &other.kind) {
            (DataKind::Contract(_), DataKind::Contract(_)) => {
                self.exclusion(other).is_none() && other.exclusion(self).is_none()
            }
            (DataKind::Contract(_), _) => other.implies(self.ty),
            (_, DataKind::Contract(_)) => self.implies(other.ty),
            _ => false,
        }
    }
}
