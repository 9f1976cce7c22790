//! The entities of an index by key, grouped by their keys.

use core::borrow::Borrow;
use core::hash::{BuildHasher, Hash};
use core::mem;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};

use super::declare::IndexKey;
use super::members::{LookupIter, Members};
use super::source::{Reader, Results, WORTH_THREADS};
use super::store::Contents;
use crate::meta::entity::Entity;
use crate::parallel::batches::share_mut;
use crate::storage::paged::Paged;

/// The parts of the hash table, each of which one thread updates.
const SHARDS: usize = 32;
/// Moving an entity to another key costs as much as adding this many to an empty table.
const EDIT_COST: usize = 3;
/// So many edits cost less than emptying even the smallest table.
const FEW_EDITS: usize = 32;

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
                    Entry::Vacant(room) => _ = room.insert((key, Members::one(entity))),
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
    /// The number of entities.
    count: usize,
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
            count: 0,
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
        let group = groups.find(hash, |it| it.0.borrow() == key);
        group.map_or_else(LookupIter::default, |it| it.1.iter())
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
                None => self.count += 1,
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

    fn refill(&mut self, reader: &Reader<'_, K>) {
        self.count = 0;
        self.members.clear();
        for shard in &mut self.shards {
            // If a key's destructor panics, `clear` would leak the other groups.
            if mem::needs_drop::<K>() {
                shard.groups.retain(|_| false);
            }
            shard.groups.clear();
            shard.edits.clear();
        }
        let mut results = mem::take(&mut self.results);
        self.set_keys(reader.all(&mut results));
        self.results = results;
    }
}

impl<K: IndexKey> Contents<K> for Groups<K> {
    fn rebuild(&mut self, reader: &Reader<'_, K>) {
        self.refill(reader);
        // Most updates are far smaller than a build.
        self.results = Results::default();
        self.shards.iter_mut().for_each(|it| it.edits = Vec::new());
    }

    fn update(&mut self, reader: &Reader<'_, K>, entities: &[Entity]) {
        if entities.len() > self.count / EDIT_COST + FEW_EDITS {
            return self.refill(reader);
        }
        let (mut results, mut unique) = (mem::take(&mut self.results), mem::take(&mut self.unique));
        entities.clone_into(&mut unique);
        unique.sort_unstable_by_key(|entity| entity.to_bits());
        unique.dedup();
        for &entity in unique.iter().filter(|entity| !reader.contains(**entity)) {
            if let Some(Some((member, hash))) = self.members.get(entity.index())
                && member == entity
            {
                self.members.take(entity.index());
                self.count -= 1;
                self.edit(entity, hash, Edit::Leave);
            }
        }
        self.set_keys(reader.of(&unique, &mut results));
        (self.results, self.unique) = (results, unique);
    }
}
