//! A finished plan, and the lists of what it names.

use super::buffer::each;
use super::data::Data;
use super::graph::{Graph, SystemId};
use super::key::Type;
use super::message::Word::{Name, Text};
use super::message::{Code, Message};

/// What a solver runs, and in which order, as it was worked out at compile time.
#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub(super) graph: Graph,
    pub(super) needs: &'static [&'static Data],
}

impl Plan {
    pub(crate) const fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The resources in `needs`, of both forms.
    pub(crate) const fn needs(&self) -> &'static [&'static Data] {
        self.needs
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
    Message::new(Code::NotScheduled, template, &[Name(system), Text(plan.graph.name)]).raise()
}
