//! Everything that a world keeps for one tuple type, and how it follows structural changes.

use core::any::{Any, TypeId};
use core::cmp::Reverse;

use super::declare::Rules;
use super::index::{PairCode, Position};
use super::list::PairList;
use super::members::{MemberId, MemberSet, MemberSide, Members, Status, members_of};
use super::rules::PairRules;
use crate::error::{Error, Failure};
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::query::state::TableList;
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::storage::{ComponentId, Storage};
use crate::world::observer::Observer;
use crate::world::resource::Claims;
use crate::world::saved::Saved;
use crate::world::structure::despawn::Despawned;
use crate::world::structure::disable::Disabled;

/// An entity to look at, and the component of it that came, went or was replaced.
type Note = (Entity, Option<ComponentId>);

/// The work that a store has not yet done. After a panic or `TooManyPairs` it stays here for the next
/// try.
#[derive(Clone, Default)]
pub(super) struct PendingWork {
    notes: Vec<Note>,
    /// Members that may lack pairs.
    pub(super) unpaired: MemberSet,
    /// Members whose pairs the next recheck must test.
    pub(super) changed: MemberSet,
    /// The tick up to which writes have been collected into `changed`.
    pub(super) checked: Tick,
    /// Whether pairing `unpaired` was found to exceed `max_pairs`, with no change since.
    pub(super) refused: bool,
    /// Whether a restore went back to before anything named the tuple. The store then pairs nothing
    /// until the tuple is named again, or its pairs would be older than they were the first time.
    pub(super) dormant: bool,
}

/// Buffers that are kept only to save allocations.
#[derive(Default)]
pub(super) struct Scratch {
    ids: Vec<MemberId>,
    gone: Vec<MemberId>,
    pub(super) ending: Vec<Position>,
    /// The pairs that hold, and later only the new ones among them.
    pub(super) found: Vec<PairCode>,
    pub(super) spare: Vec<PairCode>,
    /// The tables that have a part of a side.
    pub(super) tables: TableList,
}

/// The members and pairs of one tuple type in one world.
///
/// Invariant: a store is used with one storage only.
pub(super) struct Store {
    pub(super) rules: &'static Rules,
    pub(super) pair_rules: Box<dyn PairRules>,
    pub(super) members: Members,
    pub(super) pair_list: PairList,
    pub(super) pending: PendingWork,
    pub(super) scratch: Scratch,
    pub(super) claims: Claims,
    /// Whether the current run has already reported `TooManyPairs`.
    reported: bool,
}

impl Store {
    /// An empty store, with a pending note for each entity of `storage` that may be a member.
    pub(super) fn new(rules: &'static Rules, storage: &Storage) -> Self {
        let mut store = Self {
            rules,
            pair_rules: (rules.judge)(),
            members: Members::default(),
            pair_list: PairList::new(rules),
            pending: PendingWork::default(),
            scratch: Scratch::default(),
            claims: Claims::default(),
            reported: false,
        };
        store.note_all(storage);
        store
    }

    fn note_all(&mut self, storage: &Storage) {
        for table in storage.tables() {
            let may_have = |ty| {
                table.find(ty).is_some()
                    || table.find_contract(ty).is_some()
                    || storage.find_sparse(ty).is_some()
            };
            let mut sides = self.rules.declared().sides.into_iter();
            if sides.any(|side| side.iter().all(|part| may_have(part.ty.id))) {
                let entities = table.rows.entities().iter();
                self.pending.notes.extend(entities.map(|it| (*it, None)));
            }
        }
    }

    /// Whether a side names `component`, or a contract that it implements.
    pub(super) fn is_part(rules: &Rules, component: &TypeInfo) -> bool {
        let mut parts = rules.declared().sides.into_iter().flatten();
        parts.any(|part| component.answers_to(part.ty.id))
    }

    /// Follows the structural changes so far, and pairs new members unless the tuple has `bounds`.
    ///
    /// # Safety
    /// `storage` is this store's, and nothing writes the parts of the sides during the call.
    pub(super) unsafe fn catch_up(&mut self, storage: &Storage) -> Result<(), Error> {
        if self.pending.dormant {
            return Ok(());
        }
        self.read_notes(storage);
        if self.rules.declared().bounded {
            return Ok(());
        }
        // SAFETY: the caller guarantees that `storage` is this store's and that nothing writes the
        // parts.
        unsafe { self.pair(storage, storage.now()) }
    }

    /// Passes on the first error of each run, and drops the later ones.
    pub(super) fn once_a_run(&mut self, outcome: Result<(), Error>) -> Result<(), Error> {
        if outcome.is_err() && core::mem::replace(&mut self.reported, true) {
            return Ok(());
        }
        outcome
    }

