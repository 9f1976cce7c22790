//! Working out what a bundle does to a table: the checks, the move, and whom to tell.

use core::any::{TypeId, type_name};

use super::bundle::{Bundle, types_of};
use super::despawn::Despawned;
use super::edges::{EdgeCache, EdgeId, InsertEdge, NOWHERE, RemoveEdge};
use crate::error::Error;
use crate::meta::data::Role;
use crate::meta::entity::Entity;
use crate::meta::type_info::DefaultFn;
use crate::storage::{ComponentId, TableId};
use crate::world::World;
use crate::world::component::ComponentInfo;

impl World {
    /// The edge of `B` onto an entity in its table, or onto a new entity.
    #[inline(always)]
    pub(in crate::world) fn insert_edge<B: Bundle>(
        &mut self,
        onto: Option<(Entity, TableId)>,
    ) -> Result<EdgeId, Error> {
        match self
            .edges
            .inserts
            .find((TypeId::of::<B>(), onto.map_or(NOWHERE, |(_, table)| table)))
        {
            Some(id) => Ok(id),
            None => self.add_insert_edge(TypeId::of::<B>(), type_name::<B>(), types_of::<B>, onto),
        }
    }

    #[cold]
    fn add_insert_edge(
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
        let edge = self.plan_insert_edge(onto, &types())?;
        Ok(self.edges.inserts.add(
            (bundle, onto.map_or(NOWHERE, |(_, table)| table)),
            edge.plan.sole_sparse().filter(|_| edge.unobserved),
            edge,
        ))
    }

    /// The edge of values of these types onto an entity in its table, or onto a new entity.
    #[inline]
    pub(super) fn erased_edge(
        &mut self,
        onto: Option<(Entity, TableId)>,
        types: impl Iterator<Item = &'static ComponentInfo> + Clone,
    ) -> Result<EdgeId, Error> {
        let table = onto.map_or(NOWHERE, |(_, table)| table);
        if let Some(id) = self.edges.erased.find(table, types.clone()) {
            return Ok(id);
        }
        let edge = self.plan_insert_edge(onto, &Vec::from_iter(types))?;
        let id = self.edges.inserts.add_unlisted(None, edge);
        self.edges.erased.add_missing(id);
        Ok(id)
    }

    /// Fails where planning a spawn of these types would, but makes no table.
    pub(crate) fn check_spawn(
        &self,
        types: impl Iterator<Item = &'static ComponentInfo>,
    ) -> Result<(), Error> {
        let mut all = types.collect();
        add_required(&mut all);
        self.check_kinds(None, &all)
    }

    pub(in crate::world) fn plan_insert_edge(
        &mut self,
        onto: Option<(Entity, TableId)>,
        given: &[&'static ComponentInfo],
    ) -> Result<InsertEdge, Error> {
        let mut all = given.to_vec();
        let defaults = add_required(&mut all);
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
        let (given, required) = (self.observed_among(given), self.observed_among(required));
        Ok(InsertEdge {
            plan,
            unobserved: given.is_empty() && required.is_empty(),
            given,
            required,
        })
    }

    pub(in crate::world) fn check_kinds(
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
    pub(in crate::world) fn remove_edge<B: Bundle>(&mut self, table: TableId) -> EdgeId {
        match self.edges.removals.find((TypeId::of::<B>(), table)) {
            Some(id) => id,
            None => self.add_remove_edge(TypeId::of::<B>(), types_of::<B>, table),
        }
    }

    #[cold]
    fn add_remove_edge(
        &mut self,
        bundle: TypeId,
        types: fn() -> Vec<&'static ComponentInfo>,
        table: TableId,
    ) -> EdgeId {
        let ids: Vec<ComponentId> = types()
            .into_iter()
            .map(|info| self.component_id(info))
            .collect();
        let edge = self.plan_remove_edge(table, &ids);
        let only_touches = edge
            .plan
            .sole_sparse()
            .filter(|_| edge.observed.is_empty() && !edge.lingering);
        self.edges.removals.add((bundle, table), only_touches, edge)
    }

    pub(in crate::world) fn plan_remove_edge(
        &mut self,
        table: TableId,
        components: &[ComponentId],
    ) -> RemoveEdge {
        RemoveEdge {
            plan: self.storage.plan_removal(table, components),
            observed: self.observed_among(components),
            lingering: self.storage.table(table).has::<Despawned>(),
        }
    }

    fn observed_among(&self, components: &[ComponentId]) -> Box<[ComponentId]> {
        components
            .iter()
            .copied()
            .filter(|id| self.storage.is_observed(*id))
            .collect()
    }
}

/// Appends the types that those in `all` require, directly or not, and gives a default for each.
pub(in crate::world) fn add_required(all: &mut Vec<&'static ComponentInfo>) -> Vec<DefaultFn> {
    let (mut defaults, mut next) = (Vec::new(), 0);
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
    defaults
}
