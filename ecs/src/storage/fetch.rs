//! Finding one component or contract in the rows of a table.

use core::any::TypeId;
use core::ops::Range;
use core::ptr::NonNull;

use super::column::Column;
use super::rows::ColumnId;
use super::sparse_set::SparseId;
use super::table::{Implementer, StorageLocation, Table};
use super::ticks::{ChangeTicks, Tick};
use super::{ComponentId, Storage};
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::meta::type_info::ErasedDynPtr;

/// Which implementer of a contract is meant: a position in its table's list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member(pub(crate) usize);

impl Member {
    /// For places that are [dense](ComponentFetch::is_dense), and for terms with no contract.
    pub(crate) const ONLY: Self = Self(usize::MAX);

    #[inline]
    pub(crate) fn position(self) -> usize {
        if self == Self::ONLY { 0 } else { self.0 }
    }
}

/// One live entity.
#[derive(Clone, Copy)]
pub struct Row<'w> {
    pub(crate) storage: &'w Storage,
    pub(crate) table: &'w Table,
    pub(crate) index: usize,
    pub(crate) entity: Entity,
    pub(crate) member: Member,
}

impl<'w> Row<'w> {
    /// The row of `entity`, which is at `index` in `table`.
    #[inline(always)]
    pub(crate) fn new(
        storage: &'w Storage,
        table: &'w Table,
        index: usize,
        entity: Entity,
    ) -> Self {
        Self {
            storage,
            table,
            index,
            entity,
            member: Member::ONLY,
        }
    }

    #[inline(always)]
    pub(crate) fn of(storage: &'w Storage, entity: Entity) -> Option<Self> {
        let location = storage.entities.locate(entity)?;
        // SAFETY: the invariant of `Storage`: a live entity's table exists.
        let table = unsafe { storage.tables().get_unchecked(location.table.index()) };
        Some(Self::new(storage, table, location.row(), entity))
    }

    #[inline]
    pub(crate) fn cell(self, home: StorageLocation) -> Option<(&'w Column, usize)> {
        self.storage.cell(self.table, self.index, self.entity, home)
    }
}

/// Where one table's entities keep a component, or the implementers of a contract.
///
/// It stays valid while the storage's version does, and is used only with rows of its own table.
pub trait ComponentFetch: Copy + Send + Sync + 'static {
    /// Every place of this type [is dense](Self::is_dense).
    const DENSE: bool;

    /// What a reader keeps of it. Less makes a look-up quicker.
    type ForReading: Copy + Send + Sync + 'static;

    /// Drops what only a writer needs.
    fn for_reading(self) -> Self::ForReading;

    /// The place again, except that it may give no stamps.
    fn of_reader(kept: Self::ForReading) -> Self;

    /// `None` if no entity of `table` can have `ty`.
    fn find(storage: &Storage, table: &Table, ty: TypeId) -> Option<Self>;

    /// Every row has exactly one value.
    #[inline(always)]
    fn is_dense(&self) -> bool {
        Self::DENSE
    }

    /// How many values a row may have, if this is a contract.
    #[inline(always)]
    fn members(&self, _: &Table) -> Option<usize> {
        None
    }

    /// Which member `component` is, if this is a contract that it implements.
    #[inline(always)]
    fn member_for(&self, _: &Table, _: ComponentId) -> Option<Member> {
        None
    }

    /// Whether `row` has its member.
    fn has(&self, row: Row<'_>) -> bool;

    /// Whether `row` has any member.
    #[inline(always)]
    fn has_any(&self, row: Row<'_>) -> bool {
        self.has(row)
    }

    /// The address of the value, for a component of this size.
    ///
    /// # Safety
    /// The place is current, and `row` has the value.
    unsafe fn address(&self, row: Row<'_>, size: usize) -> *mut u8;

    /// The stamps that cover the value of `row`, and its position in them.
    fn stamps<'w>(&self, row: Row<'w>, change: Change) -> Option<(&'w ChangeTicks, usize)>;

    /// The latest such change to any member of `row`.
    #[inline(always)]
    fn last(&self, row: Row<'_>, change: Change) -> Tick {
        self.stamps(row, change)
            .map_or(Tick::NEVER, |(stamps, index)| stamps.get(index))
    }

    /// The stamps that cover all rows of `table`, if one column has all their values.
    fn column_stamps<'w>(&self, table: &'w Table, change: Change) -> Option<&'w ChangeTicks>;

    /// Records a write to all of `rows` at once, and from then on gives no stamps. Only if dense.
    fn claim(&mut self, table: &Table, rows: Range<usize>, now: Tick);
}