    /// Brings the members up to date, and drops the pairs of those that went or were replaced.
    pub(super) fn read_notes(&mut self, storage: &Storage) {
        if self.pending.notes.is_empty() {
            return;
        }
        let mut notes = core::mem::take(&mut self.pending.notes);
        notes.sort_unstable_by_key(|(entity, _)| *entity);
        for notes in notes.chunk_by(|x, y| x.0 == y.0) {
            self.update_entity(storage, notes);
        }
        notes.clear();
        self.pending.notes = notes;

        let (members, Scratch { gone, ending, .. }) = (&mut self.members, &mut self.scratch);
        ending.clear();
        if gone.iter().any(|id| members[*id].paired) {
            let is_gone = |id: &MemberId| members[*id].status == Status::Gone;
            let links = (0..).zip(self.pair_list.links());
            ending.extend(links.filter_map(|(at, it)| it.ids.iter().any(is_gone).then_some(at)));
        }
        gone.drain(..).for_each(|id| members.release(id));
        self.pair_list.remove(members, ending);
    }

    /// Updates the members of one entity, from all the notes about it.
    fn update_entity(&mut self, storage: &Storage, notes: &[Note]) {
        let (entity, sides) = (notes[0].0, self.rules.declared().sides);
        let present = |entity| Row::of(storage, entity).filter(|row| !row.table.has::<Despawned>());
        let mut ids = core::mem::take(&mut self.scratch.ids);
        ids.extend(self.members.at(entity));
        for id in ids.drain(..) {
            let member = self.members[id];
            let mut noted = notes.iter().filter_map(|(_, component)| *component);
            if present(member.entity).is_none()
                || member.entity == entity
                    && noted.any(|it| member.has(storage, member.side.parts(sides), it))
            {
                self.pair_rules.forget(id);
                self.members.unlink(id);
                self.scratch.gone.push(id);
                self.pending.refused = false;
            }
        }
        if let Some(row) = present(entity) {
            self.add_members(row);
            let hidden = row.table.has::<Disabled>();
            ids.extend(self.members.at(entity));
            ids.drain(..).for_each(|id| self.set_visible(id, !hidden));
        }
        self.scratch.ids = ids;
    }

    fn add_members(&mut self, row: Row<'_>) {
        let member_sides: &[MemberSide] = if self.pair_rules.is_mirrored() {
            &[MemberSide::Either]
        } else {
            &[MemberSide::First, MemberSide::Second]
        };
        let members = &mut self.members;
        for &side in member_sides {
            members_of(row, side.parts(self.rules.declared().sides), |component| {
                let is_it = |it| members[it].side == side && members[it].component == component;
                if !members.at(row.entity).any(is_it) {
                    members.add(row.storage, row.entity, component, side);
                }
            });
        }
    }

    /// Hides or shows a member. One that becomes visible has missed new partners and rechecks, so it is
    /// queued for both.
    fn set_visible(&mut self, id: MemberId, visible: bool) {
        let member = self.members[id];
        match (member.status, visible) {
            (Status::Hidden, true) => {
                self.members.set_status(id, Status::Visible);
                self.pending.unpaired.insert(id);
                if member.paired {
                    self.pending.changed.insert(id);
                }
            }
            (Status::Visible, false) => {
                self.members.set_status(id, Status::Hidden);
                self.pair_rules.forget(id);
            }
            _ => return,
        }
        self.pending.refused = false;
    }
}

impl Observer for Store {
    fn wants(&self, component: &TypeInfo) -> bool {
        [TypeId::of::<Disabled>(), TypeId::of::<Despawned>()].contains(&component.id())
            || Self::is_part(self.rules, component)
    }

    fn wants_entities(&self) -> bool {
        let sides = self.rules.declared().sides;
        sides.iter().any(|side| side.is_empty())
    }

    /// Compacts a long list of unread notes, to bound its memory. `update_entity` also finds the members
    /// of earlier entities with the same index, so only the notes about the latest one are needed.
    fn note(&mut self, entity: Entity, component: Option<ComponentId>) {
        let notes = &mut self.pending.notes;
        if notes.len() == notes.capacity() && notes.len() >= 1 << 16 {
            notes.sort_unstable_by_key(|note| Reverse(*note));
            notes.dedup_by(|next, kept| {
                next.0.index() == kept.0.index() && (next.0 != kept.0 || next.1 == kept.1)
            });
            notes.reserve(notes.len());
        }
        notes.push((entity, component));
    }

    fn settle(&mut self, storage: &Storage, asked: &[TypeId]) -> Result<(), Error> {
        // SAFETY: observers settle while the world is borrowed mutably.
        let outcome = unsafe { self.catch_up(storage) };
        if outcome.is_ok() || !asked.iter().any(|ty| self.rules.value.answers_to(*ty)) {
            return Ok(());
        }
        self.once_a_run(outcome)
    }

    fn save(&self) -> Result<Option<Box<dyn Saved>>, Error> {
        // SAFETY: observers are saved through a `&World`, beside which no job writes.
        unsafe { self.save_contents() }.map(Some)
    }

    fn restore(&mut self, revived: Option<Box<dyn Any>>, storage: &Storage) -> Box<dyn Any> {
        Box::new(self.restore_contents(revived, storage))
    }

    fn end_run(&mut self) {
        self.reported = false;
        self.pair_list.end_run();
    }

    fn end_frame(&mut self, failures: &mut Vec<Failure>) {
        self.pair_list
            .end_frame((self.rules.value.name)(), failures);
    }
}
