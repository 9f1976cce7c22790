//! The links of one tuple or relation, oldest first, with their members, states and event logs.

pub(crate) mod adjacency;
pub(super) mod members;
pub(super) mod saved;

use std::sync::{Arc, OnceLock};

use self::adjacency::{Adjacency, GONE, Position};
use self::members::{MemberId, Members, renumbered};
use crate::error::Failure;
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::meta::type_info::TypeInfo;
use crate::storage::holey_vec::{HoleyVec, Taken};
use crate::storage::ticks::Tick;
use crate::world::cursor::Cursor;
use crate::world::log::{DEFAULT_MAX_BACKLOG, Log};

/// The entities of a pair that [began](crate::Began) or [ended](crate::Ended). They may be dead
/// by now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Pair {
    /// The one on the first side, or the source of a link. Under `unordered` or `symmetric` it is the lower.
    pub a: Entity,
    /// The one on the second side, or the target of a link.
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

/// Which of the two event logs is meant.
#[derive(Clone, Copy)]
pub(super) enum PairEventKind {
    Began,
    Ended,
}

/// A link that ends stays as a *tombstone* until the next compaction, so that no other moves.
///
/// Invariant: `states` has a slot for each link, which is a hole exactly for a tombstone. Links are
/// sorted by birth, and then in [`Members::order`]. The ids of a tombstone may be those of other members.
pub(super) struct Edges {
    pub(super) members: Members,
    links: Vec<Link>,
    states: HoleyVec,
    /// Built on first need, which for many tuples never comes.
    adjacency: OnceLock<Adjacency>,
    /// Indexed by [`PairEventKind`]. A log with no reader is not written.
    pub(super) logs: [Log<Pair>; 2],
    /// Rises whenever the links change.
    revision: u64,
    /// The new position of each link, in the last compaction.
    moves: Vec<Position>,
}

impl Edges {
    pub(super) fn new(ty: &'static TypeInfo) -> Self {
        Self {
            members: Members::default(),
            links: Vec::new(),
            states: HoleyVec::new(ty),
            adjacency: OnceLock::new(),
            logs: Default::default(),
            revision: 1,
            moves: Vec::new(),
        }
    }

    /// The links by position, tombstones included.
    #[inline]
    pub(super) fn links(&self) -> &[Link] {
        &self.links
    }

    /// The number of links that have not ended.
    #[inline]
    pub(super) fn count(&self) -> usize {
        self.states.count()
    }

    /// The positions of the links that have not ended.
    pub(super) fn positions(&self) -> impl Iterator<Item = usize> {
        self.states.runs().flatten()
    }

    /// The address of the state of the link at `position`, unless that has ended.
    #[inline(always)]
    pub(super) fn state(&self, position: usize) -> Option<*mut u8> {
        self.states.get(position)
    }

    #[inline]
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub(super) fn adjacency(&self) -> &Adjacency {
        self.adjacency.get_or_init(|| {
            let links = self.links.iter().enumerate();
            Adjacency::of(
                links.map(|(at, it)| (self.members.entities(it.ids), self.state(at).is_some())),
            )
        })
    }

    /// Grows with room to spare, so that small swings in the number of links allocate nothing. Gives the
    /// room that it has then, if it grew.
    pub(super) fn reserve(&mut self, more: usize) -> Option<usize> {
        let len = self.links.len();
        (len + more > self.links.capacity()).then(|| {
            let more = (more + (len + more) / 8).max(len);
            self.links.reserve_exact(more);
            self.states.reserve(more);
            more
        })
    }

    /// Adds `link` as the youngest, unless `init` returns `false`.
    ///
    /// # Safety
    /// If `init` returns `true`, it has put a state at the address that it got.
    #[inline(always)]
    pub(super) unsafe fn push(&mut self, link: Link, init: impl FnOnce(&Members, *mut u8) -> bool) {
        assert!(self.links.len() < GONE as usize, "there are too many links");
        // SAFETY: the caller guarantees that `init` has written a state if it returns `true`.
        if !unsafe { self.states.push(|target| init(&self.members, target)) } {
            return;
        }
        self.links.push(link);
        (link.ids.into_iter()).for_each(|id| self.members[id].paired = true);
        if let Some(adjacency) = self.adjacency.get_mut() {
            let [source, target] = self.members.entities(link.ids);
            adjacency.push(source, target);
        }
        self.report(PairEventKind::Began, link.ids);
    }

    /// Ends the links at `positions`, in that order, and leaves their members. States are dropped last,
    /// so all of them end even if a destructor panics.
    pub(super) fn remove_all(&mut self, positions: &[Position]) {
        for &position in positions {
            if let Some(adjacency) = self.adjacency.get_mut() {
                adjacency.remove(position);
            }
            self.report(PairEventKind::Ended, self.links[position as usize].ids);
        }
        self.states.remove_all(positions);
    }

