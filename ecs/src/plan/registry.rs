//! A finished plan, and the lists of what it names.

use core::any::TypeId;
use core::fmt;

use super::buffer::each;
use super::graph::{Graph, Scheduled, StepId, SystemId};
use super::message::Word::{Name, Text};
use super::message::{Code, Message};
use crate::meta::data::{Data, DataKind};
use crate::meta::key::Type;
use crate::meta::system::{SystemDesc, SystemKind};

/// What a solver runs, and in which order, as it was worked out at compile time.
///
/// Every solver has one, as the constant `PLAN`. The order of its registries and the text of its
/// printed forms may change between releases.
#[derive(Clone, Copy)]
pub struct Plan {
    pub(super) graph: Graph,
    pub(super) needs: &'static [&'static Data],
    pub(super) data: &'static [DataInfo],
    /// Each before those inside it, and otherwise in running order.
    pub(super) regions: &'static [Region],
}

/// The steps of a block or of a nested schedule. Never empty.
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub(super) kind: RegionKind,
    pub(super) start: StepId,
    pub(super) end: StepId,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum RegionKind {
    Parallel,
    Schedule(&'static Type),
    Slot(&'static str),
    /// A guard or a loop, which its first step describes.
    Headed,
}

/// Puts together what a `PlanBuffers` gives.
pub const fn assemble(
    graph: Graph,
    needs: &'static [&'static Data],
    data: &'static [DataInfo],
    regions: &'static [Region],
) -> Plan {
    Plan {
        graph,
        needs,
        data,
        regions,
    }
}

impl Plan {
    /// The solver's name.
    pub const fn name(&self) -> &'static str {
        self.graph.name
    }

    /// The jobs, actions, conditions and indexes, each once, in the order of their first runs.
    pub fn systems(&self) -> impl ExactSizeIterator<Item = SystemInfo> + Clone + use<> {
        let (plan, count) = (*self, self.graph.systems.len() as u32);
        (0..count).map(move |index| plan.system(SystemId(index)))
    }

    /// Those of its [`systems`](Self::systems) that are indexes.
    pub fn indexes(&self) -> impl Iterator<Item = SystemInfo> + Clone + use<> {
        self.systems().filter(SystemInfo::is_index)
    }

    /// The components that its systems name in terms and filters, or through tuples, each once.
    /// It cannot know those that are reached only through a contract, `Commands` or the world.
    pub fn components(&self) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.data_where(|kind| matches!(kind, DataKind::Component(_)))
    }

    /// The resources and configurations that it needs or provides, or that its systems take, each once.
    pub fn resources(&self) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.data_where(|kind| matches!(kind, DataKind::Resource(_)))
    }

    /// Those of its [`resources`](Self::resources) that are states.
    pub fn states(&self) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.resources().filter(|info| info.data.state().is_some())
    }

    /// The events that its systems send or read, each once.
    pub fn events(&self) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.data_where(|kind| matches!(kind, DataKind::Event))
    }

    /// The tuples that its systems name, each once.
    pub fn tuples(&self) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.data_where(|kind| matches!(kind, DataKind::Tuple(it) if !it.relation))
    }

    /// The relations that its systems name in their parameters, each once.
    pub fn relations(&self) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.data_where(|kind| matches!(kind, DataKind::Tuple(it) if it.relation))
    }

    #[cfg(feature = "serde")]
    pub(crate) fn all_data(&self) -> impl Iterator<Item = &'static Data> + use<> {
        self.data.iter().map(|info| info.data)
    }

    fn data_where(
        &self,
        wanted: fn(&DataKind) -> bool,
    ) -> impl Iterator<Item = DataInfo> + Clone + use<> {
        self.data
            .iter()
            .copied()
            .filter(move |info| wanted(&info.data.kind))
    }

    pub(crate) const fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The resources in `needs`, of both forms.
    pub(crate) const fn needs(&self) -> &'static [&'static Data] {
        self.needs
    }

    pub(crate) const fn system(&self, id: SystemId) -> SystemInfo {
        SystemInfo {
            id,
            solver: self.graph.name,
            systems: self.graph.systems,
        }
    }

    /// The id of `system`, if it is an item of this plan. A constant may have several addresses, so
    /// a plan is known by its name and its systems.
    pub(crate) fn find(&self, system: SystemInfo) -> Option<SystemId> {
        let types = |systems: &'static [Scheduled]| systems.iter().map(|it| it.desc.ty.id);
        let (ours, theirs) = (self.graph.systems, system.systems);
        let same = core::ptr::eq(ours, theirs) || types(ours).eq(types(theirs));
        (same && system.solver == self.graph.name).then_some(system.id)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let systems: Vec<_> = self.systems().map(|system| system.name()).collect();
        f.debug_struct("Plan")
            .field("name", &self.name())
            .field("systems", &systems)
            .finish_non_exhaustive()
    }
}

