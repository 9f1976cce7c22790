//! The members of one tuple type: entities, or implementers on them, that fit a side.

use core::cmp::Ordering;
use core::iter;

use crate::meta::data::{Data, DataKind};
use crate::meta::entity::Entity;
use crate::query::data::QueryData;
use crate::query::scan::Scan;
use crate::storage::fetch::Row;
use crate::storage::{ComponentId, Storage};

/// A member's number. It is used again once the member and its pairs are gone. Its order must never
/// decide anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(u32);

impl MemberId {
    pub(super) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(super) const fn at(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub(super) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a member may stand in a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seat {
    First,
    Second,
    /// The two sides are the same.
    Either,
}

impl Seat {
    /// The components and contracts of its side.
    pub(super) fn parts(self, sides: [&'static [&'static Data]; 2]) -> &'static [&'static Data] {
        sides[usize::from(self == Self::Second)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Visible,
    /// Its entity is disabled, so it neither gains nor loses pairs by its values.
    Hidden,
    Gone,
}

/// See the module's documentation.
#[derive(Clone, Copy)]
pub struct Member {
    pub(super) entity: Entity,
    /// The implementer of its side's contract, or else the side's first component.
    pub(super) component: Option<ComponentId>,
    pub(super) seat: Seat,
    pub(super) status: Status,
    /// It has had a pair.
    pub(super) paired: bool,
    /// Another member whose entity has the same index.
    next: MemberId,
}

impl Member {
    /// Whether `component` is among its values, given the `parts` of its side.
    #[inline]
    pub(super) fn has(&self, storage: &Storage, parts: &[&Data], component: ComponentId) -> bool {
        self.component == Some(component)
            || parts
                .iter()
                .any(|part| part.ty.id == storage.ty(component).id())
    }

    /// Its row in a query, if it matches. A bare contract stands for its own component, or else for the
    /// first of `parts` that implements it.
    #[inline(always)]
    pub(super) fn reach<'w, 'm, D: QueryData>(
        &self,
        scan: Scan<'w, 'm, D, ()>,
        parts: &[&Data],
    ) -> Option<(&'m D::Fetch, Row<'w>)> {
        let (fetch, mut row) = scan.locate(self.entity)?;
        if D::members(fetch, row.table).is_some() {
            let member_for = |component| D::member_for(fetch, row.table, component);
            let listed = |part: &&Data| member_for(scan.storage().id_of(part.ty.id)?);
            row.member = member_for(self.component?).or_else(|| parts.iter().find_map(listed))?;
        }
        D::matches(fetch, row).then_some((fetch, row))
    }
}

/// Gives the component of each member that `row` has for a side with these `parts`.
pub(super) fn members_of(
    row: Row<'_>,
    parts: &[&Data],
    mut visit: impl FnMut(Option<ComponentId>),
) {
    let has = |part: &&Data| row.storage.has(row.table, row.entity, part.ty.id);
    if !parts.iter().all(has) {
        return;
    }
    let contract = parts
        .iter()
        .find(|part| matches!(part.kind, DataKind::Contract(_)));
    match contract.and_then(|contract| row.table.find_contract(contract.ty.id)) {
        Some(list) => {
            let all = row.table.implementers(list).iter();
            all.filter(|it| row.cell(it.home).is_some())
                .for_each(|it| visit(Some(it.component)));
        }
        None => visit(parts.first().and_then(|it| row.storage.id_of(it.ty.id))),
    }
}

/// All members, by slot and by entity.
#[derive(Clone, Default)]
pub struct Members {
    all: Vec<Member>,
    /// By slot: the index of the member's entity. It is small enough to stay in the cache.
    indexes: Vec<u32>,
    /// By the index of an entity: the first of its members.
    first: Vec<MemberId>,
    free: Vec<MemberId>,
    /// How many are [`Status::Hidden`].
    hidden: usize,
    /// Every component that a member has had, in name order.
    by_name: Vec<ComponentId>,
}

impl core::ops::Index<MemberId> for Members {
    type Output = Member;

    #[inline(always)]
    fn index(&self, slot: MemberId) -> &Member {
        &self.all[slot.index()]
    }
}

impl core::ops::IndexMut<MemberId> for Members {
    #[inline(always)]
    fn index_mut(&mut self, slot: MemberId) -> &mut Member {
        &mut self.all[slot.index()]
    }
}

impl Members {
    /// More than the index of any slot.
    pub(super) fn slots(&self) -> usize {
        self.all.len()
    }

    pub(super) fn visible(&self) -> impl Iterator<Item = &Member> {
        self.all.iter().filter(|it| it.status == Status::Visible)
    }

    #[inline]
    pub(super) fn entities(&self, slots: [MemberId; 2]) -> [Entity; 2] {
        slots.map(|slot| self[slot].entity)
    }

    /// Numbers that compare as the entities do, for members that are not gone.
    #[inline(always)]
    pub(super) fn indexes(&self, [a, b]: [MemberId; 2]) -> [u32; 2] {
        [self.indexes[a.index()], self.indexes[b.index()]]
    }

    /// The members of `entity`, and of any dead one that had its index.
    #[inline]
    pub(super) fn at(&self, entity: Entity) -> impl Iterator<Item = MemberId> {
        let some = |slot: MemberId| (slot != MemberId::NONE).then_some(slot);
        let first = self.first.get(entity.index()).copied().and_then(some);
        iter::successors(first, move |slot| some(self[*slot].next))
    }

    /// Adds a hidden member.
    pub(super) fn add(
        &mut self,
        storage: &Storage,
        entity: Entity,
        component: Option<ComponentId>,
        seat: Seat,
    ) -> MemberId {
        if let Some(component) = component.filter(|it| !self.by_name.contains(it)) {
            self.by_name.push(component);
            self.by_name
                .sort_by_cached_key(|it| storage.name_order(*it));
        }
        if entity.index() >= self.first.len() {
            self.first.resize(entity.index() + 1, MemberId::NONE);
        }
        let member = Member {
            entity,
            component,
            seat,
            status: Status::Hidden,
            paired: false,
            next: self.first[entity.index()],
        };
        let slot = self.free.pop().unwrap_or_else(|| {
            let slot = MemberId(self.all.len() as u32);
            assert!(slot.0 < 1 << 31, "a tuple has at most 2^31 members");
            self.indexes.push(0);
            self.all.push(member);
            slot
        });
        self[slot] = member;
        self.hidden += 1;
        self.indexes[slot.index()] = entity.index() as u32;
        self.first[entity.index()] = slot;
        slot
    }

    /// Takes a member off its entity. Its slot stays taken until [`release`](Self::release).
    pub(super) fn retire(&mut self, slot: MemberId) {
        let Member { entity, next, .. } = self[slot];
        let before = self.at(entity).find(|other| self[*other].next == slot);
        match before {
            Some(before) => self[before].next = next,
            None => self.first[entity.index()] = next,
        }
        self.set_status(slot, Status::Gone);
    }

    pub(super) fn set_status(&mut self, slot: MemberId, status: Status) {
        let old = core::mem::replace(&mut self[slot].status, status);
        self.hidden += usize::from(status == Status::Hidden);
        self.hidden -= usize::from(old == Status::Hidden);
    }

    pub(super) fn any_hidden(&self) -> bool {
        self.hidden > 0
    }

    pub(super) fn release(&mut self, slot: MemberId) {
        self.free.push(slot);
    }

    /// The order of pairs of one age: by entity, and then by implementer.
    #[inline]
    pub(super) fn order(&self, x: [MemberId; 2], y: [MemberId; 2]) -> Ordering {
        let ranks = |slots: [MemberId; 2]| {
            slots.map(|slot| {
                let mut all = self.by_name.iter();
                all.position(|it| Some(*it) == self[slot].component)
            })
        };
        let ids = |slots| {
            let [a, b] = self.indexes(slots).map(u64::from);
            a << 32 | b
        };
        ids(x).cmp(&ids(y)).then_with(|| ranks(x).cmp(&ranks(y)))
    }
}

/// Slots, each once.
#[derive(Clone, Default)]
pub(super) struct MemberSet {
    list: Vec<MemberId>,
    present: Vec<bool>,
}

impl MemberSet {
    pub(super) fn as_slice(&self) -> &[MemberId] {
        &self.list
    }

    pub(super) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub(super) fn contains(&self, slot: MemberId) -> bool {
        self.present.get(slot.index()) == Some(&true)
    }

    #[inline]
    pub(super) fn insert(&mut self, slot: MemberId) {
        if slot.index() >= self.present.len() {
            self.present.resize(slot.index() + 1, false);
        }
        if !core::mem::replace(&mut self.present[slot.index()], true) {
            self.list.push(slot);
        }
    }

    pub(super) fn clear(&mut self) {
        let present = &mut self.present[..];
        for slot in self.list.drain(..) {
            present[slot.index()] = false;
        }
    }
}
