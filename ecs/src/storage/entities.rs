//! Where each live entity is stored.

use core::num::NonZeroU32;

use super::allocator::{Allocator, FreeIds};
use super::ids::TableId;
use super::paged::{Paged, Pages, Vacancy};
use crate::meta::entity::{Entity, bytes_of};

/// Where a live entity's components are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Location {
    pub(crate) table: TableId,
    row: u32,
}

impl Location {
    /// A row fits in 32 bits, because each row has an entity of its own.
    #[inline]
    pub(crate) const fn new(table: TableId, row: usize) -> Self {
        Self {
            table,
            row: row as u32,
        }
    }

    #[inline]
    pub(crate) const fn row(self) -> usize {
        self.row as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct EntitySlot {
    /// That of the live entity, or 0.
    generation: u32,
    /// In a vacant slot, this may be the [mark](Entities::mark) of a reserved id.
    location: Location,
}

impl EntitySlot {
    #[inline]
    fn live(entity: Entity, location: Location) -> Self {
        Self {
            generation: entity.generation.get(),
            location,
        }
    }
}

impl Vacancy for EntitySlot {
    const VACANT: Self = Self {
        generation: 0,
        location: Location::new(TableId(0), 0),
    };
}

/// Where the live entities are, as a value that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Directory<'w>(Pages<'w, EntitySlot>);

impl Directory<'_> {
    #[inline(always)]
    pub(crate) fn locate(self, entity: Entity) -> Option<Location> {
        let slot = self.0.get(entity.index())?;
        (slot.generation == entity.generation.get()).then_some(slot.location)
    }
}

/// The live entities.
#[derive(Default)]
pub(crate) struct Entities {
    slots: Paged<EntitySlot>,
    live: usize,
    pub(crate) allocator: Allocator,
}

impl Entities {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.live
    }

    #[inline]
    pub(crate) fn locate(&self, entity: Entity) -> Option<Location> {
        self.directory().locate(entity)
    }

    #[inline]
    pub(crate) fn directory(&self) -> Directory<'_> {
        Directory(self.slots.pages())
    }

    /// In ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Entity> {
        self.slots.iter().filter_map(|(index, slot)| {
            let (index, generation) = (index as u32, NonZeroU32::new(slot.generation)?);
            Some(Entity { index, generation })
        })
    }

    /// Makes an id that the allocator has handed out alive.
    #[inline]
    pub(super) fn occupy(&mut self, entity: Entity, location: Location) {
        let slot = self.slots.get_mut(entity.index());
        assert!(
            slot.generation == 0,
            "an entity id was reserved for another world"
        );
        *slot = EntitySlot::live(entity, location);
        self.live += 1;
    }

    /// Makes `count` new entities for the next rows of `table`, whose ids are in `rows`.
    pub(super) fn occupy_many(&mut self, count: usize, table: TableId, rows: &mut Vec<Entity>) {
        let end = rows.len() + count;
        while rows.len() < end {
            let ids = self.allocator.get_mut().free.take_some(end - rows.len());
            let (first, row) = (ids.first, rows.len());
            let slot = move |at| EntitySlot::live(first, Location::new(table, row + at));
            self.slots.fill(first.index(), ids.len as usize, slot);
            rows.extend(ids.iter());
        }
        self.live += count;
    }

    #[inline]
    pub(super) fn relocate(&mut self, entity: Entity, location: Location) {
        self.slots.get_mut(entity.index()).location = location;
    }

    #[inline]
    pub(super) fn vacate(&mut self, entity: Entity) {
        self.release(entity);
        self.live -= 1;
    }

    /// Frees the slot of a live or a reserved id, which counts as dead from now on.
    #[inline(always)]
    pub(crate) fn release(&mut self, entity: Entity) {
        self.mark_reserved();
        *self.slots.get_mut(entity.index()) = EntitySlot::VACANT;
        self.allocator.get_mut().free.release(entity);
    }

    /// What the vacant slot of a reserved id holds. A restore voids it.
    fn mark(&self, entity: Entity) -> Location {
        Location {
            table: TableId(self.allocator.restore_generation().0 as u32),
            row: entity.generation.get(),
        }
    }

    /// Marks the ids that commands have taken since the last call and that are not yet alive. Every
    /// death calls this first, so a vacant slot among them has not been used.
    #[inline]
    pub(crate) fn mark_reserved(&mut self) {
        if !self.allocator.get_mut().reserved.is_empty() {
            self.mark_all_reserved();
        }
    }

    #[cold]
    fn mark_all_reserved(&mut self) {
        let ids = self.allocator.get_mut();
        if ids.waiting == 0 {
            return ids.reserved.clear();
        }
        while let Some(entity) = self.allocator.get_mut().reserved.pop() {
            let mark = self.mark(entity);
            let slot = self.slots.get_mut(entity.index());
            if slot.generation == 0 {
                slot.location = mark;
            }
        }
    }

    /// Whether `entity` was handed out, and still waits to be spawned.
    pub(crate) fn is_reserved(&mut self, entity: Entity) -> bool {
        self.mark_reserved();
        let slot = self.slots.get(entity.index());
        slot.is_some_and(|slot| slot.generation == 0 && slot.location == self.mark(entity))
    }

    /// Goes from the tables of ids in `old` to those in `new`, with `free` as the free ids. Tells
    /// for each of `new` whether it was the same in `old`.
    ///
    /// A rollback finds most rows where they were, and only the others are written.
    pub(super) fn restore(
        &mut self,
        old: &[&[Entity]],
        new: &[&[Entity]],
        free: FreeIds,
    ) -> Vec<bool> {
        const STRETCH: usize = 256;
        fn stretch<'a>(tables: &[&'a [Entity]], table: usize, first: usize) -> &'a [Entity] {
            let rest = tables
                .get(table)
                .and_then(|rows| rows.get(first..))
                .unwrap_or_default();
            &rest[..rest.len().min(STRETCH)]
        }

        let (mut same, mut changed) = (vec![true; old.len().max(new.len())], Vec::new());
        for (table, same) in same.iter_mut().enumerate() {
            for first in (0..).step_by(STRETCH) {
                let (was, is) = (stretch(old, table, first), stretch(new, table, first));
                if bytes_of(was) != bytes_of(is) {
                    for entity in was {
                        *self.slots.get_mut(entity.index()) = EntitySlot::VACANT;
                    }
                    self.live -= was.len();
                    changed.push((table, first));
                    *same = false;
                } else if is.is_empty() {
                    break;
                }
            }
        }
        for (table, first) in changed {
            let (rows, table) = (stretch(new, table, first), TableId(table as u32));
            let slots = rows.iter().zip(first..);
            self.slots.set_all(slots.map(|(entity, row)| {
                (
                    entity.index(),
                    EntitySlot::live(*entity, Location::new(table, row)),
                )
            }));
            self.live += rows.len();
        }
        self.allocator.restore(free);
        same
    }

    /// Swaps all ids with `other`, which voids those that are reserved here.
    #[cfg(feature = "serde")]
    pub(super) fn swap_with(&mut self, other: &mut Self) {
        core::mem::swap(&mut self.slots, &mut other.slots);
        core::mem::swap(&mut self.live, &mut other.live);
        (self.allocator).restore(core::mem::take(&mut other.allocator.get_mut().free));
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.mark_reserved();
        self.slots.shrink_to_fit();
        let ids = self.allocator.get_mut();
        ids.free.shrink_to_fit();
        ids.reserved.shrink_to_fit();
        ids.passed_over.shrink_to_fit();
    }
}
