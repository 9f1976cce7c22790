//! The entities that have one key.

use core::hint::select_unpredictable;
use core::slice;
use std::collections::{BTreeSet, btree_set};

use crate::meta::entity::Entity;

/// How many fit in the room of a tree's root.
const FEW: usize = 3;

/// A set in ascending order. Most keys have few entities, which need no allocation.
pub(super) enum Members {
    /// The places from the count on hold [`Entity::PLACEHOLDER`], which sorts last.
    Few(u32, [Entity; FEW]),
    Many(BTreeSet<Entity>),
}

impl Members {
    #[inline]
    pub(super) fn one(entity: Entity) -> Self {
        Self::Few(1, [entity, Entity::PLACEHOLDER, Entity::PLACEHOLDER])
    }

    #[inline]
    pub(super) fn contains(&self, entity: Entity) -> bool {
        match self {
            Self::Few(_, few) => few.contains(&entity),
            Self::Many(all) => all.contains(&entity),
        }
    }

    /// Adds an entity that is not among them.
    #[inline]
    pub(super) fn insert(&mut self, mut entity: Entity) {
        match self {
            Self::Few(count, few) if (*count as usize) < FEW => {
                *count += 1;
                for place in few {
                    let is_before = entity.index() < place.index();
                    (*place, entity) =
                        select_unpredictable(is_before, (entity, *place), (*place, entity));
                }
            }
            Self::Few(_, few) => {
                let mut all = BTreeSet::new();
                all.extend(few.iter().chain([&entity]));
                *self = Self::Many(all);
            }
            Self::Many(all) => _ = all.insert(entity),
        }
    }

    /// Takes out one of the members, and tells whether any are left.
    #[inline]
    pub(super) fn remove(&mut self, entity: Entity) -> bool {
        match self {
            Self::Few(count, few) => {
                let place = few.iter().position(|it| *it == entity);
                few[place.expect("it is a member")..].rotate_left(1);
                few[FEW - 1] = Entity::PLACEHOLDER;
                *count -= 1;
                *count > 0
            }
            Self::Many(all) => all.remove(&entity) && !all.is_empty(),
        }
    }

    #[inline]
    pub(super) fn iter(&self) -> LookupIter<'_> {
        let mut iter = LookupIter::default();
        match self {
            Self::Few(count, few) => iter.few = few[..*count as usize].iter(),
            Self::Many(all) => iter.many = all.iter(),
        }
        iter
    }
}

/// The entities that have one key, in ascending order. [`Lookup::get`](crate::Lookup::get) gives it.
#[derive(Clone, Debug, Default)]
pub struct LookupIter<'w> {
    few: slice::Iter<'w, Entity>,
    many: btree_set::Iter<'w, Entity>,
}

impl Iterator for LookupIter<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.few.next().or_else(|| self.many.next()).copied()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = self.few.len() + self.many.len();
        (len, Some(len))
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }
}

impl DoubleEndedIterator for LookupIter<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Entity> {
        self.few
            .next_back()
            .or_else(|| self.many.next_back())
            .copied()
    }
}

impl ExactSizeIterator for LookupIter<'_> {}
impl core::iter::FusedIterator for LookupIter<'_> {}
