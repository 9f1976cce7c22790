//! What a tuple keeps beside its edges, and how it follows structural changes.

use core::any::TypeId;
use core::cmp::Reverse;

use super::index::{PairCode, PairIndex};
use super::rules::PairRules;
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::pairs::declare::{Matching, Rules};
use crate::pairs::edges::adjacency::{LinkDirection, Position};
use crate::pairs::edges::members::{
    MemberId, MemberSet, MemberSide, Members, Status, members_of, present_row,
};
use crate::pairs::edges::{Edges, PairEventKind};
use crate::query::state::TableList;
use crate::storage::fetch::Row;
use crate::storage::ticks::Tick;
use crate::storage::{ComponentId, Storage};
use crate::world::structure::despawn::Despawned;
use crate::world::structure::disable::Disabled;

/// An entity to look at, and the component of it that came, went or was replaced.
pub(super) type Note = (Entity, Option<ComponentId>);

/// The work that a matcher has not yet done. After a panic or `TooManyPairs` it stays here for the next
/// try.
#[derive(Default)]
pub(super) struct PendingWork {
    pub(super) notes: Vec<Note>,
    /// Members that a load has found to end. Each has a note.
    pub(super) void: MemberSet,
    /// Members that may lack pairs.
    pub(super) unpaired: MemberSet,
    /// Members whose pairs the next recheck must test.
    pub(super) changed: MemberSet,
    /// The tick up to which writes have been collected into `changed`.
    pub(super) checked: Tick,
    /// Whether pairing `unpaired` was found to exceed `max_pairs`, with no change since.
    pub(super) refused: bool,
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
    pub(super) new: Vec<(PairCode, Position)>,
    /// The tables that have a part of a side.
    pub(super) tables: TableList,
}

/// Keeps the members and links of one tuple type in step with its rules.
///
/// Invariant: a matcher is used with one storage and one `Edges` only, whose states have the type of
/// `rules`. `index` has exactly the links of those edges.
pub(in crate::pairs) struct Matcher {
    pub(super) rules: &'static Rules,
    pub(super) matching: &'static Matching,
    pub(super) pair_rules: Box<dyn PairRules>,
    pub(super) index: PairIndex,
    pub(super) pending: PendingWork,
    pub(super) last_birth: Tick,
    pub(super) scratch: Scratch,
}

impl Matcher {
    /// A matcher with a pending note for each entity of `storage` that may be a member.
    pub(in crate::pairs) fn new(
        rules: &'static Rules,
        matching: &'static Matching,
        storage: &Storage,
    ) -> Self {
        let mut matcher = Self {
            rules,
            matching,
            pair_rules: (matching.judge)(),
            index: PairIndex::default(),
            pending: PendingWork::default(),
            last_birth: Tick::NEVER,
            scratch: Scratch::default(),
        };
        matcher.note_all(storage);
        matcher
    }

    /// The positions of the links from a member of `a` to one of `b`.
    pub(in crate::pairs) fn between(
        &self,
        edges: &Edges,
        [a, b]: [Entity; 2],
    ) -> impl Iterator<Item = Position> {
        let members = &edges.members;
        let of = move |entity| (members.at(entity)).filter(move |it| members[*it].entity == entity);
        of(a)
            .flat_map(move |a| of(b).filter_map(move |b| self.index.position(PairCode::of([a, b]))))
    }

