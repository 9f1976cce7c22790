//! The pairs of one tuple type, oldest first, with their states and their event logs.

use std::sync::Arc;

use super::declare::Rules;
use super::index::{PairCode, PairIndex, Position};
use super::members::{MemberId, Members};
use crate::error::Failure;
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::storage::blob_vec::BlobVec;
use crate::storage::ticks::Tick;
use crate::world::cursor::Cursor;
use crate::world::log::{DEFAULT_MAX_BACKLOG, Log, SavedLog};

/// The entities of a pair that [began](crate::Began) or [ended](crate::Ended). They may be dead
/// by now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pair {
    /// The one on the first side. In an `unordered` tuple it is the lower.
    pub a: Entity,
    /// The one on the second side.
    pub b: Entity,
}

impl Pair {
    fn of([a, b]: [Entity; 2]) -> Self {
        Self { a, b }
    }
}

/// One pair. Its members are on different entities.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) ids: [MemberId; 2],
    pub(super) born: Tick,
}

/// Which of a tuple's two event logs is meant.
#[derive(Clone, Copy)]
pub(super) enum PairEventKind {
    Began,
    Ended,
}

/// Invariant: `states` has a value for each link, and `pair_index` its position. Links are sorted by birth,
/// and then in [`Members::order`].
pub(super) struct PairList {
    links: Vec<Link>,
    states: BlobVec,
    pair_index: PairIndex,
    last_birth: Tick,
    /// Indexed by [`PairEventKind`]. A log with no reader is not written.
    logs: [Log<Pair>; 2],
    /// Rises whenever the links change.
    revision: u64,
    /// Scratch space, like `new`.
    moves: Vec<Position>,
    new: Vec<(PairCode, Position)>,
}

/// A [`PairList`] without its states.
#[derive(Clone)]
pub(super) struct SavedPairList {
    pub(super) links: Vec<Link>,
    pair_index: PairIndex,
    logs: [SavedLog<Vec<Pair>>; 2],
}

/// A guard that adds newly pushed links to the index when it is dropped, so also after a panic.
struct IndexOnDrop<'a>(&'a mut PairList);

impl Drop for IndexOnDrop<'_> {
    fn drop(&mut self) {
        let PairList {
            links,
            pair_index,
            new,
            ..
        } = self.0;
        let added = pair_index.codes().len()..links.len();
        new.extend(added.map(|at| (PairCode::of(links[at].ids), at as Position)));
        new.sort_unstable_by_key(|(code, _)| *code);
        pair_index.insert(new);
        new.clear();
    }
}

