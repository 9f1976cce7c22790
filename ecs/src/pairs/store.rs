//! Everything that a world keeps for one tuple type, and how it follows structural changes.

use core::any::{Any, TypeId};
use core::cmp::Reverse;

use super::declare::Rules;
use super::index::{Code, Position};
use super::list::PairList;
use super::members::{MemberId, MemberSet, Members, Seat, Status, members_of};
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

/// The work that a store has not yet done. A panic or a refusal leaves it here for the next try.
#[derive(Clone, Default)]
pub(super) struct PendingWork {
    notes: Vec<Note>,
    /// Members that may lack pairs.
    pub(super) unpaired: MemberSet,
    /// Members whose pairs the next recheck must test.
    pub(super) changed: MemberSet,
    /// When `changed` last took in the records of writes.
    pub(super) checked: Tick,
    /// Pairing `unpaired` would pass `max_pairs`, and nothing has changed since that was found.
    pub(super) refused: bool,
    /// A restore went back to before anything named the tuple. So it pairs nothing until something
    /// does, or its pairs would be older than they were the first time.
    pub(super) dormant: bool,
}

/// Memory that is kept only to be used again.
#[derive(Default)]
pub(super) struct Scratch {
    slots: Vec<MemberId>,
    gone: Vec<MemberId>,
    pub(super) ending: Vec<Position>,
    /// The pairs that hold, and later only the new ones among them.
    pub(super) found: Vec<Code>,
    pub(super) spare: Vec<Code>,
    /// The tables that have a part of a side.
    pub(super) tables: TableList,
}

/// Invariant: it is used with one storage only.
pub(super) struct Store {
    pub(super) rules: &'static Rules,
    pub(super) judge: Box<dyn PairRules>,
    pub(super) members: Members,
    pub(super) pair_list: PairList,
    pub(super) agenda: PendingWork,
    pub(super) scratch: Scratch,
    pub(super) claims: Claims,
    /// The current run was told of a refusal already.
    reported: bool,
}

impl Store {
    /// A store that has yet to look at what `storage` has.
    pub(super) fn new(rules: &'static Rules, storage: &Storage) -> Self {
        let mut store = Self {
            rules,
            judge: (rules.judge)(),
            members: Members::default(),
            pair_list: PairList::new(rules),
            agenda: PendingWork::default(),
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
                self.agenda.notes.extend(entities.map(|it| (*it, None)));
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
    /// Nothing writes the parts of the sides meanwhile.
    pub(super) unsafe fn catch_up(&mut self, storage: &Storage) -> Result<(), Error> {
        if self.agenda.dormant {
            return Ok(());
        }
        self.read_notes(storage);
        if self.rules.declared().bounded {
            return Ok(());
        }
        // SAFETY: the caller's promise.
        unsafe { self.pair(storage, storage.now()) }
    }

    /// Passes on the first refusal of each run.
    pub(super) fn once_a_run(&mut self, outcome: Result<(), Error>) -> Result<(), Error> {
        if outcome.is_err() && core::mem::replace(&mut self.reported, true) {
            return Ok(());
        }
        outcome
    }

    /// Brings the members up to date, and drops the pairs of those that went or were replaced.
    pub(super) fn read_notes(&mut self, storage: &Storage) {
        if self.agenda.notes.is_empty() {
            return;
        }
        let mut notes = core::mem::take(&mut self.agenda.notes);
        notes.sort_unstable_by_key(|(entity, _)| *entity);
        for notes in notes.chunk_by(|x, y| x.0 == y.0) {
            self.look_at(storage, notes);
        }
        notes.clear();
        self.agenda.notes = notes;

        let (members, Scratch { gone, ending, .. }) = (&mut self.members, &mut self.scratch);
        ending.clear();
        if gone.iter().any(|slot| members[*slot].paired) {
            let is_gone = |slot: &MemberId| members[*slot].status == Status::Gone;
            let links = (0..).zip(self.pair_list.links());
            ending.extend(links.filter_map(|(at, it)| it.slots.iter().any(is_gone).then_some(at)));
        }
        gone.drain(..).for_each(|slot| members.release(slot));
        self.pair_list.remove(members, ending);
    }

    /// Acts on all the notes about one entity.
    fn look_at(&mut self, storage: &Storage, notes: &[Note]) {
        let (entity, sides) = (notes[0].0, self.rules.declared().sides);
        let present = |entity| Row::of(storage, entity).filter(|row| !row.table.has::<Despawned>());
        let mut slots = core::mem::take(&mut self.scratch.slots);
        slots.extend(self.members.at(entity));
        for slot in slots.drain(..) {
            let member = self.members[slot];
            let mut noted = notes.iter().filter_map(|(_, component)| *component);
            if present(member.entity).is_none()
                || member.entity == entity
                    && noted.any(|it| member.has(storage, member.seat.parts(sides), it))
            {
                self.judge.forget(slot);
                self.members.retire(slot);
                self.scratch.gone.push(slot);
                self.agenda.refused = false;
            }
        }
        if let Some(row) = present(entity) {
            self.add_members(row);
            let hidden = row.table.has::<Disabled>();
            slots.extend(self.members.at(entity));
            slots.drain(..).for_each(|slot| self.show(slot, !hidden));
        }
        self.scratch.slots = slots;
    }

    fn add_members(&mut self, row: Row<'_>) {
        let seats: &[Seat] = if self.judge.is_mirrored() {
            &[Seat::Either]
        } else {
            &[Seat::First, Seat::Second]
        };
        let members = &mut self.members;
        for &seat in seats {
            members_of(row, seat.parts(self.rules.declared().sides), |component| {
                let is_it = |it| members[it].seat == seat && members[it].component == component;
                if !members.at(row.entity).any(is_it) {
                    members.add(row.storage, row.entity, component, seat);
                }
            });
        }
    }

    /// A member that comes into sight has missed both new partners and rechecks.
    fn show(&mut self, slot: MemberId, visible: bool) {
        let member = self.members[slot];
        match (member.status, visible) {
            (Status::Hidden, true) => {
                self.members.set_status(slot, Status::Visible);
                self.agenda.unpaired.insert(slot);
                if member.paired {
                    self.agenda.changed.insert(slot);
                }
            }
            (Status::Visible, false) => {
                self.members.set_status(slot, Status::Hidden);
                self.judge.forget(slot);
            }
            _ => return,
        }
        self.agenda.refused = false;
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

    /// Notes that nobody reads must not fill the memory. Looking at an entity also finds the members of
    /// earlier ones with its index, so only those about the latest are needed.
    fn note(&mut self, entity: Entity, component: Option<ComponentId>) {
        let notes = &mut self.agenda.notes;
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
