//! Rows, as a snapshot or a save holds them.

use std::sync::Arc;

use super::Rows;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;
use crate::meta::term::Change;
use crate::meta::type_info::TypeInfo;
use crate::storage::blob_vec::BlobVec;
use crate::storage::loader::Loader;
use crate::storage::saver::{Purpose, Saver, ValuesId};
use crate::storage::ticks::saved::SavedStamps;
use crate::storage::ticks::{ChangeTicks, Tick, Writers};
use crate::storage::value_runs::{Holder, ValueRuns};

/// A table or a sparse set.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedRows {
    /// Shared, since a restore finds most rows where they were and need not copy their ids.
    pub(crate) entities: Arc<Vec<Entity>>,
    pub(crate) columns: Vec<SavedColumn>,
    inserted: Option<SavedStamps>,
    /// It is restored too, or the first spawn after each restore would move every column.
    #[cfg_attr(feature = "serde", serde(skip))]
    capacity: usize,
}

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedColumn {
    pub(crate) name: SavedName,
    values: Option<ValuesId>,
    added: Option<SavedStamps>,
    changed: Option<SavedStamps>,
}

/// Invariant: each column has a value for each entity, and each record a tick.
pub(crate) struct RevivedRows {
    pub(in crate::storage) entities: Arc<Vec<Entity>>,
    pub(in crate::storage) columns: Vec<RevivedColumn>,
    pub(in crate::storage) inserted: Option<Box<ChangeTicks>>,
    capacity: usize,
}

pub(in crate::storage) struct RevivedColumn {
    pub(in crate::storage) values: BlobVec,
    /// By [`Change`].
    pub(in crate::storage) stamps: [Option<Box<ChangeTicks>>; 2],
    /// The values are the defaults of a `transient` type.
    pub(in crate::storage) is_reset: bool,
}

impl SavedRows {
    /// `is_reset` tells whether an entity has a `transient` component, which a load will insert anew.
    ///
    /// # Safety
    /// Nothing writes the values.
    pub(in crate::storage) unsafe fn of(
        rows: &Rows,
        now: Tick,
        is_reset: &dyn Fn(Entity) -> bool,
        saver: &mut Saver<'_>,
    ) -> Result<Self, Error> {
        let is_file = saver.purpose == Purpose::File;
        let renewed = rows.inserted().filter(|_| is_file).cloned();
        if let Some(stamps) = &renewed {
            let reset = (0..rows.len()).filter(|row| is_reset(rows.entities[*row]));
            reset.for_each(|row| stamps.set(row, now, Writers::OneTick));
        }
        let mut columns = Vec::with_capacity(rows.columns.len());
        for column in &rows.columns {
            let runs = vec![(column.data().cast_const(), rows.len())];
            // SAFETY: the column has `len` live values, and the caller keeps writers away.
            let values =
                unsafe { ValueRuns::new(column.ty(), runs, Holder::Entities(&rows.entities)) };
            let stamps = |change| {
                column
                    .stamps(change)
                    .filter(|_| !(is_file && column.ty().vtable.transient))
            };
            columns.push(SavedColumn {
                name: saver.name(column.ty().data),
                values: saver.values(values)?,
                added: SavedStamps::of(stamps(Change::Added), now, saver),
                changed: SavedStamps::of(stamps(Change::Changed), now, saver),
            });
        }
        Ok(Self {
            entities: Arc::new(saver.keeper.keep_ids(&rows.entities)),
            columns,
            inserted: SavedStamps::of(renewed.as_ref().or(rows.inserted()), now, saver),
            capacity: rows.capacity,
        })
    }

    /// No rows, with columns of these names.
    pub(in crate::storage) fn awaited(names: &[Arc<str>]) -> Self {
        let column = |name: &Arc<str>| SavedColumn {
            name: SavedName::Text(name.clone()),
            values: None,
            added: None,
            changed: None,
        };
        Self {
            columns: names.iter().map(column).collect(),
            ..Self::default()
        }
    }

    /// `types` has the type of each column, or `None` for one that is left out.
    pub(crate) fn revive(
        self,
        types: &[Option<&'static TypeInfo>],
        loader: &mut Loader<'_>,
    ) -> Result<RevivedRows, Error> {
        let len = self.entities.len();
        let mut capacity = if loader.is_snapshot() {
            self.capacity
        } else {
            len
        };
        let mut columns = Vec::with_capacity(types.len());
        for (column, ty) in self.columns.into_iter().zip(types) {
            let Some(ty) = ty else {
                loader.pass_over(column.name);
                continue;
            };
            let (values, is_reset) = loader.take_all(column.values, ty, len, capacity)?;
            capacity = capacity.min(values.capacity());
            let revive = |it: Option<SavedStamps>| it.map(|it| it.revive(len, loader)).transpose();
            columns.push(RevivedColumn {
                values,
                stamps: [revive(column.added)?, revive(column.changed)?],
                is_reset,
            });
        }
        Ok(RevivedRows {
            entities: self.entities,
            columns,
            inserted: self.inserted.map(|it| it.revive(len, loader)).transpose()?,
            capacity,
        })
    }
}

impl RevivedRows {
    pub(crate) fn types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.columns.iter().map(|it| it.values.ty())
    }

    /// The same columns, with no rows.
    #[cfg(feature = "serde")]
    pub(crate) fn without_rows(&self) -> Self {
        let column = |ty| RevivedColumn {
            values: BlobVec::new(ty),
            stamps: [None, None],
            is_reset: false,
        };
        Self {
            entities: Arc::default(),
            columns: self.types().map(column).collect(),
            inserted: None,
            capacity: 0,
        }
    }
}

impl Rows {
    /// Becomes `new`, which has the same columns, and leaves its old values there. If `has_ids`, it has
    /// the new ids already.
    pub(in crate::storage) fn restore(&mut self, new: &mut RevivedRows, has_ids: bool) {
        assert!((self.columns.iter().map(|it| it.ty().id())).eq(new.types().map(TypeInfo::id)));
        assert!(!has_ids || self.len() == new.entities.len());
        for (column, new) in self.columns.iter_mut().zip(&mut new.columns) {
            // SAFETY: the column owns `len` values, and the length is set anew below.
            unsafe { new.values.swap_with(column, self.entities.len()) };
            column.stamps = core::mem::take(&mut new.stamps);
        }
        if !has_ids {
            match Arc::get_mut(&mut new.entities) {
                Some(entities) => self.entities = core::mem::take(entities),
                None => self.entities.clone_from(&new.entities),
            }
        }
        self.entities
            .reserve_exact(new.capacity - self.entities.len());
        (self.capacity, self.inserted) = (new.capacity, new.inserted.take());
        let stamped = self.all_stamps().next().is_some();
        self.stamped = stamped;
    }
}
