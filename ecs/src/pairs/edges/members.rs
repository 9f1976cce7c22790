//! The members of one store: what fits a side of a tuple, or the entities that a relation links.

use core::cmp::Ordering;
use core::iter;

use crate::meta::data::{Data, DataKind};
use crate::meta::entity::Entity;
use crate::query::data::QueryData;
use crate::query::scan::Scan;
use crate::spatial::proxy::ProxyId;
use crate::storage::fetch::Row;
use crate::storage::paged::Paged;
use crate::storage::{ComponentId, Storage};
use crate::world::structure::despawn::Despawned;

/// The id of a member, which is also that of its proxies. It is reused once the member and its pairs are
/// gone, so no result may depend on the order of ids.
pub(in crate::pairs) type MemberId = ProxyId;

/// Which side of a pair a member can take.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::pairs) enum MemberSide {
    First,
    Second,
    /// The two sides are the same.
    Either,
}

impl MemberSide {
    /// The components and contracts of this side.
    pub(in crate::pairs) fn parts(
        self,
        sides: [&'static [&'static Data]; 2],
    ) -> &'static [&'static Data] {
        sides[usize::from(self == Self::Second)]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::pairs) enum Status {
    Visible,
    /// The entity is disabled, so the member's values neither add nor remove pairs.
    Hidden,
    Gone,
}

/// An entity that has links in a relation, or that fits one side of a tuple. If the side names a contract, the entity has one member for
/// each of its components that implements the contract.
#[derive(Clone, Copy)]
pub struct PairMember {
    pub(in crate::pairs) entity: Entity,
    /// The implementer of its side's contract, or else the side's first component.
    pub(in crate::pairs) component: Option<ComponentId>,
    pub(in crate::pairs) side: MemberSide,
    pub(in crate::pairs) status: Status,
    /// Whether the member has ever had a pair.
    pub(in crate::pairs) paired: bool,
    /// The next in the linked list of members whose entities have the same index.
    next: MemberId,
}

impl PairMember {
    /// Whether `component` is among the member's values, given the `parts` of its side.
    #[inline]
    pub(in crate::pairs) fn has(
        &self,
        storage: &Storage,
        parts: &[&Data],
        component: ComponentId,
    ) -> bool {
        self.component == Some(component)
            || parts
                .iter()
                .any(|part| part.ty.id == storage.ty(component).id())
    }