    pub(super) fn note_all(&mut self, storage: &Storage) {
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

    /// Brings the members up to date, and drops the pairs of those that went or were replaced.
    pub(super) fn read_notes(&mut self, edges: &mut Edges, storage: &Storage) {
        if self.pending.notes.is_empty() {
            return;
        }
        let mut notes = core::mem::take(&mut self.pending.notes);
        notes.sort_unstable_by_key(|(entity, _)| *entity);
        for notes in notes.chunk_by(|x, y| x.0 == y.0) {
            self.update_entity(&mut edges.members, storage, notes);
        }
        notes.clear();
        self.pending.void.clear();
        self.pending.notes = notes;

        let Scratch { gone, ending, .. } = &mut self.scratch;
        ending.clear();
        for &id in gone.iter().filter(|id| edges.members[**id].paired) {
            let links = (edges.adjacency()).walk(edges.members[id].entity, LinkDirection::Both);
            let positions = links.map(|(position, _)| position);
            ending.extend(positions.filter(|it| edges.links()[*it as usize].ids.contains(&id)));
        }
        gone.drain(..).for_each(|id| edges.members.release(id));
        ending.sort_unstable();
        ending.dedup();
        for &position in &*ending {
            (self.index).remove(PairCode::of(edges.links()[position as usize].ids));
        }
        self.end_links(edges, false);
    }

    /// Ends the links in `scratch.ending`, which are ascending and no longer indexed. `in_recheck` says that
    /// the caller has passed over all pairs.
    pub(super) fn end_links(&mut self, edges: &mut Edges, in_recheck: bool) {
        if self.scratch.ending.is_empty() {
            return;
        }
        edges.trim(PairEventKind::Ended);
        edges.remove_all(&self.scratch.ending);
        if edges.is_sparse() || in_recheck && edges.is_worth_a_pass() {
            self.index.renumber(edges.compact());
        }
    }

    /// Drops the members that went and their pairs, and frees all spare room.
    pub(in crate::pairs) fn shrink_to_fit(&mut self, edges: &mut Edges, storage: &Storage) {
        self.read_notes(edges, storage);
        edges.compact();
        let old_ids = edges.shrink_to_fit();
        let codes = edges.links().iter().map(|it| PairCode::of(it.ids));
        self.index = PairIndex::of(codes, old_ids.len());
        self.pair_rules.renumber(&old_ids);
        let pending = &mut self.pending;
        for set in [
            &mut pending.void,
            &mut pending.unpaired,
            &mut pending.changed,
        ] {
            set.renumber(&old_ids);
        }
        (pending.notes, self.scratch) = (Vec::new(), Scratch::default());
    }

    /// Updates the members of one entity, from all the notes about it.
    fn update_entity(&mut self, members: &mut Members, storage: &Storage, notes: &[Note]) {
        let (entity, sides) = (notes[0].0, self.rules.declared().sides);
        let present = |entity| present_row(storage, entity);
        let mut ids = core::mem::take(&mut self.scratch.ids);
        ids.extend(members.at(entity));
        for id in ids.drain(..) {
            let member = members[id];
            let mut noted = notes.iter().filter_map(|(_, component)| *component);
            if present(member.entity).is_none()
                || self.pending.void.contains(id)
                || member.entity == entity
                    && noted.any(|it| member.has(storage, member.side.parts(sides), it))
            {
                self.pair_rules.forget(id);
                members.unlink(id);
                self.scratch.gone.push(id);
                self.pending.refused = false;
            }
        }
        if let Some(row) = present(entity) {
            self.add_members(members, row);
            let hidden = row.table.has::<Disabled>();
            ids.extend(members.at(entity));
            ids.drain(..)
                .for_each(|id| self.set_visible(members, id, !hidden));
        }
        self.scratch.ids = ids;
    }

    fn add_members(&self, members: &mut Members, row: Row<'_>) {
        let member_sides: &[MemberSide] = if self.pair_rules.is_mirrored() {
            &[MemberSide::Either]
        } else {
            &[MemberSide::First, MemberSide::Second]
        };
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
    fn set_visible(&mut self, members: &mut Members, id: MemberId, visible: bool) {
        let member = members[id];
        match (member.status, visible) {
            (Status::Hidden, true) => {
                members.set_status(id, Status::Visible);
                self.pending.unpaired.insert(id);
                if member.paired {
                    self.pending.changed.insert(id);
                }
            }
            (Status::Visible, false) => {
                members.set_status(id, Status::Hidden);
                self.pair_rules.forget(id);
            }
            _ => return,
        }
        self.pending.refused = false;
    }

    pub(in crate::pairs) fn wants(&self, component: &TypeInfo) -> bool {
        [TypeId::of::<Disabled>(), TypeId::of::<Despawned>()].contains(&component.id())
            || Self::is_part(self.rules, component)
    }

    pub(in crate::pairs) fn wants_entities(&self) -> bool {
        let sides = self.rules.declared().sides;
        sides.iter().any(|side| side.is_empty())
    }

    /// Compacts a long list of unread notes, to bound its memory. `update_entity` also finds the members
    /// of earlier entities with the same index, so only the notes about the latest one are needed.
    pub(in crate::pairs) fn note(&mut self, entity: Entity, component: Option<ComponentId>) {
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
}
