//! Calling the function of an index, with the types of its terms erased.

use core::marker::PhantomData;

use crate::meta::entity::Entity;
use crate::parallel::batches::{Batches, share_mut};
use crate::query::data::QueryData;
use crate::query::filter::{QueryFilter, SystemTicks};
use crate::query::scan::{Intent, RowRange, Scan};
use crate::query::state::{QueryStateOf, matches_of};
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::storage::{Storage, TableId};
use crate::system::signature::copy_of;

/// Fewer entities than this are evaluated by one thread.
pub(super) const WORTH_THREADS: usize = 4096;

/// A query and a function of its items. A value is used with one storage only.
pub trait Source<O>: Send + Sync {
    fn refresh(&mut self, storage: &Storage);

    /// The tables that matched at the last `refresh`.
    fn tables(&self) -> &[TableId];

    /// # Safety
    /// The invariant of a [`Reader`] holds for `self` and `storage`, here and in the methods below.
    unsafe fn contains(&self, storage: &Storage, entity: Entity) -> bool;

    /// # Safety
    /// As for `contains`.
    unsafe fn count(&self, storage: &Storage) -> usize;

    /// # Safety
    /// As for `contains`.
    unsafe fn evaluate(&self, storage: &Storage, part: Part<'_>, results: &mut Vec<(Entity, O)>);
}

/// The entities to evaluate. Those that do not match are passed over.
pub enum Part<'a> {
    Rows(RowRange),
    Entities(&'a [Entity]),
}

/// The source whose query has the terms `D` and the filter `F`, and whose function is `C`.
///
/// Invariant: a `C` has existed in a constant.
pub(super) struct Function<D: QueryData, F: QueryFilter, C> {
    matches: QueryStateOf<D, F>,
    body: PhantomData<fn() -> C>,
}

impl<D: QueryData + 'static, F: QueryFilter + 'static, C: Copy + 'static> Function<D, F, C> {
    /// Only `index_definition` names this, and it is given a `C` in a constant.
    pub(super) fn make<O>() -> Box<dyn Source<O>>
    where
        C: for<'a> Fn(D::Arg<'a>) -> O,
    {
        Box::new(Self {
            matches: matches_of::<D, F>(),
            body: PhantomData,
        })
    }

    /// # Safety
    /// The source was refreshed with `storage`, which has not changed since.
    #[inline(always)]
    unsafe fn scan<'w>(&self, storage: &'w Storage) -> Scan<'w, '_, D, F> {
        // SAFETY: the caller promises that the matches are current.
        unsafe { Scan::new(storage, &self.matches, SystemTicks::at(Tick::NEVER)) }
    }
}

impl<D, F, C, O> Source<O> for Function<D, F, C>
where
    D: QueryData + 'static,
    F: QueryFilter + 'static,
    C: for<'a> Fn(D::Arg<'a>) -> O + Copy + 'static,
{
    fn refresh(&mut self, storage: &Storage) {
        self.matches.refresh(storage);
    }

    fn tables(&self) -> &[TableId] {
        self.matches.tables().ids()
    }

    unsafe fn contains(&self, storage: &Storage, entity: Entity) -> bool {
        // SAFETY: a reader's source is current for its storage.
        unsafe { self.scan(storage) }.find(entity).is_some()
    }

    unsafe fn count(&self, storage: &Storage) -> usize {
        // SAFETY: a reader's source is current for its storage.
        unsafe { self.scan(storage) }.count()
    }

    unsafe fn evaluate(&self, storage: &Storage, part: Part<'_>, results: &mut Vec<(Entity, O)>) {
        // SAFETY: a reader's source is current for its storage, and a `C` has existed in a constant.
        let (scan, body) = unsafe { (self.scan(storage), copy_of::<C>()) };
        let mut visit = |fetch: &D::Fetch, row: Row<'_>| {
            // SAFETY: the row matches, the terms of a reader only read, and nothing writes their data.
            let item = unsafe { D::item(fetch, row, Tick::NEVER) };
            results.push((row.entity, body(D::arg(item))));
        };
        match part {
            Part::Rows(range) => scan.sweep(range, Intent::Read, visit),
            Part::Entities(entities) => {
                let rows = entities.iter().filter_map(|entity| scan.find(*entity));
                rows.for_each(|(fetch, row)| visit(fetch, row));
            }
        }
    }
}

