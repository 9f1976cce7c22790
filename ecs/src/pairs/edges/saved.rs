//! Links and their logs, as a snapshot or a save holds them.

use std::sync::OnceLock;

use super::members::{MemberId, Members};
use super::{Edges, Link, Pair, PairEventKind};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::storage::holey_vec::HoleyVec;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{SavedTick, Saver, ValuesId};
use crate::storage::ticks::Tick;
use crate::storage::value_runs::Holder;
use crate::world::log::Log;
use crate::world::log::saved::{ReaderIds, RestoredReaders, SavedLog};

/// The links that have not ended, oldest first.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::pairs) struct SavedLinks {
    pub(in crate::pairs) ends: Vec<[Entity; 2]>,
    born: Vec<SavedTick>,
    values: Option<ValuesId>,
}

/// The logs of `Began` and `Ended`.
#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::pairs) struct SavedReports([(Vec<[Entity; 2]>, SavedLog); 2]);

impl SavedReports {
    pub(in crate::pairs) fn of(
        logs: &[Log<Pair>; 2],
        saver: &Saver<'_>,
        readers: &ReaderIds,
    ) -> Self {
        let save = |log: &Log<Pair>| {
            let pairs = log.items().into_iter().flatten();
            (pairs.map(|it| [it.a, it.b]).collect(), log.save(readers))
        };
        saver.record(|| Self(logs.each_ref().map(save)))
    }

    pub(in crate::pairs) fn is_blank(&self) -> bool {
        self.0.iter().all(|(_, log)| log.is_blank())
    }

    pub(in crate::pairs) fn check(&self) -> Result<(), Error> {
        self.0
            .iter()
            .try_for_each(|(pairs, log)| log.check(pairs.len()))
    }

    pub(in crate::pairs) fn restore(
        self,
        logs: &mut [Log<Pair>; 2],
        readers: &mut RestoredReaders,
    ) {
        for (log, (pairs, saved)) in logs.iter_mut().zip(self.0) {
            log.restore(saved, pairs.into_iter().map(Pair::of).collect(), readers);
        }
    }
}

impl SavedLinks {
    /// Edges with these links, whose members have `ids`, and with new logs.
    pub(in crate::pairs) fn revive(
        &self,
        ty: &'static TypeInfo,
        members: Members,
        ids: Vec<[MemberId; 2]>,
        loader: &mut Loader<'_>,
    ) -> Result<Edges, Error> {
        let count = self.ends.len();
        let holds = ids.len() == count && self.born.len() == count && self.born.is_sorted();
        check(holds, "its links are out of order")?;
        let link = |(ids, born): (_, &SavedTick)| Link {
            ids,
            born: loader.tick(*born),
        };
        Ok(Edges {
            members,
            links: ids.into_iter().zip(&self.born).map(link).collect(),
            states: loader.take_all(self.values, ty, count, count)?.0.into(),
            ..Edges::new(ty)
        })
    }
}

impl Edges {
    pub(in crate::pairs) fn live_links(&self) -> impl Iterator<Item = &Link> {
        self.states.runs().flat_map(|run| &self.links[run])
    }

    pub(in crate::pairs) fn add_landmarks(&self, landmarks: &mut Vec<Tick>) {
        for link in self.live_links() {
            if landmarks.last() != Some(&link.born) {
                landmarks.push(link.born);
            }
        }
    }

    /// # Safety
    /// Nothing writes the states meanwhile.
    pub(in crate::pairs) unsafe fn save(
        &self,
        saver: &mut Saver<'_>,
        readers: &ReaderIds,
    ) -> Result<(SavedLinks, SavedReports), Error> {
        let Self {
            members,
            states,
            logs,
            // The others are caches, or are read through `live_links`.
            links: _,
            adjacency: _,
            revision: _,
            moves: _,
        } = self;
        let ends: Vec<_> = self
            .live_links()
            .map(|it| members.entities(it.ids))
            .collect();
        let links = SavedLinks {
            // SAFETY: the caller guarantees that nothing writes the states.
            values: saver.values(unsafe { states.values(Holder::Pairs(&ends)) })?,
            born: self.live_links().map(|it| saver.tick(it.born)).collect(),
            ends,
        };
        Ok((links, SavedReports::of(logs, saver, readers)))
    }

    /// Takes the links of `new`, and gives the old states. With `tells_new_reader`, a reader of `Began`
    /// that the reports do not know is told of the pairs that exist, as a first reader is.
    pub(in crate::pairs) fn restore(
        &mut self,
        new: Self,
        reports: SavedReports,
        tells_new_reader: bool,
        readers: &mut RestoredReaders,
    ) -> HoleyVec {
        let began = PairEventKind::Began as usize;
        let tells =
            tells_new_reader && !reports.0[began].1.has_readers() && self.logs[began].has_readers();
        (self.members, self.links) = (new.members, new.links);
        reports.restore(&mut self.logs, readers);
        self.adjacency = OnceLock::new();
        self.revision += 1;
        let old = core::mem::replace(&mut self.states, new.states);
        if tells {
            self.report_all_as_new();
        }
        old
    }
}
