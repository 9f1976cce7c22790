//! What a bundle does to a table, worked out once: the checks, the move, and whom to tell.

use core::any::{TypeId, type_name};

use rustc_hash::FxHashMap;

use super::bundle::{Bundle, types_of};
use super::despawn::Despawned;
use crate::error::Error;
use crate::meta::data::Role;
use crate::meta::entity::Entity;
use crate::storage::sparse_set::SparseId;
use crate::storage::{ComponentId, Insertion, Removal, TableId};
use crate::world::World;
use crate::world::component::ComponentInfo;

pub(in crate::world) struct InsertEdge {
    pub(in crate::world) plan: Insertion,
    /// The noisy ones among the given components.
    pub(in crate::world) given: Box<[ComponentId]>,
    /// The noisy ones among those that they require.
    pub(in crate::world) required: Box<[ComponentId]>,
    /// Both lists are empty.
    pub(in crate::world) quiet: bool,
}

pub(in crate::world) struct RemoveEdge {
    pub(in crate::world) plan: Removal,
    /// The noisy ones among the components.
    pub(in crate::world) noisy: Box<[ComponentId]>,
    /// The table holds lingering entities, which may now die.
    pub(in crate::world) lingering: bool,
}

/// A bundle's type, and the table that it is applied to.
type EdgeKey = (TypeId, TableId);

/// Stands for the table of an entity that is yet to be spawned.
const NOWHERE: TableId = TableId(u32::MAX);

/// A position in a [`EdgeCache`], valid until the next route is planned.
#[derive(Clone, Copy)]
pub(in crate::world) struct EdgeId {
    index: u32,
    /// The set of the route's one component, if that is sparse and the route has nothing else to do.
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
    fn find(&mut self, key: EdgeKey) -> Option<EdgeId> {
        if self.last.0 == key {
            Some(self.last.1)
        } else {
            self.look_up(key)
        }
    }

    /// The set that the last route only touches, if that was the route of `B` for `table`.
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

    fn add(&mut self, key: EdgeKey, only_touches: Option<SparseId>, edge: R) -> EdgeId {
        let id = self.add_unlisted(only_touches, edge);
        self.ids.insert(key, id);
        id
    }

    fn add_unlisted(&mut self, only_touches: Option<SparseId>, edge: R) -> EdgeId {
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
    /// Positions in `inserts`, by the types in an `EntityBuilder`.
    built: FxHashMap<Box<[TypeId]>, EdgeId>,
}

impl World {
    /// The route of `B` onto an entity in its table, or onto a new entity.
    #[inline(always)]
    pub(in crate::world) fn insert_route<B: Bundle>(
        &mut self,
        onto: Option<(Entity, TableId)>,
    ) -> Result<EdgeId, Error> {
        match self
            .edges
            .inserts
            .find((TypeId::of::<B>(), onto.map_or(NOWHERE, |(_, table)| table)))
        {
            Some(id) => Ok(id),
            None => self.add_insert_route(TypeId::of::<B>(), type_name::<B>(), types_of::<B>, onto),
        }
    }

    #[cold]
    fn add_insert_route(
        &mut self,
        bundle: TypeId,
        subject: &'static str,
        types: fn() -> Vec<&'static ComponentInfo>,
        onto: Option<(Entity, TableId)>,
    ) -> Result<EdgeId, Error> {
        if let Some((entity, table)) = onto
            && self.storage.table(table).has::<Despawned>()
        {
            return Err(Error::Despawned { entity, subject });
        }
        let edge = self.plan_insert_route(onto, &types())?;
        Ok(self.edges.inserts.add(
            (bundle, onto.map_or(NOWHERE, |(_, table)| table)),
            edge.plan.sole_sparse().filter(|_| edge.quiet),
            edge,
        ))
    }