impl PairList {
    pub(super) fn new(rules: &'static Rules) -> Self {
        Self {
            links: Vec::new(),
            states: BlobVec::new(&rules.value),
            pair_index: PairIndex::default(),
            last_birth: Tick::NEVER,
            logs: Default::default(),
            revision: 1,
            moves: Vec::new(),
            new: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn links(&self) -> &[Link] {
        &self.links
    }

    /// The address of the state of the link at `position`.
    #[inline(always)]
    pub(super) fn state(&self, position: usize) -> *mut u8 {
        self.states.at(position)
    }

    #[inline]
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub(super) fn pair_index(&self) -> &PairIndex {
        &self.pair_index
    }

    /// Grows with room to spare, so that small swings in the number of pairs allocate nothing.
    fn reserve(&mut self, more: usize) {
        let len = self.links.len();
        if len + more > self.links.capacity() {
            let more = (more + (len + more) / 8).max(len);
            self.links.reserve_exact(more);
            self.states.reserve(more);
            self.pair_index.reserve(more);
        }
    }

    /// Adds `pairs`, which must be new, as the youngest. If `init` panics, the pairs added so far stay.
    ///
    /// # Safety
    /// If `init` returns `true`, it has put a state at the address that it got.
    pub(super) unsafe fn add(
        &mut self,
        members: &mut Members,
        pairs: &mut [PairCode],
        now: Tick,
        init: impl Fn(&Members, [MemberId; 2], *mut u8) -> bool,
    ) {
        if pairs.is_empty() {
            return;
        }
        pairs.sort_unstable_by(|x, y| members.order(x.pair(), y.pair()));
        let (born, logged) = (
            now.max(self.last_birth.plus(1)),
            self.prepare(PairEventKind::Began),
        );
        self.last_birth = born;
        self.reserve(pairs.len());
        let IndexOnDrop(pair_list) = &mut IndexOnDrop(self);
        for slots in pairs.iter().map(|code| code.pair()) {
            // SAFETY: the caller guarantees that `init` has written a state if it returns `true`.
            if !unsafe { pair_list.states.push(|target| init(members, slots, target)) } {
                continue;
            }
            pair_list.links.push(Link { ids: slots, born });
            slots.into_iter().for_each(|it| members[it].paired = true);
            if logged {
                pair_list.logs[PairEventKind::Began as usize]
                    .push(Pair::of(members.entities(slots)));
            }
        }
    }

    /// Removes the links at `positions`, which are ascending. States are dropped last, so the list stays
    /// consistent if a destructor panics.
    pub(super) fn remove(&mut self, members: &Members, positions: &[Position]) {
        let Some(&first) = positions.first() else {
            return;
        };
        let (mut kept, logged) = (first as usize, self.prepare(PairEventKind::Ended));
        self.moves.clear();
        self.moves.reserve_exact(self.links.capacity());
        self.moves.extend(0..first);
        for (index, &position) in positions.iter().enumerate() {
            let position = position as usize;
            let ids = self.links[position].ids;
            if logged {
                self.logs[PairEventKind::Ended as usize].push(Pair::of(members.entities(ids)));
            }
            let next = positions.get(index + 1).map(|it| *it as usize);
            let staying = position + 1..next.unwrap_or(self.links.len());
            self.links.copy_within(staying.clone(), kept);
            self.states.move_down(staying.clone(), kept);
            self.moves.push(PairIndex::GONE);
            self.moves
                .extend(kept as Position..(kept + staying.len()) as Position);
            kept += staying.len();
        }
        self.pair_index.renumber(&self.moves);
        self.links.truncate(kept);
        self.states.truncate(kept);
    }

    /// Starts a change to the links, and returns whether the log of `kind` has readers.
    fn prepare(&mut self, kind: PairEventKind) -> bool {
        self.revision += 1;
        self.logs[kind as usize].trim();
        self.logs[kind as usize].has_readers()
    }

    #[inline]
    pub(super) fn log(&self, kind: PairEventKind) -> &Log<Pair> {
        &self.logs[kind as usize]
    }

    /// Adds a reader. The first reader of `Began` is also told of the pairs that exist.
    pub(super) fn subscribe(
        &mut self,
        members: &Members,
        kind: PairEventKind,
        reader: &'static Type,
    ) -> Arc<Cursor> {
        let log = &mut self.logs[kind as usize];
        if !log.has_readers() {
            log.end_run();
            if let PairEventKind::Began = kind {
                let entities = self.links.iter().map(|it| members.entities(it.ids));
                log.extend(entities.map(Pair::of));
            }
        }
        log.subscribe(Some(reader))
    }

    pub(super) fn end_run(&mut self) {
        self.logs.iter_mut().for_each(Log::end_run);
    }

    pub(super) fn end_frame(&mut self, tuple: &'static str, failures: &mut Vec<Failure>) {
        for log in &mut self.logs {
            log.end_frame(tuple, DEFAULT_MAX_BACKLOG, failures);
        }
    }

    /// The positions of the links from a member of `a` to one of `b`.
    pub(super) fn between<'a>(
        &'a self,
        members: &'a Members,
        [a, b]: [Entity; 2],
    ) -> impl Iterator<Item = usize> + 'a {
        let of = move |entity| {
            members
                .at(entity)
                .filter(move |it| members[*it].entity == entity)
        };
        of(a).flat_map(move |a| {
            of(b).filter_map(move |b| self.pair_index.position(PairCode::of([a, b])))
        })
    }

    pub(super) fn save(&self) -> SavedPairList {
        SavedPairList {
            links: self.links.clone(),
            pair_index: self.pair_index.clone(),
            logs: self
                .logs
                .each_ref()
                .map(|log| log.save(|items| items.concat())),
        }
    }

    /// Restores `saved`, with one of `states` for each link, and returns the old states.
    pub(super) fn restore(&mut self, saved: SavedPairList, states: BlobVec) -> BlobVec {
        (self.links, self.pair_index) = (saved.links, saved.pair_index);
        for (log, saved) in self.logs.iter_mut().zip(saved.logs) {
            log.restore(saved);
        }
        self.revision += 1;
        core::mem::replace(&mut self.states, states)
    }
}