    /// The member's row in a query, if it matches. A bare contract stands for the member's own
    /// component, or else for the first of `parts` that implements the contract.
    #[inline(always)]
    pub(in crate::pairs) fn locate<'w, 'm, D: QueryData>(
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
pub(in crate::pairs) fn members_of(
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

/// All members, by id and by entity.
#[derive(Default)]
pub struct Members {
    all: Vec<PairMember>,
    /// For each member id, the index of its entity. This copy is small enough to stay in the cache.
    indexes: Vec<u32>,
    /// By the index of an entity: the first of its members.
    first: Paged<MemberId>,
    free: Vec<MemberId>,
    /// The number of members that are [`Status::Hidden`].
    hidden: usize,
    /// Every component that a member has had, in name order.
    by_name: Vec<ComponentId>,
}

impl core::ops::Index<MemberId> for Members {
    type Output = PairMember;

    #[inline(always)]
    fn index(&self, id: MemberId) -> &PairMember {
        &self.all[id.index()]
    }
}

impl core::ops::IndexMut<MemberId> for Members {
    #[inline(always)]
    fn index_mut(&mut self, id: MemberId) -> &mut PairMember {
        &mut self.all[id.index()]
    }
}

impl Members {
    /// An exclusive upper bound on the index of any member id.
    pub(in crate::pairs) fn id_bound(&self) -> usize {
        self.all.len()
    }

    /// All ids so far, those of members that are gone included.
    pub(in crate::pairs) fn ids(&self) -> impl DoubleEndedIterator<Item = MemberId> + use<> {
        (0..self.all.len() as u32).map(MemberId::at)
    }

    /// Passes over the next id, while members are restored by their ids.
    pub(in crate::pairs) fn add_gone(&mut self) {
        self.indexes.push(0);
        self.all.push(PairMember {
            entity: Entity::PLACEHOLDER,
            component: None,
            side: MemberSide::Either,
            status: Status::Gone,
            paired: false,
            next: MemberId::NONE,
        });
    }

    /// Frees the ids that [`add_gone`](Self::add_gone) has passed over.
    pub(in crate::pairs) fn release_gone(&mut self) {
        self.free = self
            .ids()
            .rev()
            .filter(|it| self[*it].status == Status::Gone)
            .collect();
    }

    pub(in crate::pairs) fn visible(&self) -> impl Iterator<Item = &PairMember> {
        self.all.iter().filter(|it| it.status == Status::Visible)
    }

    #[inline]
    pub(in crate::pairs) fn entities(&self, [a, b]: [MemberId; 2]) -> [Entity; 2] {
        [self[a].entity, self[b].entity]
    }

    /// The entity indexes of a pair. For members that are not gone, they compare as the entities do.
    #[inline(always)]
    pub(in crate::pairs) fn indexes(&self, [a, b]: [MemberId; 2]) -> [u32; 2] {
        [self.indexes[a.index()], self.indexes[b.index()]]
    }

    /// The members of `entity`, and of any dead one that had its index.
    #[inline]
    pub(in crate::pairs) fn at(&self, entity: Entity) -> impl Iterator<Item = MemberId> {
        let some = |id: MemberId| (id != MemberId::NONE).then_some(id);
        let first = self.first.get(entity.index());
        iter::successors(first, move |id| some(self[*id].next))
    }

    /// Adds a hidden member.
    pub(in crate::pairs) fn add(
        &mut self,
        storage: &Storage,
        entity: Entity,
        component: Option<ComponentId>,
        side: MemberSide,
    ) -> MemberId {
        if let Some(component) = component.filter(|it| !self.by_name.contains(it)) {
            self.by_name.push(component);
            self.by_name
                .sort_by_cached_key(|it| storage.name_order(*it));
        }
        self.insert(entity, component, side)
    }

    /// The one member that `entity` has in a relation.
    #[inline(always)]
    pub(in crate::pairs) fn find_or_add(&mut self, entity: Entity) -> MemberId {
        let known = self.first.get(entity.index());
        known.unwrap_or_else(|| self.insert(entity, None, MemberSide::Either))
    }

    #[inline]
    fn insert(
        &mut self,
        entity: Entity,
        component: Option<ComponentId>,
        side: MemberSide,
    ) -> MemberId {
        let id = self
            .free
            .pop()
            .unwrap_or(MemberId::at(self.all.len() as u32));
        assert!(id.index() < 1 << 31, "there are at most 2^31 members");
        let member = PairMember {
            entity,
            component,
            side,
            status: Status::Hidden,
            paired: false,
            next: core::mem::replace(self.first.get_mut(entity.index()), id),
        };
        if id.index() == self.all.len() {
            self.all.push(member);
            self.indexes.push(entity.index() as u32);
        } else {
            self[id] = member;
            self.indexes[id.index()] = entity.index() as u32;
        }
        self.hidden += 1;
        id
    }

    /// Removes and releases the one member that `entity` has in a relation.
    #[inline(always)]
    pub(in crate::pairs) fn remove_only(&mut self, entity: Entity) {
        let id = self
            .first
            .take(entity.index())
            .expect("a linked entity has a member");
        self.set_status(id, Status::Gone);
        self.release(id);
    }

    /// Removes a member from its entity's list. Its id stays taken until [`release`](Self::release).
    pub(in crate::pairs) fn unlink(&mut self, id: MemberId) {
        let PairMember { entity, next, .. } = self[id];
        let before = self.at(entity).find(|other| self[*other].next == id);
        match before {
            Some(before) => self[before].next = next,
            None => *self.first.get_mut(entity.index()) = next,
        }
        self.set_status(id, Status::Gone);
    }

    #[inline]
    pub(in crate::pairs) fn set_status(&mut self, id: MemberId, status: Status) {
        let old = core::mem::replace(&mut self[id].status, status);
        self.hidden += usize::from(status == Status::Hidden);
        self.hidden -= usize::from(old == Status::Hidden);
    }

    pub(in crate::pairs) fn any_hidden(&self) -> bool {
        self.hidden > 0
    }

    #[inline]
    pub(in crate::pairs) fn release(&mut self, id: MemberId) {
        self.free.push(id);
    }

    /// Drops the members that are gone, and gives the old id of each other one, in ascending order.
    pub(super) fn compact(&mut self) -> Vec<MemberId> {
        let old = core::mem::take(self);
        let ids = Vec::from_iter(old.ids().filter(|it| old[*it].status != Status::Gone));
        self.all.reserve_exact(ids.len());
        self.indexes.reserve_exact(ids.len());
        for member in ids.iter().map(|id| old[*id]) {
            let id = self.insert(member.entity, member.component, member.side);
            self.set_status(id, member.status);
            self[id].paired = member.paired;
        }
        self.by_name = old.by_name;
        ids
    }

    /// The order of pairs of one age: by entity, and then by implementer.
    #[inline]
    pub(in crate::pairs) fn order(&self, x: [MemberId; 2], y: [MemberId; 2]) -> Ordering {
        let ranks = |ids: [MemberId; 2]| {
            ids.map(|id| {
                let mut all = self.by_name.iter();
                all.position(|it| Some(*it) == self[id].component)
            })
        };
        let entity_key = |ids| {
            let [a, b] = self.indexes(ids).map(u64::from);
            a << 32 | b
        };
        entity_key(x)
            .cmp(&entity_key(y))
            .then_with(|| ranks(x).cmp(&ranks(y)))
    }
}

/// The new id of a member, given the `old_ids` that [`Members::compact`] has kept.
pub(in crate::pairs) fn renumbered(old_ids: &[MemberId], old: MemberId) -> Option<MemberId> {
    Some(MemberId::at(old_ids.binary_search(&old).ok()? as u32))
}

/// A set of member ids, in order of insertion.
#[derive(Clone, Default)]
pub(in crate::pairs) struct MemberSet {
    list: Vec<MemberId>,
    present: Vec<bool>,
}

impl MemberSet {
    pub(in crate::pairs) fn as_slice(&self) -> &[MemberId] {
        &self.list
    }

    pub(in crate::pairs) fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub(in crate::pairs) fn contains(&self, id: MemberId) -> bool {
        self.present.get(id.index()) == Some(&true)
    }

    #[inline]
    pub(in crate::pairs) fn insert(&mut self, id: MemberId) {
        if id.index() >= self.present.len() {
            self.present.resize(id.index() + 1, false);
        }
        if !core::mem::replace(&mut self.present[id.index()], true) {
            self.list.push(id);
        }
    }

    /// Follows a [compaction](Members::compact).
    pub(in crate::pairs) fn renumber(&mut self, old_ids: &[MemberId]) {
        let old = core::mem::take(self).list.into_iter();
        (old.filter_map(|id| renumbered(old_ids, id))).for_each(|id| self.insert(id));
    }

    pub(in crate::pairs) fn clear(&mut self) {
        let present = &mut self.present[..];
        for id in self.list.drain(..) {
            present[id.index()] = false;
        }
    }
}

/// The row of `entity`, unless it is dead or only waits for its cleanup.
#[inline]
pub(in crate::pairs) fn present_row(storage: &Storage, entity: Entity) -> Option<Row<'_>> {
    Row::of(storage, entity).filter(|row| !row.table.has::<Despawned>())
}
