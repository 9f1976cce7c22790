//! What only a load asks of a storage. It fills one that is its own, checks that, and then moves it over.

use super::Storage;
use super::column::Column;
use super::ids::{ComponentId, TableId};
use super::insert::{Insertion, Values};
use super::rows::saved::RevivedRows;
use super::ticks::Writers;
use super::watch::Watch;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::term::Change;
use crate::meta::type_info::DefaultFn;
use crate::storage::loader::check;

const CHANGES: [Change; 2] = [Change::Added, Change::Changed];

/// One row of some bare columns.
///
/// Invariant: it owns the value in `row` of each.
struct LooseRow<'a>(&'a [Column], usize);

// SAFETY: the invariant. The columns do not change, so neither does their order.
unsafe impl Values for LooseRow<'_> {
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        (self.0.iter()).for_each(|column| visitor(column.at(self.1), column.size()));
    }
}

/// The plans that were made so far for one list of components, by the table that each starts from.
#[derive(Default)]
struct Plans(rustc_hash::FxHashMap<Option<TableId>, Insertion>);

impl Storage {
    /// Gives the entities of `rows` their values, one at a time, wherever those types are kept now. If
    /// `spawns`, it also makes the entities alive, whose ids are neither alive nor free.
    pub(crate) fn pour(&mut self, rows: RevivedRows, spawns: bool) -> Result<(), Error> {
        let ids: Vec<_> = rows.types().map(|ty| self.ids[&ty.id()]).collect();
        if !spawns {
            let mut slots: Vec<_> = rows.entities.iter().map(|it| it.index()).collect();
            slots.sort_unstable();
            let lacks = |it: &Entity| {
                self.entities.locate(*it).is_some()
                    && ids.iter().all(|id| self.cell_of(*it, *id).is_none())
            };
            let holds = slots.is_sorted_by(|a, b| a < b) && rows.entities.iter().all(lacks);
            check(
                holds,
                "a sparse component is on a dead entity, or twice on one",
            )?;
        }
        let (mut columns, mut records) = (Vec::new(), Vec::new());
        for (column, id) in rows.columns.into_iter().zip(&ids) {
            for (stamps, change) in column.stamps.into_iter().zip(CHANGES) {
                if let Some(stamps) = stamps {
                    self.watch(Watch::Of(column.values.ty().id(), change));
                    records.extend((!column.is_reset).then_some((*id, change, stamps)));
                }
            }
            columns.push(column.values.into_column());
        }
        if rows.inserted.is_some() {
            self.watch(Watch::Inserts);
        }
        let mut plans = Plans::default();
        for (row, &entity) in rows.entities.iter().enumerate() {
            let from = self.entities.locate(entity);
            let source = from.map(|it| it.table);
            let plan =
                (plans.0.entry(source)).or_insert_with(|| self.plan_insertion(source, &ids, &[]));
            // SAFETY: the plan is for that table and these columns, whose values are each taken once.
            unsafe {
                match from {
                    Some(from) => self.insert(entity, from, plan, LooseRow(&columns, row)),
                    None => self.spawn(entity, plan, LooseRow(&columns, row)),
                }
            }
            for (id, change, saved) in &records {
                let (column, at) = self.cell_of(entity, *id).expect("it was just inserted");
                (column.stamps(*change).expect("it is watched")).set(
                    at,
                    saved.get(row),
                    Writers::OneTick,
                );
            }
            if let (Some(saved), Some(at)) = (&rows.inserted, self.entities.locate(entity)) {
                let stamps = self.table(at.table).rows.inserted().expect("it is watched");
                stamps.set(at.row(), saved.get(row), Writers::OneTick);
            }
        }
        Ok(())
    }

    /// The entities that have `component`, in the order of their rows.
    pub(crate) fn entities_with(&self, component: ComponentId) -> Vec<Entity> {
        let tables = self
            .tables
            .iter()
            .filter(|it| it.components.contains(&component));
        let sets = self.sparse.iter().filter(|it| it.component() == component);
        let rows = tables.map(|it| &it.rows).chain(sets.map(|it| it.rows()));
        rows.flat_map(|it| it.entities()).copied().collect()
    }

    /// Gives each of the live `entities` the defaults of those components that it lacks.
    pub(crate) fn fill_in(&mut self, entities: &[Entity], defaults: &[(ComponentId, DefaultFn)]) {
        let mut plans = Plans::default();
        for &entity in entities {
            let from = self.entities.locate(entity).expect("it is alive");
            let source = Some(from.table);
            let plan = (plans.0.entry(source))
                .or_insert_with(|| self.plan_insertion(source, &[], defaults));
            // SAFETY: the plan is for that table, and for no values.
            unsafe { self.insert(entity, from, plan, LooseRow(&[], 0)) };
        }
    }

    /// Takes over the contents of `staged`, which has met the same types in the same order, and starts a
    /// new epoch. It gives the old contents.
    ///
    /// # Safety
    /// No `Insertion` or `Removal` that was planned so far is used again.
    pub(crate) unsafe fn adopt(&mut self, mut staged: Self) -> Self {
        assert!(self.types.len() >= staged.types.len());
        for (position, own) in self.types.iter_mut().enumerate() {
            let theirs = staged.types.get(position);
            assert!(theirs.is_none_or(|it| it.ty.id() == own.ty.id()));
            own.sparse = theirs.and_then(|it| it.sparse);
        }
        self.forget_holders();
        staged.forget_holders();
        self.entities.swap_with(&mut staged.entities);
        core::mem::swap(&mut self.tables, &mut staged.tables);
        core::mem::swap(&mut self.by_components, &mut staged.by_components);
        core::mem::swap(&mut self.sparse, &mut staged.sparse);
        core::mem::swap(&mut self.awaited, &mut staged.awaited);
        for table in &mut self.tables {
            table.observed = table
                .components
                .iter()
                .any(|id| self.types[id.index()].observed);
        }
        self.now = self.now.max(staged.now);
        self.keep_records_up();
        self.new_epoch();
        self.apply_watches();
        self.exposures += 1;
        staged
    }
}