macro_rules! readers_keep_all {
    () => {
        type ForReading = Self;

        #[inline(always)]
        fn for_reading(self) -> Self {
            self
        }

        #[inline(always)]
        fn of_reader(kept: Self) -> Self {
            kept
        }
    };
}

/// A component in a column.
#[derive(Clone, Copy)]
pub struct InTable {
    data: FirstValue,
    column: ColumnId,
    stamped: bool,
}

/// Where a column's values start.
#[derive(Clone, Copy)]
pub struct FirstValue(NonNull<u8>);

// SAFETY: it is only an address, of values that are `Send + Sync`.
unsafe impl Send for FirstValue {}
// SAFETY: `&self` gives only a raw address, and whoever reads through it holds the borrow.
unsafe impl Sync for FirstValue {}

impl InTable {
    #[inline]
    fn new(table: &Table, column: ColumnId) -> Self {
        let values = table.rows.column(column);
        Self {
            data: FirstValue(values.first()),
            column,
            stamped: values.stamps.iter().any(Option::is_some),
        }
    }
}

impl ComponentFetch for InTable {
    const DENSE: bool = true;
    type ForReading = FirstValue;

    #[inline(always)]
    fn for_reading(self) -> FirstValue {
        self.data
    }

    #[inline(always)]
    fn of_reader(data: FirstValue) -> Self {
        Self {
            data,
            column: ColumnId(0),
            stamped: false,
        }
    }

    #[inline]
    fn find(_: &Storage, table: &Table, ty: TypeId) -> Option<Self> {
        Some(Self::new(table, table.find(ty)?))
    }

    #[inline(always)]
    fn has(&self, _: Row<'_>) -> bool {
        true
    }

    #[inline(always)]
    unsafe fn address(&self, row: Row<'_>, size: usize) -> *mut u8 {
        // SAFETY: the caller's promise. Saying that it is in bounds spares a vector loop tests for overflow.
        unsafe { self.data.0.as_ptr().add(row.index.unchecked_mul(size)) }
    }

    #[inline(always)]
    fn stamps<'w>(&self, row: Row<'w>, change: Change) -> Option<(&'w ChangeTicks, usize)> {
        Some((self.column_stamps(row.table, change)?, row.index))
    }

    #[inline(always)]
    fn column_stamps<'w>(&self, table: &'w Table, change: Change) -> Option<&'w ChangeTicks> {
        if self.stamped {
            table.rows.column(self.column).stamps(change)
        } else {
            None
        }
    }

    #[inline(always)]
    fn claim(&mut self, table: &Table, rows: Range<usize>, now: Tick) {
        if !rows.is_empty()
            && let Some(stamps) = self.column_stamps(table, Change::Changed)
        {
            stamps.set_all(rows, now);
        }
        self.stamped = false;
    }
}

/// A `sparse` component.
#[derive(Clone, Copy)]
pub struct InSparseSet(SparseId);

impl ComponentFetch for InSparseSet {
    const DENSE: bool = false;
    readers_keep_all!();

    #[inline]
    fn find(storage: &Storage, _: &Table, ty: TypeId) -> Option<Self> {
        storage.find_sparse(ty).map(Self)
    }

    #[inline]
    fn has(&self, row: Row<'_>) -> bool {
        row.storage.sparse(self.0).row(row.entity).is_some()
    }

    #[inline]
    unsafe fn address(&self, row: Row<'_>, _: usize) -> *mut u8 {
        let (column, index) = row
            .cell(StorageLocation::Sparse(self.0))
            .expect("the row has this component");
        column.at(index)
    }

    #[inline]
    fn stamps<'w>(&self, row: Row<'w>, change: Change) -> Option<(&'w ChangeTicks, usize)> {
        let set = row.storage.sparse(self.0);
        Some((set.column().stamps(change)?, set.row(row.entity)?))
    }

    fn column_stamps<'w>(&self, _: &'w Table, _: Change) -> Option<&'w ChangeTicks> {
        None
    }

    fn claim(&mut self, _: &Table, _: Range<usize>, _: Tick) {}
}

