//! The edges between tables: what each bundle does to each table, kept once it is worked out.

use core::any::TypeId;

use rustc_hash::FxHashMap;

use crate::storage::insert::Insertion;
use crate::storage::remove::Removal;
use crate::storage::sparse_set::SparseId;
use crate::storage::{ComponentId, TableId};
use crate::world::component::ComponentInfo;

pub(in crate::world) struct InsertEdge {
    pub(in crate::world) plan: Insertion,
    /// The observed ones among the given components.
    pub(in crate::world) given: Box<[ComponentId]>,
    /// The observed ones among those that they require.
    pub(in crate::world) required: Box<[ComponentId]>,
    /// Both lists are empty.
    pub(in crate::world) unobserved: bool,
}

pub(in crate::world) struct RemoveEdge {
    pub(in crate::world) plan: Removal,
    /// The observed ones among the components.
    pub(in crate::world) observed: Box<[ComponentId]>,
    /// The table holds lingering entities, which may now die.
    pub(in crate::world) lingering: bool,
}

/// A bundle's type, and the table that it is applied to.
type EdgeKey = (TypeId, TableId);

/// Stands for the table of an entity that is yet to be spawned.
pub(super) const NOWHERE: TableId = TableId(u32::MAX);

/// A position in an [`EdgeCache`], valid until the next edge is planned.
#[derive(Clone, Copy)]
pub(in crate::world) struct EdgeId {
    index: u32,
    /// The set of the edge's one component, if that is sparse and the edge has nothing else to do.
    pub(in crate::world) only_touches: Option<SparseId>,
}

pub(in crate::world) struct EdgeCache<R> {
    edges: Vec<R>,
    ids: FxHashMap<EdgeKey, EdgeId>,
    /// Calls come in runs of one kind, and comparing costs less than hashing.
    last: (EdgeKey, EdgeId),
}

impl<R> Default for EdgeCache<R> {
    fn default() -> Self {
        Self {
            edges: Vec::new(),
            ids: FxHashMap::default(),
            // No bundle has this type.
            last: (
                (TypeId::of::<EdgeId>(), NOWHERE),
                EdgeId {
                    index: 0,
                    only_touches: None,
                },
            ),
        }
    }
}

impl<R> EdgeCache<R> {
    #[inline(always)]
    pub(super) fn find(&mut self, key: EdgeKey) -> Option<EdgeId> {
        if self.last.0 == key {
            Some(self.last.1)
        } else {
            self.look_up(key)
        }
    }

    /// The set that the last edge only touches, if that was the edge of `B` for `table`.
    #[inline(always)]
    pub(in crate::world) fn recent_set<B: 'static>(&self, table: TableId) -> Option<SparseId> {
        let (key, id) = &self.last;
        id.only_touches
            .filter(|_| *key == (TypeId::of::<B>(), table))
    }

    #[inline]
    fn look_up(&mut self, key: EdgeKey) -> Option<EdgeId> {
        let id = *self.ids.get(&key)?;
        self.last = (key, id);
        Some(id)
    }

    pub(super) fn add(&mut self, key: EdgeKey, only_touches: Option<SparseId>, edge: R) -> EdgeId {
        let id = self.add_unlisted(only_touches, edge);
        self.ids.insert(key, id);
        id
    }

    pub(super) fn add_unlisted(&mut self, only_touches: Option<SparseId>, edge: R) -> EdgeId {
        let id = EdgeId {
            index: self.edges.len() as u32,
            only_touches,
        };
        self.edges.push(edge);
        id
    }

    #[inline]
    pub(in crate::world) fn get(&self, id: EdgeId) -> &R {
        &self.edges[id.index as usize]
    }
}

#[derive(Default)]
pub(in crate::world) struct TableEdges {
    pub(in crate::world) inserts: EdgeCache<InsertEdge>,
    pub(in crate::world) removals: EdgeCache<RemoveEdge>,
    pub(super) erased: ErasedEdges,
}

/// Positions in `inserts`, for values whose types are known only at run time.
///
/// A key is a table's number, and then the address of each type's description. The compiler may copy a
/// description, which only gives one list of types several edges.
#[derive(Default)]
pub(super) struct ErasedEdges {
    ids: FxHashMap<Box<[usize]>, EdgeId>,
    /// The key of the last search, and what that found.
    last: (Vec<usize>, Option<EdgeId>),
}

impl ErasedEdges {
    #[inline]
    pub(super) fn find(
        &mut self,
        table: TableId,
        types: impl Iterator<Item = &'static ComponentInfo> + Clone,
    ) -> Option<EdgeId> {
        let (last, found) = &mut self.last;
        let types = types.map(|info| core::ptr::from_ref(info).addr());
        let is_last = |(first, rest): (&usize, &[usize])| {
            *first == table.index() && types.clone().eq(rest.iter().copied())
        };
        if !last.split_first().is_some_and(is_last) {
            last.clear();
            last.push(table.index());
            last.extend(types);
            *found = self.ids.get(&**last).copied();
        }
        *found
    }

    /// Adds the edge that the last search has not found.
    pub(super) fn add_missing(&mut self, id: EdgeId) {
        self.ids.insert(self.last.0.as_slice().into(), id);
        self.last.1 = Some(id);
    }
}
