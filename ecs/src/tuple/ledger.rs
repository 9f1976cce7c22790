//! The pairs of one tuple type, oldest first, with their states and the news of them.

use rustc_hash::FxHashMap;

use super::declare::Rules;
use super::members::{Members, Slot};
use super::readers::Pair;
use super::states::States;
use crate::storage::entity::Entity;
use crate::storage::stamps::Tick;
use crate::world::event::{Cursor, Log, SavedLog};

/// One pair. Its members are on different entities.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub(super) slots: [Slot; 2],
    pub(super) born: Tick,
}

/// What a reader is told of.
#[derive(Clone, Copy)]
pub(super) enum News {
    Began,
    Ended,
}

/// Invariant: `states` has a value for each link, and `births` an entry. Links are sorted by birth,
/// and then in [`Members::order`].
pub(super) struct Ledger {
    links: Vec<Link>,
    states: States,
    /// Only looked up, so its order decides nothing.
    births: FxHashMap<u64, Tick>,
    last_birth: Tick,
    unordered: bool,
    /// By [`News`]. One with no reader is not written.
    logs: [Log<Pair>; 2],
    /// Rises whenever the links change.
    revision: u64,
}

impl Ledger {
    pub(super) fn new(rules: &'static Rules) -> Self {
        Self {
            links: Vec::new(),
            states: States::new(&rules.value),
            births: FxHashMap::default(),
            last_birth: Tick::NEVER,
            unordered: rules.unordered,
            logs: Default::default(),
            revision: 1,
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
    fn key(&self, [a, b]: [Slot; 2]) -> u64 {
        let (a, b) = if self.unordered {
            (a.min(b), a.max(b))
        } else {
            (a, b)
        };
        (a.index() as u64) << 32 | b.index() as u64
    }

    /// Whether these members are paired. If the tuple is `unordered`, so are `slots`.
    #[inline]
    pub(super) fn contains(&self, slots: [Slot; 2]) -> bool {
        self.births.contains_key(&self.key(slots))
    }

    /// The position of the link that has exactly these slots.
    pub(super) fn position(&self, members: &Members, slots: [Slot; 2]) -> Option<usize> {
        let born = self.births.get(&self.key(slots))?;
        let order = |link: &Link| {
            link.born
                .cmp(born)
                .then_with(|| members.order(link.slots, slots))
        };
        self.links.binary_search_by(order).ok()
    }

    /// Adds pairs that it does not have, as the youngest. If `init` panics, those so far stay.
    ///
    /// # Safety
    /// If `init` returns `true`, it has put a state at the address that it got.
    pub(super) unsafe fn add(
        &mut self,
        members: &mut Members,
        pairs: &mut [[Slot; 2]],
        now: Tick,
        init: impl Fn(&Members, [Slot; 2], *mut u8) -> bool,
    ) {
        if pairs.is_empty() {
            return;
        }
        pairs.sort_unstable_by(|x, y| members.order(*x, *y));
        let (born, logged) = (now.max(self.last_birth.plus(1)), self.prepare(News::Began));
        self.last_birth = born;
        self.links.reserve(pairs.len());
        self.states.reserve(pairs.len());
        self.births.reserve(pairs.len());
        for &mut slots in pairs {
            // SAFETY: the caller's promise.
            if !unsafe { self.states.push(|target| init(members, slots, target)) } {
                continue;
            }
            self.links.push(Link { slots, born });
            self.births.insert(self.key(slots), born);
            slots.into_iter().for_each(|it| members[it].paired = true);
            if logged {
                self.logs[News::Began as usize].push(Pair::of(members.entities(slots)));
            }
        }
    }

    /// Removes the links at `positions`, which rise. States are dropped last, so a panic in one leaves
    /// all in order.
    pub(super) fn remove(&mut self, members: &Members, positions: &[usize]) {
        let Some(&first) = positions.first() else {
            return;
        };
        let (mut kept, logged) = (first, self.prepare(News::Ended));
        for (index, &position) in positions.iter().enumerate() {
            let slots = self.links[position].slots;
            self.births.remove(&self.key(slots));
            if logged {
                self.logs[News::Ended as usize].push(Pair::of(members.entities(slots)));
            }
            let next = positions.get(index + 1).copied();
            let staying = position + 1..next.unwrap_or(self.links.len());
            self.links.copy_within(staying.clone(), kept);
            self.states.move_down(staying.clone(), kept);
            kept += staying.len();
        }
        self.links.truncate(kept);
        self.states.truncate(kept);
    }

    /// Starts a change to the links, and tells whether anything reads such news.
    fn prepare(&mut self, news: News) -> bool {
        self.revision += 1;
        self.logs[news as usize].trim();
        self.logs[news as usize].has_readers()
    }

    #[inline]
    pub(super) fn log(&self, news: News) -> &Log<Pair> {
        &self.logs[news as usize]
    }

    /// A new reader. The first to ask what began is told of the pairs that exist.
    pub(super) fn subscribe(&mut self, members: &Members, news: News) -> Cursor {
        let log = &mut self.logs[news as usize];
        if !log.has_readers() {
            log.end_run();
            if let News::Began = news {
                let entities = self.links.iter().map(|it| members.entities(it.slots));
                log.extend(entities.map(Pair::of));
            }
        }
        log.subscribe()
    }

    pub(super) fn end_run(&mut self) {
        self.logs.iter_mut().for_each(Log::end_run);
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
        of(a).flat_map(move |a| of(b).filter_map(move |b| self.position(members, [a, b])))
    }
}

/// A [`Ledger`] without its states.
#[derive(Clone)]
pub(super) struct SavedLedger {
    links: Vec<Link>,
    births: FxHashMap<u64, Tick>,
    logs: [SavedLog<Vec<Pair>>; 2],
}

impl SavedLedger {
    pub(super) fn len(&self) -> usize {
        self.links.len()
    }
}

impl Ledger {
    pub(super) fn save(&self) -> SavedLedger {
        SavedLedger {
            links: self.links.clone(),
            births: self.births.clone(),
            logs: self.logs.each_ref().map(Log::save),
        }
    }

    /// Goes back to `saved`, with one of `states` for each link, and gives the states that it had.
    pub(super) fn restore(&mut self, saved: SavedLedger, states: States) -> States {
        (self.links, self.births) = (saved.links, saved.births);
        for (log, saved) in self.logs.iter_mut().zip(saved.logs) {
            log.restore(saved);
        }
        self.revision += 1;
        core::mem::replace(&mut self.states, states)
    }
}