/// The one implementer of a contract that a table has, when it is in a column.
#[derive(Clone, Copy)]
struct Only {
    place: InTable,
    first: ErasedDynPtr,
    size: usize,
}

/// The implementers of a contract.
#[derive(Clone, Copy)]
pub struct InImplementers {
    list: usize,
    only: Option<Only>,
}

impl InImplementers {
    #[inline]
    pub(crate) fn all<'w>(&self, table: &'w Table) -> &'w [Implementer] {
        table.implementers(self.list)
    }

    #[inline]
    fn implementer<'w>(&self, row: Row<'w>) -> &'w Implementer {
        &self.all(row.table)[row.member.position()]
    }

    /// The member of `row` as a trait object.
    ///
    /// # Safety
    /// `C` is this place's contract, up to lifetimes.
    #[inline(always)]
    pub unsafe fn object<C: ?Sized>(&self, row: Row<'_>) -> *mut C {
        if let Some(only) = self.only {
            // SAFETY: the caller vouches that `C` is the contract for which `first` was cast.
            return unsafe { only.first.get::<C>() }
                .wrapping_byte_add(row.index.wrapping_mul(only.size));
        }
        // SAFETY: the row has this implementer, whose cast is to the contract `C`.
        unsafe { (self.implementer(row).cast)(self.address(row, 0)).get() }
    }
}

impl ComponentFetch for InImplementers {
    const DENSE: bool = false;
    readers_keep_all!();

    fn find(_: &Storage, table: &Table, ty: TypeId) -> Option<Self> {
        let list = table.find_contract(ty)?;
        let only = match table.implementers(list) {
            [
                Implementer {
                    home: StorageLocation::Column(column),
                    cast,
                    ..
                },
            ] => {
                let place = InTable::new(table, *column);
                Some(Only {
                    place,
                    first: cast(place.data.0.as_ptr()),
                    size: table.rows.column(*column).size(),
                })
            }
            _ => None,
        };
        Some(Self { list, only })
    }

    #[inline(always)]
    fn is_dense(&self) -> bool {
        self.only.is_some()
    }

    #[inline]
    fn members(&self, table: &Table) -> Option<usize> {
        Some(self.all(table).len())
    }

    fn member_for(&self, table: &Table, component: ComponentId) -> Option<Member> {
        self.all(table)
            .iter()
            .position(|it| it.component == component)
            .map(Member)
    }

    #[inline]
    fn has(&self, row: Row<'_>) -> bool {
        self.only.is_some() || row.cell(self.implementer(row).home).is_some()
    }

    #[inline]
    fn has_any(&self, row: Row<'_>) -> bool {
        self.only.is_some()
            || self
                .all(row.table)
                .iter()
                .any(|it| row.cell(it.home).is_some())
    }

    #[inline]
    unsafe fn address(&self, row: Row<'_>, _: usize) -> *mut u8 {
        let (column, index) = row
            .cell(self.implementer(row).home)
            .expect("the row has this implementer");
        column.at(index)
    }

    #[inline(always)]
    fn stamps<'w>(&self, row: Row<'w>, change: Change) -> Option<(&'w ChangeTicks, usize)> {
        if let Some(only) = &self.only {
            return only.place.stamps(row, change);
        }
        let (column, index) = row.cell(self.implementer(row).home)?;
        Some((column.stamps(change)?, index))
    }

    fn last(&self, row: Row<'_>, change: Change) -> Tick {
        let cells = self
            .all(row.table)
            .iter()
            .filter_map(|it| row.cell(it.home));
        cells
            .filter_map(|(column, index)| Some(column.stamps(change)?.get(index)))
            .max()
            .unwrap_or(Tick::NEVER)
    }

    #[inline]
    fn column_stamps<'w>(&self, table: &'w Table, change: Change) -> Option<&'w ChangeTicks> {
        self.only?.place.column_stamps(table, change)
    }

    #[inline(always)]
    fn claim(&mut self, table: &Table, rows: Range<usize>, now: Tick) {
        if let Some(only) = &mut self.only {
            only.place.claim(table, rows, now);
        }
    }
}
