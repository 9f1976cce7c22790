//! Which systems of `on_start` an update runs. After a load that can be only some of them.

use core::ops::Range;

use super::steps::Steps;
use crate::meta::system::{Access, SystemDesc, SystemKind};
use crate::meta::term::Mode;
use crate::meta::type_info::TypeInfo;
use crate::plan::graph::{Graph, Op, Phase};
use crate::plan::hidden::{Block, Filling, Item, Layout, Node};
use crate::world::World;

/// How far `on_start` has come.
#[derive(Clone, Copy)]
pub(super) struct Start {
    /// Whether it has had its turn in the history of the world, which a load can bring from elsewhere.
    pub(super) is_done: bool,
    /// Whether this very solver has given it a turn.
    pub(super) has_run: bool,
    /// Whether the next update may have some of it to run. This is all that the others look at.
    pub(super) is_due: bool,
}

/// What one update runs of `on_start`.
pub(super) struct Turn {
    pub(super) steps: Range<usize>,
    /// The systems that are switched off for it.
    resting: Vec<usize>,
}

impl Start {
    pub(super) const NEW: Self = Self {
        is_done: false,
        has_run: false,
        is_due: true,
    };

    /// Chooses the systems, and counts `on_start` as run.
    #[cold]
    pub(super) fn begin(
        &mut self,
        graph: &Graph,
        layout: &Layout,
        steps: &mut Steps,
        world: &World,
    ) -> Turn {
        let ([all, _], before) = (graph.update_steps(), *self);
        *self = Self {
            is_done: true,
            has_run: true,
            is_due: false,
        };
        let mut resting = Vec::new();
        if !before.is_done {
            return Turn {
                steps: all,
                resting,
            };
        }
        let mut providers = Providers {
            world,
            systems: Vec::new(),
        };
        providers.search(layout, None, false);
        let mut needed = Vec::new();
        for position in graph.starters() {
            let system = steps.systems[position].get_mut();
            let desc = system.instance.desc;
            let is_unsaved =
                || is_transient(desc) || providers.systems.iter().any(|it| it.ty.is(desc.ty));
            let is_owed =
                core::mem::take(&mut system.owes_start) || !before.has_run && is_unsaved();
            needed.extend(is_owed.then_some(position));
        }
        // A condition is asked only for a system that runs, since it may have state of its own.
        let mut is_needed = vec![false; graph.steps.len()];
        for step in all.clone().rev() {
            let under = |end: usize| is_needed[step..end].contains(&true);
            is_needed[step] |= match graph.steps[step].op {
                Op::Run { system, .. } => needed.contains(&system.index()),
                Op::Loop { end, .. } => under(end.index()),
                Op::Ask(_) => is_needed[step + 1],
                Op::Test(..) | Op::Decide(..) | Op::Apply => false,
            };
            if is_needed[step] {
                graph.guards_of(step).for_each(|it| is_needed[it] = true);
                needed.extend(graph.steps[step].callee().map(|(it, _)| it.index()));
            }
        }
        for (position, _) in all.clone().filter_map(|step| graph.steps[step].callee()) {
            let system = steps.systems[position.index()].get_mut();
            let rests = system.instance.desc.kind != SystemKind::Index
                && !needed.contains(&position.index());
            if rests && core::mem::take(&mut system.enabled) {
                resting.push(position.index());
            }
        }
        let end = if needed.is_empty() {
            all.start
        } else {
            all.end
        };
        Turn {
            steps: all.start..end,
            resting,
        }
    }
}

impl Turn {
    /// Switches the other systems on again.
    pub(super) fn end(&mut self, steps: &mut Steps) {
        for position in self.resting.drain(..) {
            steps.systems[position].get_mut().enabled = true;
        }
    }
}

/// Whether `system` is `transient`, or writes a resource that is.
fn is_transient(system: &SystemDesc) -> bool {
    let mut found = system.transient;
    for param in system.functions.iter().flat_map(|it| it.params) {
        param.for_each_leaf(&mut |leaf| {
            use Access::*;
            if let Resource(data, Mode::Write)
            | OptionalResource(data, Mode::Write)
            | Reduce(data) = leaf
            {
                found |= data
                    .info::<TypeInfo>()
                    .is_some_and(|it| it.vtable.transient);
            }
        });
    }
    found
}

/// The systems in the `on_start` of each schedule that provides a resource which is absent.
struct Providers<'w> {
    world: &'w World,
    systems: Vec<&'static SystemDesc>,
}

/// What one place of a schedule puts in its slots, and the same for the schedule that has written that.
struct Scope<'a>(&'static [Filling], Option<&'a Scope<'a>>);

impl Providers<'_> {
    /// `is_inside` says that all of `layout` is in such an `on_start`.
    fn search(&mut self, layout: &Layout, scope: Option<&Scope<'_>>, is_inside: bool) {
        let mut provided = layout.provides.iter();
        let lacks = provided.any(|(it, _)| self.world.resources.find(it.ty.id).is_none());
        for (phase, items) in layout.sections {
            self.search_list(items, scope, is_inside || lacks && *phase == Phase::OnStart);
        }
    }

    fn search_list(&mut self, items: &[Item], scope: Option<&Scope<'_>>, is_inside: bool) {
        for item in items {
            match item.node {
                Node::System(system) => self.systems.extend(is_inside.then_some(system)),
                Node::Schedule(_, layout) => self.search(layout, None, is_inside),
                Node::Filled(Node::Schedule(_, layout), _, fillings) => {
                    self.search(layout, Some(&Scope(fillings, scope)), is_inside);
                }
                Node::Block(Block::Slot(name), _) => {
                    let Scope(fillings, outer) = *scope.unwrap_or(&Scope(&[], None));
                    for filling in fillings.iter().filter(|it| it.name == name) {
                        self.search_list(filling.items, outer, is_inside);
                    }
                }
                Node::Block(_, items) => self.search_list(items, scope, is_inside),
                Node::Filled(..) | Node::Operand(_) | Node::Broken => {}
            }
        }
    }
}
