//! Entity ids: how they are handed out, and where each live one is stored.

use core::num::NonZeroU32;
use core::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use super::ids::TableId;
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
    const VACANT: Self = Self {
        generation: 0,
        location: Location::new(TableId(0), 0),
    };
}

/// The time between two restores of a world. An id is reserved only for the era that handed it out.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct RestoreGeneration(u64);

/// Hands out ids that are not yet alive.
///
/// It takes `&self` so that a job can spawn while others read the world. Jobs with `Commands` take
/// turns, so plain loads and stores suffice.
#[derive(Default)]
pub(crate) struct Allocator {
    /// The next id of each vacant slot. Those from `available` on were handed out.
    free: Vec<Entity>,
    available: AtomicUsize,
    /// The first slot that was never used.
    unused: AtomicU32,
    restore_generation: RestoreGeneration,
}

impl Allocator {
    #[inline]
    pub(crate) fn restore_generation(&self) -> RestoreGeneration {
        self.restore_generation
    }

    #[inline]
    pub(crate) fn reserve(&self) -> Entity {
        if let Some(last) = self.available.load(Relaxed).checked_sub(1) {
            self.available.store(last, Relaxed);
            return self.free[last];
        }
        Entity::first_in(self.take_unused(1))
    }

    #[inline]
    fn take_unused(&self, count: usize) -> u32 {
        let first = self.unused.load(Relaxed);
        let end = u32::try_from(count)
            .ok()
            .and_then(|count| first.checked_add(count));
        self.unused.store(
            end.expect("a world holds at most 2^32 - 1 entities"),
            Relaxed,
        );
        first
    }

    /// Lets the slot of `entity` be used again, unless its generations have run out. The ids that
    /// were handed out must have been taken off the list.
    #[inline]
    fn release(&mut self, entity: Entity) {
        if let Some(generation) = entity.generation.checked_add(1) {
            self.free.push(Entity {
                generation,
                ..entity
            });
            *self.available.get_mut() = self.free.len();
        }
    }
}

impl Clone for Allocator {
    fn clone(&self) -> Self {
        let free = self.free[..self.available.load(Relaxed)].to_vec();
        Self {
            available: free.len().into(),
            free,
            unused: self.unused.load(Relaxed).into(),
            restore_generation: self.restore_generation,
        }
    }
}