    /// The route of values of these types onto a new entity.
    pub(in crate::world) fn spawn_route(
        &mut self,
        types: &[&'static ComponentInfo],
    ) -> Result<EdgeId, Error> {
        let key: Box<[_]> = types.iter().map(|info| info.value.id()).collect();
        if let Some(id) = self.edges.built.get(&key) {
            return Ok(*id);
        }
        let edge = self.plan_insert_route(None, types)?;
        let id = self.edges.inserts.add_unlisted(None, edge);
        self.edges.built.insert(key, id);
        Ok(id)
    }

    pub(in crate::world) fn plan_insert_route(
        &mut self,
        onto: Option<(Entity, TableId)>,
        given: &[&'static ComponentInfo],
    ) -> Result<InsertEdge, Error> {
        let mut all = given.to_vec();
        let mut defaults = Vec::new();
        let mut next = 0;
        while let Some(info) = all.get(next) {
            for required in info.requires {
                let info = (required.info)();
                if all.iter().all(|known| known.value.id() != info.value.id()) {
                    all.push(info);
                    defaults.push(required.default);
                }
            }
            next += 1;
        }
        self.check_kinds(onto, &all)?;

        let ids: Vec<ComponentId> = all.iter().map(|info| self.component_id(info)).collect();
        let (given, required) = ids.split_at(given.len());
        let with_defaults: Vec<_> = required.iter().copied().zip(defaults).collect();
        let epoch = self.storage.version().epoch;
        let plan = self
            .storage
            .plan_insertion(onto.map(|(_, table)| table), given, &with_defaults);
        if self.storage.version().epoch != epoch {
            self.edges.removals = EdgeCache::default();
        }
        let (given, required) = (self.noisy_among(given), self.noisy_among(required));
        Ok(InsertEdge {
            plan,
            quiet: given.is_empty() && required.is_empty(),
            given,
            required,
        })
    }

    fn check_kinds(
        &self,
        onto: Option<(Entity, TableId)>,
        added: &[&'static ComponentInfo],
    ) -> Result<(), Error> {
        let is_kind = |info: &&'static ComponentInfo| info.options().role == Role::Kind;
        let kind = match onto {
            Some((_, table)) => self
                .storage
                .table(table)
                .components()
                .iter()
                .map(|id| self.info(*id))
                .find(is_kind),
            None => added.iter().copied().find(is_kind),
        };
        let is_its_kind = |id| kind.is_some_and(|kind| kind.value.id() == id);
        let actual = || {
            kind.map_or_else(
                || "has no kind".into(),
                |kind| format!("is a `{}`", kind.value.data.ty),
            )
        };
        for info in added {
            let on = info.options().on;
            let reason = if is_kind(info) && !is_its_kind(info.value.id()) {
                format!("it is a kind, and the entity {}", actual())
            } else if !on.is_empty() && !on.iter().any(|ty| is_its_kind(ty.id)) {
                let kinds: Vec<_> = on.iter().map(|ty| format!("`{ty}`")).collect();
                format!(
                    "it belongs on a {}, and the entity {}",
                    kinds.join(" or a "),
                    actual()
                )
            } else {
                continue;
            };
            let entity = onto.map(|(entity, _)| entity);
            return Err(Error::WrongKind {
                entity,
                component: (info.value.name)(),
                reason: reason.into(),
            });
        }
        Ok(())
    }

    #[inline(always)]
    pub(in crate::world) fn remove_route<B: Bundle>(&mut self, table: TableId) -> EdgeId {
        match self.edges.removals.find((TypeId::of::<B>(), table)) {
            Some(id) => id,
            None => self.add_remove_route(TypeId::of::<B>(), types_of::<B>, table),
        }
    }

    #[cold]
    fn add_remove_route(
        &mut self,
        bundle: TypeId,
        types: fn() -> Vec<&'static ComponentInfo>,
        table: TableId,
    ) -> EdgeId {
        let ids: Vec<ComponentId> = types()
            .into_iter()
            .map(|info| self.component_id(info))
            .collect();
        let edge = self.plan_remove_route(table, &ids);
        let only_touches = edge
            .plan
            .sole_sparse()
            .filter(|_| edge.noisy.is_empty() && !edge.lingering);
        self.edges.removals.add((bundle, table), only_touches, edge)
    }

    pub(in crate::world) fn plan_remove_route(
        &mut self,
        table: TableId,
        components: &[ComponentId],
    ) -> RemoveEdge {
        RemoveEdge {
            plan: self.storage.plan_removal(table, components),
            noisy: self.noisy_among(components),
            lingering: self.storage.table(table).has::<Despawned>(),
        }
    }

    fn noisy_among(&self, components: &[ComponentId]) -> Box<[ComponentId]> {
        components
            .iter()
            .copied()
            .filter(|id| self.storage.is_noisy(*id))
            .collect()
    }
}
