//! The entities that have one set of table components.

use core::any::TypeId;

use super::ids::{ComponentId, TypeMap};
use super::rows::{ColumnId, Rows};
use super::sparse_set::SparseId;
use crate::meta::type_info::CastFn;

/// Where a table's entities keep one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StorageLocation {
    Column(ColumnId),
    /// Only some of them may have it.
    Sparse(SparseId),
}

/// A component that implements some contract.
#[derive(Clone, Copy)]
pub(crate) struct Implementer {
    pub(crate) component: ComponentId,
    pub(crate) home: StorageLocation,
    pub(crate) cast: CastFn,
}

/// The entities that have exactly one set of table components: what other libraries call an archetype.
pub struct Table {
    pub(crate) rows: Rows,
    /// One for each column, in the order in which they reached the table's first entity. That order
    /// follows from the program's calls alone, which the order of ids does not.
    pub(super) components: Box<[ComponentId]>,
    pub(super) by_type: TypeMap<ColumnId>,
    /// For each contract, the implementers that an entity here may have, in name order.
    pub(super) contracts: Vec<(TypeId, Vec<Implementer>)>,
    /// Some column's type is [observed](super::Storage::mark_observed).
    pub(crate) observed: bool,
}

impl Table {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline]
    pub(crate) fn components(&self) -> &[ComponentId] {
        &self.components
    }

    #[inline]
    pub(crate) fn find(&self, id: TypeId) -> Option<ColumnId> {
        self.by_type.get(&id).copied()
    }

    #[inline]
    pub(crate) fn has<T: 'static>(&self) -> bool {
        self.by_type.contains_key(&TypeId::of::<T>())
    }

    pub(crate) fn column_of(&self, component: ComponentId) -> Option<ColumnId> {
        let position = self.components.iter().position(|id| *id == component)?;
        Some(ColumnId(position as u32))
    }

    /// The column of each of `components`, where the table has one.
    pub(super) fn columns_of(&self, components: &[ComponentId]) -> Box<[Option<ColumnId>]> {
        components.iter().map(|id| self.column_of(*id)).collect()
    }

    /// The position of a contract's list, for [`implementers`](Self::implementers).
    pub(crate) fn find_contract(&self, contract: TypeId) -> Option<usize> {
        self.contracts.iter().position(|(id, _)| *id == contract)
    }

    #[inline]
    pub(crate) fn implementers(&self, list: usize) -> &[Implementer] {
        &self.contracts[list].1
    }
}
