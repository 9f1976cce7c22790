//! The entities of an index by key, grouped by their keys.

use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use core::mem;
use std::collections::{BTreeSet, btree_set};

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::declare::IndexKey;
use super::source::{Reader, Results, WORTH_THREADS};
use super::store::Contents;
use crate::meta::entity::Entity;
use crate::parallel::batches::share_mut;
use crate::storage::paged::Paged;

/// The parts of the hash table, each of which one thread updates.
const SHARDS: usize = 32;

/// The entities that have one key. Most keys have one, which needs no allocation.
enum Members {
    One(Entity),
    Many(BTreeSet<Entity>),
}

impl Members {
    fn contains(&self, entity: Entity) -> bool {
        match self {
            Self::One(only) => *only == entity,
            Self::Many(all) => all.contains(&entity),
        }
    }

    fn insert(&mut self, entity: Entity) {
        match self {
            Self::One(first) => *self = Self::Many([*first, entity].into()),
            Self::Many(all) => _ = all.insert(entity),
        }
    }

    /// Takes out one of the members, and tells whether any are left.
    fn remove(&mut self, entity: Entity) -> bool {
        match self {
            Self::One(_) => false,
            Self::Many(all) => all.remove(&entity) && !all.is_empty(),
        }
    }
}

/// The entities that have one key, in ascending order. [`Lookup::get`](crate::Lookup::get) gives it.
#[derive(Clone, Debug, Default)]
pub struct LookupIter<'w> {
    one: Option<Entity>,
    many: btree_set::Iter<'w, Entity>,
}

impl Iterator for LookupIter<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.one.take().or_else(|| self.many.next().copied())
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let len = usize::from(self.one.is_some()) + self.many.len();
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
        self.one.take().or_else(|| self.many.next_back().copied())
    }
}

impl ExactSizeIterator for LookupIter<'_> {}
impl core::iter::FusedIterator for LookupIter<'_> {}

/// A change to the group whose key has some hash.
enum Edit<K> {
    Leave,
    Join(K),
    /// The entity is in a group with the same hash, and so most likely in this one.
    Stay(K),
}

struct Shard<K> {
    groups: HashTable<(K, Members)>,
    /// What the current update has yet to do, in order.
    edits: Vec<(Entity, u64, Edit<K>)>,
}

impl<K: IndexKey> Shard<K> {
    fn apply(&mut self, hasher: &DefaultHashBuilder) {
        let groups = &mut self.groups;
        for (entity, hash, edit) in self.edits.drain(..) {
            if let Edit::Stay(key) = &edit
                && (groups.find(hash, |it| it.0 == *key)).is_some_and(|it| it.1.contains(entity))
            {
                continue;
            }
            if let Edit::Leave | Edit::Stay(_) = edit
                && let Ok(mut group) = groups.find_entry(hash, |it| it.1.contains(entity))
                && !group.get_mut().1.remove(entity)
            {
                group.remove();
            }
            if let Edit::Join(key) | Edit::Stay(key) = edit {
                match groups.entry(hash, |it| it.0 == key, |it| hasher.hash_one(&it.0)) {
                    Entry::Occupied(group) => group.into_mut().1.insert(entity),
                    Entry::Vacant(room) => _ = room.insert((key, Members::One(entity))),
                }
            }
        }
    }
}

/// A hash table from keys to entities. Nothing iterates it, so its hasher decides no result.
pub struct Groups<K> {
    shards: [Shard<K>; SHARDS],
    hasher: DefaultHashBuilder,
    /// By entity index: the member and the hash of its key, which finds its group with no copy of the key.
    members: Paged<Option<(Entity, u64)>>,
    /// Scratch for an update, like `unique`.
    results: Results<K>,
    unique: Vec<Entity>,
}

impl<K> Default for Groups<K> {
    fn default() -> Self {
        Self {
            shards: core::array::from_fn(|_| Shard {
                groups: HashTable::new(),
                edits: Vec::new(),
            }),
            hasher: DefaultHashBuilder::default(),
            members: Paged::default(),
            results: Results::default(),
            unique: Vec::new(),
        }
    }
}

/// The table itself uses the lowest and the highest bits of a hash.
#[inline]
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

impl<K: IndexKey> Groups<K> {
    #[inline]
    pub(super) fn get<Q: Hash + Eq + ?Sized>(&self, key: &Q) -> LookupIter<'_>
    where
        K: Borrow<Q>,
    {
        let hash = self.hasher.hash_one(key);
        let groups = &self.shards[shard_of(hash)].groups;
        let mut found = LookupIter::default();
        match groups.find(hash, |it| it.0.borrow() == key) {
            Some((_, Members::One(only))) => found.one = Some(*only),
            Some((_, Members::Many(all))) => found.many = all.iter(),
            None => {}
        }
        found
    }

    /// The number of different keys.
    pub(super) fn len(&self) -> usize {
        self.shards.iter().map(|shard| shard.groups.len()).sum()
    }

    fn edit(&mut self, entity: Entity, hash: u64, edit: Edit<K>) {
        self.shards[shard_of(hash)].edits.push((entity, hash, edit));
    }

    /// Gives each entity its key, and then makes all edits.
    fn set_keys(&mut self, keys: impl Iterator<Item = (Entity, K)>) {
        keys.for_each(|(entity, key)| {
            let hash = self.hasher.hash_one(&key);
            match self.members.get_mut(entity.index()).replace((entity, hash)) {
                Some(old) if old == (entity, hash) => {
                    return self.edit(entity, hash, Edit::Stay(key));
                }
                Some((member, hash)) => self.edit(member, hash, Edit::Leave),
                None => {}
            }
            self.edit(entity, hash, Edit::Join(key));
        });
        let edits: usize = self.shards.iter().map(|shard| shard.edits.len()).sum();
        let (shards, apply) = (self.shards.iter_mut(), |it: &mut Shard<K>| {
            it.apply(&self.hasher)
        });
        match edits > WORTH_THREADS {
            true => share_mut(shards, apply),
            false => shards.for_each(apply),
        }
    }
}

impl<K: IndexKey> Contents<K> for Groups<K> {
    fn rebuild(&mut self, reader: &Reader<'_, K>) {
        self.members.clear();
        for shard in &mut self.shards {
            shard.groups.clear();
            shard.edits.clear();
        }
        self.set_keys(reader.all(&mut Results::default()));
        // Most updates are far smaller than a build.
        self.shards.iter_mut().for_each(|it| it.edits = Vec::new());
    }

    fn update(&mut self, reader: &Reader<'_, K>, entities: &[Entity]) {
        let (mut results, mut unique) = (mem::take(&mut self.results), mem::take(&mut self.unique));
        entities.clone_into(&mut unique);
        unique.sort_unstable_by_key(|entity| entity.to_bits());
        unique.dedup();
        for &entity in unique.iter().filter(|entity| !reader.contains(**entity)) {
            if let Some(Some((member, hash))) = self.members.get(entity.index())
                && member == entity
            {
                self.members.take(entity.index());
                self.edit(entity, hash, Edit::Leave);
            }
        }
        self.set_keys(reader.of(&unique, &mut results));
        (self.results, self.unique) = (results, unique);
    }
}