/// A source that is ready to be evaluated.
///
/// Invariant: the source is current for `storage`. Its terms only read, and for `'a` nothing writes what
/// they read on the rows that match.
pub struct Reader<'a, O> {
    source: &'a dyn Source<O>,
    storage: &'a Storage,
}

/// The results of the function, in a buffer for each batch. The buffers keep their memory.
pub struct Results<O>(Vec<Vec<(Entity, O)>>);

impl<O> Default for Results<O> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<O: Send> Results<O> {
    /// Gives what `evaluate` finds in each of `count` batches.
    fn collect<F: Fn(usize, &mut Vec<(Entity, O)>) + Sync>(
        &mut self,
        count: usize,
        evaluate: F,
    ) -> impl Iterator<Item = (Entity, O)> + use<'_, O, F> {
        self.0.resize_with(count.max(self.0.len()), Vec::new);
        share_mut(self.0[..count].iter_mut().enumerate(), |(batch, buffer)| {
            // The buffers' lengths share cache lines, so each thread works on its own stack.
            let mut results = core::mem::take(buffer);
            results.clear();
            evaluate(batch, &mut results);
            *buffer = results;
        });
        self.0[..count].iter_mut().flat_map(|it| it.drain(..))
    }
}

impl<'a, O: Send> Reader<'a, O> {
    /// # Safety
    /// `source` is used with `storage` only. Its terms only read, and for `'a` nothing writes what they
    /// read on the rows that match.
    pub(super) unsafe fn new(source: &'a mut dyn Source<O>, storage: &'a Storage) -> Self {
        source.refresh(storage);
        Self { source, storage }
    }

    pub(super) fn tables(&self) -> &[TableId] {
        self.source.tables()
    }

    pub(super) fn contains(&self, entity: Entity) -> bool {
        // SAFETY: this is a reader's source and storage.
        unsafe { self.source.contains(self.storage, entity) }
    }

    /// The number of entities that match.
    pub(super) fn count(&self) -> usize {
        // SAFETY: this is a reader's source and storage.
        unsafe { self.source.count(self.storage) }
    }

    fn evaluate(&self, part: Part<'_>, results: &mut Vec<(Entity, O)>) {
        // SAFETY: this is a reader's source and storage.
        unsafe { self.source.evaluate(self.storage, part, results) }
    }

    /// The result for each entity that matches.
    pub(super) fn all(&self, results: &mut Results<O>) -> impl Iterator<Item = (Entity, O)> {
        let lens = self.tables().iter().map(|id| self.storage.table(*id).len());
        let batches = (lens.clone().sum::<usize>() > WORTH_THREADS).then(|| Batches::new(lens));
        let count = batches.as_ref().map_or(1, Batches::count);
        results.collect(count, move |batch, results| match &batches {
            Some(batches) => (batches.parts(batch)).for_each(|(table, rows)| {
                self.evaluate(Part::Rows(RowRange::of(table, rows)), results)
            }),
            None => self.evaluate(Part::Rows(RowRange::ALL), results),
        })
    }

    /// The result for each of `entities` that matches.
    pub(super) fn of(
        &self,
        entities: &[Entity],
        results: &mut Results<O>,
    ) -> impl Iterator<Item = (Entity, O)> {
        let batches = entities.chunks(WORTH_THREADS);
        results.collect(batches.len(), move |batch, results| {
            let entities = batches.clone().nth(batch).unwrap_or_default();
            self.evaluate(Part::Entities(entities), results);
        })
    }
}