    /// Ends one link, releases each of its members that has no other, and gives its state.
    #[inline(always)]
    pub(super) fn unlink(&mut self, position: Position) -> Taken<'_> {
        let ids = self.links[position as usize].ids;
        self.report(PairEventKind::Ended, ids);
        self.adjacency();
        let adjacency = self.adjacency.get_mut().expect("it was just built");
        let [source, target] = adjacency.entities(position);
        let was_last = adjacency.remove(position);
        if was_last[0] {
            self.members.remove_only(source);
        }
        if was_last[1] {
            self.members.remove_only(target);
        }
        self.states.take(position as usize)
    }

    #[inline]
    fn report(&mut self, kind: PairEventKind, ids: [MemberId; 2]) {
        self.revision += 1;
        self.logs[kind as usize].push_if_read(|| Pair::of(self.members.entities(ids)));
    }

    /// Whether over a quarter of the links are tombstones, so that their removals pay for a compaction.
    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.states.holes() > self.links.len() / 4
    }

    /// Whether a caller that has just passed over all links should compact them. With no lists to
    /// renumber, that is quicker than it is for readers to step over more than a few tombstones.
    pub(super) fn is_worth_a_pass(&self) -> bool {
        self.adjacency.get().is_none() && self.states.holes() > self.links.len() / 32
    }

    /// Drops the tombstones, and gives the new position for each old one.
    pub(super) fn compact(&mut self) -> &[Position] {
        let mut moves = core::mem::take(&mut self.moves);
        moves.clear();
        moves.reserve_exact(self.links.capacity());
        self.list_moves(&mut moves);
        let mut kept = 0;
        for run in self.states.runs() {
            self.links.copy_within(run.clone(), kept);
            kept += run.len();
        }
        self.links.truncate(kept);
        self.states.compact();
        if let Some(adjacency) = self.adjacency.get_mut() {
            adjacency.renumber(&moves);
        }
        self.revision += 1;
        self.moves = moves;
        &self.moves
    }

    /// Frees all spare room, given that there are no tombstones. It renumbers the members, and gives the
    /// old id of each.
    pub(super) fn shrink_to_fit(&mut self) -> Vec<MemberId> {
        debug_assert_eq!(self.states.holes(), 0);
        let old_ids = self.members.compact();
        for id in self.links.iter_mut().flat_map(|link| &mut link.ids) {
            *id = renumbered(&old_ids, *id).expect("a link that has not ended has its members");
        }
        self.links.shrink_to_fit();
        self.states.shrink_to_fit();
        self.logs.iter_mut().for_each(Log::shrink_to_fit);
        (self.adjacency, self.moves) = (OnceLock::new(), Vec::new());
        old_ids
    }

    /// Fills the empty `moves` with the position that each link has once the tombstones are gone.
    fn list_moves(&self, moves: &mut Vec<Position>) {
        let mut kept = 0;
        for run in self.states.runs() {
            moves.resize(run.start, GONE);
            moves.extend(kept..kept + run.len() as Position);
            kept += run.len() as Position;
        }
        moves.resize(self.links.len(), GONE);
    }

    #[inline]
    pub(super) fn log(&self, kind: PairEventKind) -> &Log<Pair> {
        &self.logs[kind as usize]
    }

    /// Frees the reports of `kind` that no reader awaits.
    pub(super) fn trim(&mut self, kind: PairEventKind) {
        self.logs[kind as usize].trim();
    }

    /// Adds a reader. The first reader of `Began` is also told of the pairs that exist.
    pub(super) fn subscribe(&mut self, kind: PairEventKind, reader: &'static Type) -> Arc<Cursor> {
        if !self.log(kind).has_readers() {
            self.logs[kind as usize].end_run();
            if let PairEventKind::Began = kind {
                self.report_all_as_new();
            }
        }
        self.logs[kind as usize].subscribe(Some(reader))
    }

    fn report_all_as_new(&mut self) {
        let links = self.states.runs().flat_map(|run| &self.links[run]);
        let pairs = links.map(|it| Pair::of(self.members.entities(it.ids)));
        self.logs[PairEventKind::Began as usize].extend(pairs);
    }

    pub(super) fn end_run(&mut self) {
        self.logs.iter_mut().for_each(Log::end_run);
    }

    pub(super) fn end_frame(&mut self, name: &'static str, failures: &mut Vec<Failure>) {
        for log in &mut self.logs {
            log.end_frame(name, DEFAULT_MAX_BACKLOG, failures);
        }
    }
}