/// Where the live entities are, as a value that a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct Directory<'w>(&'w [EntitySlot]);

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
    slots: Vec<EntitySlot>,
    live: usize,
    /// The allocator's first unused slot, when reserved ids were last marked.
    marked_to: u32,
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
        Directory(&self.slots)
    }

    /// In ascending order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Entity> {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| {
            NonZeroU32::new(slot.generation).map(|generation| Entity { index, generation })
        })
    }

    /// Makes a reserved id alive.
    #[inline]
    pub(super) fn occupy(&mut self, entity: Entity, location: Location) {
        let slot = self.slot_mut(entity);
        assert!(
            slot.generation == 0,
            "an entity id was reserved for another world"
        );
        *slot = EntitySlot {
            generation: entity.generation.get(),
            location,
        };
        self.live += 1;
    }

    /// Makes `count` new entities for the next rows of `table`, whose ids are in `rows`.
    pub(super) fn occupy_many(&mut self, count: usize, table: TableId, rows: &mut Vec<Entity>) {
        let reused = count.min(*self.allocator.available.get_mut());
        for _ in 0..reused {
            let entity = self.allocator.reserve();
            self.occupy(entity, Location::new(table, rows.len()));
            rows.push(entity);
        }
        let fresh = count - reused;
        let first = self.allocator.take_unused(fresh);
        assert!(
            self.slots.len() <= first as usize,
            "an entity id was reserved for another world"
        );
        self.slots.resize(first as usize, EntitySlot::VACANT);
        let new_rows = rows.len()..rows.len() + fresh;
        self.slots.extend(new_rows.map(|row| EntitySlot {
            generation: 1,
            location: Location::new(table, row),
        }));
        rows.extend((first..first + fresh as u32).map(Entity::first_in));
        self.live += fresh;
        if self.marked_to == first {
            self.marked_to += fresh as u32;
        }
    }

    #[inline]
    pub(super) fn relocate(&mut self, entity: Entity, location: Location) {
        self.slots[entity.index()].location = location;
    }

    #[inline]
    pub(super) fn vacate(&mut self, entity: Entity) {
        self.mark_reserved();
        self.slots[entity.index()] = EntitySlot::VACANT;
        self.live -= 1;
        self.allocator.release(entity);
    }

    /// What the vacant slot of a reserved id holds. A restore voids it, by starting a new era.
    fn mark(&self, entity: Entity) -> Location {
        Location {
            table: TableId(self.allocator.restore_generation.0 as u32),
            row: entity.generation.get(),
        }
    }

    /// Marks the ids that were handed out since the last call and are not yet alive. Every death calls
    /// this first, so a vacant slot among them has not been used.
    #[inline]
    fn mark_reserved(&mut self) {
        let allocator = &mut self.allocator;
        let (available, unused) = (*allocator.available.get_mut(), *allocator.unused.get_mut());
        for index in available..allocator.free.len() {
            self.mark_if_vacant(self.allocator.free[index]);
        }
        self.allocator.free.truncate(available);
        for index in core::mem::replace(&mut self.marked_to, unused)..unused {
            self.mark_if_vacant(Entity::first_in(index));
        }
    }

    fn mark_if_vacant(&mut self, entity: Entity) {
        let mark = self.mark(entity);
        let slot = self.slot_mut(entity);
        if slot.generation == 0 {
            slot.location = mark;
        }
    }

    #[inline]
    fn slot_mut(&mut self, entity: Entity) -> &mut EntitySlot {
        if entity.index() >= self.slots.len() {
            self.slots.resize(entity.index() + 1, EntitySlot::VACANT);
        }
        &mut self.slots[entity.index()]
    }

    /// Whether `entity` was handed out, and still waits to be spawned.
    pub(crate) fn is_reserved(&mut self, entity: Entity) -> bool {
        self.mark_reserved();
        let slot = self.slots.get(entity.index());
        slot.is_some_and(|slot| slot.generation == 0 && slot.location == self.mark(entity))
    }

    /// Gives up a reserved id, which counts as dead from now on.
    pub(crate) fn abandon(&mut self, entity: Entity) {
        if self.is_reserved(entity) {
            self.slots[entity.index()] = EntitySlot::VACANT;
            self.allocator.release(entity);
        }
    }

    /// Goes from the tables of ids in `old` to those in `new`, with this allocator in a new era. Tells
    /// for each of `new` whether it was the same in `old`.
    ///
    /// A rollback finds most rows where they were, and only the others are written.
    pub(super) fn restore(
        &mut self,
        old: &[&[Entity]],
        new: &[&[Entity]],
        allocator: &Allocator,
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
                    was.iter()
                        .for_each(|entity| self.slots[entity.index()] = EntitySlot::VACANT);
                    self.live -= was.len();
                    changed.push((table, first));
                    *same = false;
                } else if is.is_empty() {
                    break;
                }
            }
        }
        for (table, first) in changed {
            for (entity, row) in stretch(new, table, first).iter().zip(first..) {
                self.occupy(*entity, Location::new(TableId(table as u32), row));
            }
        }
        self.allocator = Allocator {
            restore_generation: RestoreGeneration(self.allocator.restore_generation.0 + 1),
            ..allocator.clone()
        };
        // Slots from there on were never used, and are all vacant now.
        self.marked_to = *self.allocator.unused.get_mut();
        self.slots.truncate(self.marked_to as usize);
        same
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.mark_reserved();
        let used = self
            .slots
            .iter()
            .rposition(|slot| *slot != EntitySlot::VACANT);
        self.slots.truncate(used.map_or(0, |last| last + 1));
        self.slots.shrink_to_fit();
        self.allocator.free.shrink_to_fit();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_whose_generations_ran_out_is_retired() {
        let mut entities = Entities::default();
        let first = entities.allocator.reserve();
        let last = Entity {
            generation: NonZeroU32::MAX,
            ..first
        };
        entities.occupy(last, Location::new(TableId(0), 0));
        entities.vacate(last);
        assert_ne!(entities.allocator.reserve().index(), first.index());
        assert_eq!(entities.locate(last), None);
    }
}
