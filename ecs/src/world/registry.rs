//! What a world takes on as it is used: component types, observers and change records.

use std::sync::Arc;

use super::World;
use super::component::ComponentInfo;
use super::observer::{Observer, ObserverId};
use super::resource::Claim;
use super::rewrites::Rewrites;
use super::structure::edges::TableEdges;
use crate::meta::data::Role;
use crate::storage::ComponentId;
use crate::storage::watch::Watch;

impl World {
    /// The id of a component type, which is registered if it is new.
    pub(super) fn component_id(&mut self, info: &'static ComponentInfo) -> ComponentId {
        if let Some(id) = self.storage.id_of(info.value.id()) {
            return id;
        }
        let id = self.storage.register(&info.value);
        self.components.push(info);
        let observed = self.observers.introduce(id, &info.value);
        let hooked = info.on_insert.is_some() || info.on_remove.is_some();
        if observed || hooked || matches!(info.options().role, Role::Cleanup | Role::Managed) {
            self.storage.mark_observed(id);
        }
        id
    }

    pub(crate) fn info(&self, component: ComponentId) -> &'static ComponentInfo {
        self.components[component.index()]
    }

    /// Adds an observer. It gets no notes for what exists already.
    pub(crate) fn observe<O: Observer>(&mut self, observer: O) -> ObserverId {
        let types = self.components.iter().map(|info| &info.value);
        let wanted: Vec<_> = (types.filter(|ty| observer.wants(ty)))
            .filter_map(|ty| self.storage.id_of(ty.id()))
            .collect();
        wanted.iter().for_each(|id| self.storage.mark_observed(*id));
        self.edges = TableEdges::default();
        self.observers.add(observer, &wanted)
    }

    /// Records `watch` from now on, for a function of the solver with this claim or of `run_system`.
    pub(crate) fn watch(&mut self, watch: Watch, solver: Option<&Claim>) -> Arc<Rewrites> {
        self.storage.watch(watch);
        self.rewrites.add(watch, solver)
    }
}