/// A job, an action, a condition or an index of a [`Plan`].
#[derive(Clone, Copy)]
pub struct SystemInfo {
    id: SystemId,
    solver: &'static str,
    /// All those of its plan.
    systems: &'static [Scheduled],
}

impl SystemInfo {
    /// Its name, with generic arguments and without a module path, as in `refill<Water>`.
    pub const fn name(&self) -> &'static str {
        self.systems[self.index()].name
    }

    /// The module that declares it, which tells namesakes apart.
    pub const fn module(&self) -> &'static str {
        self.desc().ty.module
    }

    /// Its position in [`Plan::systems`].
    pub const fn index(&self) -> usize {
        self.id().index()
    }

    /// Whether `#[system]` declared it.
    pub const fn is_job(&self) -> bool {
        matches!(self.desc().kind, SystemKind::Job)
    }

    /// Whether `#[solver_action]` declared it.
    pub const fn is_action(&self) -> bool {
        matches!(self.desc().kind, SystemKind::Action)
    }

    /// Whether `#[condition]` declared it.
    pub const fn is_condition(&self) -> bool {
        matches!(self.desc().kind, SystemKind::Test | SystemKind::Count)
    }

    /// Whether `#[index]` or `#[spatial_index]` declared it. Its runs bring the index up to date. It has
    /// no switch of its own, and is enabled while any of its readers is.
    pub const fn is_index(&self) -> bool {
        matches!(self.desc().kind, SystemKind::Index)
    }

    pub(crate) const fn id(&self) -> SystemId {
        self.id
    }

    pub(crate) const fn desc(&self) -> &'static SystemDesc {
        self.systems[self.index()].desc
    }
}

impl fmt::Debug for SystemInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SystemInfo").field(&self.name()).finish()
    }
}

/// A component, a resource, an event, a tuple or a relation of a [`Plan`].
#[derive(Clone, Copy)]
pub struct DataInfo {
    pub(crate) data: &'static Data,
    pub(super) name: &'static str,
}

impl DataInfo {
    pub(super) const NOTHING: Self = Self {
        data: &Data::unstored(SystemDesc::NOBODY.ty, DataKind::Event),
        name: "",
    };

    /// Its name, with generic arguments and without a module path, as in `Tank<Water>`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// The module that declares it, which tells namesakes apart.
    pub const fn module(&self) -> &'static str {
        self.data.ty.module
    }

    /// The id of the type that it describes.
    pub const fn id(&self) -> TypeId {
        self.data.ty.id
    }

    /// Whether `#[configuration]` declared it.
    pub const fn is_configuration(&self) -> bool {
        self.data.is_configuration()
    }
}

impl fmt::Debug for DataInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DataInfo").field(&self.name).finish()
    }
}

/// The id of `system`. Panics if `plan` does not run it.
#[track_caller]
pub const fn assert_scheduled(plan: &Plan, system: &Type) -> SystemId {
    let systems = plan.graph.systems;
    each!(for index in (0..systems.len()) {
        if systems[index].desc.ty.key.0 == system.key.0 {
            return SystemId(index as u32);
        }
    });
    let template = "`{0}` is not a system that `{1}` runs.\n\
                    Add it to the solver. If it is a schedule, name its systems one by one.";
    let words = [Name(system), Text(plan.graph.name)];
    Message::new(Code::NotScheduled, template, &words).raise()
}
