//! A per-entity function, bound to one small table.
//!
//! Many systems are for a player or a camera. Finding their resources, their tables and their vector
//! loop costs more than their work, so a cue holds every address that the call needs.

use core::mem::MaybeUninit;

use super::param::Visit;
use super::routine::{Body, Params};
use crate::query::data::QueryData;
use crate::query::matches::Matches;
use crate::query::vector::best_form;
use crate::storage::place::{Member, Row};
use crate::storage::stamps::Tick;
use crate::storage::table::Table;
use crate::storage::{Storage, TableId};
use crate::world::World;

/// Room for four columns and two resources.
type Room = [u64; 14];

type Fetch<P> = <<P as Params>::Terms as QueryData>::Fetch;

/// What a cue keeps for a function with the parameters `P`.
#[repr(C)]
struct Bound<P: Params>(Fetch<P>, P::Anchors);

/// Where cues are played.
pub(crate) struct Scene<'w> {
    pub(crate) storage: &'w Storage,
    pub(crate) table: &'w Table,
    /// The stamp of a cue's writes is this plus its `delay`.
    pub(crate) base: Tick,
}

/// Invariant: `bound` holds what `play` reads there, for `table`, at one version of one storage.
#[repr(C, align(64))]
pub struct Cue {
    play: unsafe fn(&Self, &Scene<'_>, usize),
    pub(crate) table: TableId,
    pub(crate) delay: u32,
    bound: MaybeUninit<Room>,
}

/// Takes cues, until it answers `false`.
pub(crate) type Taker<'a> = &'a mut dyn FnMut(Cue) -> bool;

impl Cue {
    /// Whether functions with these parameters can have cues, if all rows of their tables match.
    pub(super) const fn suits<P: Params>() -> bool {
        P::ANCHORED
            && P::Terms::SMALL
            && P::Terms::DENSE
            && size_of::<Bound<P>>() <= size_of::<Room>()
            && align_of::<Bound<P>>() <= align_of::<Room>()
    }

    /// Gives `take` the cues for all tables in `matches`, and tells whether it took them all.
    ///
    /// # Safety
    /// Cues [suit](Self::suits) `P`, and `B` cannot fail. `state` is a solver's, and it and `matches`
    /// are current for `world`.
    pub(super) unsafe fn each<P: Params, B: Body<P>, X: Copy>(
        state: &P::State,
        matches: &Matches<(Fetch<P>, X)>,
        world: &World,
        take: Taker<'_>,
    ) -> bool {
        let Some(play) = best_form!(<P, B> [P: Params, B: Body<P>] (cue: &Cue, scene: &Scene<'_>, len: usize) {
            // SAFETY: the invariant, and the promise of the caller of `Cue::play`.
            unsafe { play::<P, B>(cue, scene, len) }
        }) else {
            return false;
        };
        let mut position = 0;
        while position < matches.fetches().len() {
            let (table, mut bound) = (matches.tables().ids()[position], MaybeUninit::uninit());
            // SAFETY: the caller's promise, so it fits.
            unsafe {
                let value = Bound::<P>(matches.fetches()[position].0, P::anchors(state, world));
                (&raw mut bound).cast::<Bound<P>>().write(value);
            }
            let cue = |play| Self {
                play,
                table,
                delay: 0,
                bound,
            };
            let is_watched = world.storage.table(table).rows.is_stamped();
            if (is_watched && !take(cue(claim::<P::Terms>))) || !take(cue(play)) {
                return false;
            }
            position += 1;
        }
        true
    }

    /// Does the cue's work for each row.
    ///
    /// # Safety
    /// The scene has the cue's table, in its storage, which is still at that version. The function's
    /// accesses are free, and its solver lives.
    #[inline(always)]
    pub(crate) unsafe fn play(&self, scene: &Scene<'_>) {
        // SAFETY: the caller's promise, and the invariant.
        unsafe { (self.play)(self, scene, scene.table.len()) }
    }
}

/// Records the writes of the cue that follows, so that the loop of that one calls nothing.
unsafe fn claim<D: QueryData>(cue: &Cue, scene: &Scene<'_>, len: usize) {
    // SAFETY: the invariant, and a `Bound` starts with its fetch.
    let mut fetch = unsafe { cue.bound.as_ptr().cast::<D::Fetch>().read() };
    let now = scene.base.plus(cue.delay as usize);
    D::claim(&mut fetch, scene.table, 0..len, now);
}

#[inline(always)]
unsafe fn play<P: Params, B: Body<P>>(cue: &Cue, scene: &Scene<'_>, len: usize) {
    // SAFETY: the invariant, and the promise of the caller of `Cue::play`.
    unsafe {
        let Bound::<P>(mut fetch, anchors) = cue.bound.as_ptr().cast::<Bound<P>>().read();
        let now = scene.base.plus(cue.delay as usize);
        // The rows are claimed already. This only keeps each item from recording its write again.
        P::Terms::claim(&mut fetch, scene.table, 0..0, now);
        visit_all::<P, B>(P::lease_at(anchors), &fetch, scene, len, now);
    }
}

/// The lease is an argument, which tells the optimiser that no write in the loop changes a `Res`.
#[inline]
unsafe fn visit_all<P: Params, B: Body<P>>(
    lease: P::Lease,
    fetch: &Fetch<P>,
    &Scene { storage, table, .. }: &Scene<'_>,
    len: usize,
    now: Tick,
) {
    let mut index = 0;
    while index < len {
        // SAFETY: the promise of the caller of `Cue::play`, and each row is given once.
        unsafe {
            let row = Row {
                storage,
                table,
                index,
                entity: *table.rows.entities().get_unchecked(index),
                member: Member::ONLY,
            };
            let _never_fails = P::visit::<B>(lease, Visit { fetch, row, now });
        }

        index += 1;
    }
}
