//! The planner's input: what `schedule!` and `solver!` say, as a tree of constants.

use super::buffer::each;
use super::graph::{Formula, Phase, Test};
use crate::meta::data::Data;
use crate::meta::key::{Key, Type};
use crate::meta::system::{SystemDesc, Target};

/// A place in the source of one macro call, where an error can be shown. Zero is its name.
pub type Site = u32;

/// What stands in a schedule.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    /// A job, an action or a condition.
    System(&'static SystemDesc),
    /// A `schedule!`.
    Schedule(&'static Type, &'static Layout),
    /// A schedule with what it puts in its slots. The key tells this place from all others.
    Filled(&'static Node, Key, &'static [Filling]),
    /// What should be a condition, as one of the first entries of a [`Block::Combined`].
    Operand(&'static Node),
    /// A `schedule!` that has reported a mistake. Whoever nests it stays silent.
    Broken,
    /// Entries in braces.
    Block(Block, &'static [Item]),
}

impl Node {
    /// Calls `visit` with this node and with all in it, those of nested schedules too.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        let mut all = |items: &[Item]| items.iter().for_each(|it| it.node.for_each(visit));
        match self {
            Self::Schedule(_, layout) => layout.sections.iter().for_each(|(_, items)| all(items)),
            Self::Filled(schedule, _, fillings) => {
                fillings.iter().for_each(|it| all(it.items));
                schedule.for_each(visit);
            }
            Self::Block(block, items) => {
                all(items);
                block
                    .condition()
                    .into_iter()
                    .for_each(|it| it.for_each(visit));
            }
            Self::Operand(condition) => condition.for_each(visit),
            Self::System(_) | Self::Broken => {}
        }
    }
}

/// The list that one place of a schedule puts in a slot.
#[derive(Clone, Copy, Debug)]
pub struct Filling {
    /// The slot's name.
    pub name: &'static str,
    /// Where that is written.
    pub site: Site,
    /// The entries.
    pub items: &'static [Item],
}

/// What stands before a pair of braces.
#[derive(Clone, Copy, Debug)]
pub enum Block {
    /// Nothing.
    List,
    /// `parallel`.
    Parallel,
    /// `when` or one of its kin, with one condition.
    Guard(Test, &'static Node),
    /// The same with several, which lead its entries.
    Combined(Test, &'static Formula),
    /// `repeat_while`, with its `max`. Its one entry is a guard with [`Test::While`].
    RepeatWhile(i128),
    /// `slot`, with its name. It has no entries of its own.
    Slot(&'static str),
    /// `repeat`.
    Repeat(Times),
    /// `substeps`.
    Substeps(Times),
    /// `fixed`, with its rate and its `max_steps`.
    Fixed(f64, Option<i128>),
}

impl Block {
    pub(crate) const fn condition(&self) -> Option<&'static Node> {
        match *self {
            Self::Guard(_, condition)
            | Self::Repeat(Times::Condition(condition))
            | Self::Substeps(Times::Condition(condition)) => Some(condition),
            _ => None,
        }
    }
}

/// The argument of `repeat` or `substeps`, not yet checked.
#[derive(Clone, Copy, Debug)]
pub enum Times {
    /// An integer.
    Constant(i128),
    /// What should be a condition.
    Condition(&'static Node),
}

/// What may follow an entry.
#[derive(Clone, Copy, Debug)]
pub enum Modifier {
    /// `.after(x)`.
    After(Target),
    /// `.before(x)`.
    Before(Target),
    /// `.disabled()`.
    Disabled,
    /// `.again()`.
    Again,
    /// `.deferred()`.
    Deferred,
}

/// An entry as it is written.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// What it is.
    pub node: Node,
    /// Where it is.
    pub site: Site,
    /// What follows it.
    pub modifiers: &'static [Modifier],
}

/// Which macro, in which form, wrote a [`Layout`].
#[derive(Clone, Copy, Debug)]
pub enum LayoutKind {
    /// `solver!`.
    Solver,
    /// `schedule!` with phases.
    Phases,
    /// `schedule!` with a bare list. That counts as its `jobs`, but may hold actions.
    List,
}

/// All that one macro call says.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The name that it declares.
    pub name: &'static str,
    /// Which macro it is.
    pub author: LayoutKind,
    /// The resources in `needs`.
    pub needs: &'static [(&'static Data, Site)],
    /// The resources in `provides`.
    pub provides: &'static [(&'static Data, Site)],
    /// For each type in `stores`, what it is as a component, a resource, an event and a tuple.
    pub stores: &'static [[Option<&'static Data>; 4]],
    /// Its phases and groups, as written.
    pub sections: &'static [(Phase, &'static [Item])],
}

impl Layout {
    /// Calls `visit` with this layout, and with that of each schedule in it.
    #[cfg(feature = "serde")]
    pub(crate) fn for_each_layout(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        for item in self.sections.iter().flat_map(|(_, items)| *items) {
            item.node.for_each(&mut |node| {
                if let Node::Schedule(_, layout) = node {
                    visit(layout);
                }
            });
        }
    }

    /// The entries of one of the four phases.
    pub(super) const fn phase(&self, phase: Phase) -> &'static [Item] {
        each!(for section in self.sections {
            if let (Phase::OnStart, Phase::OnStart)
            | (Phase::OnScheduling, Phase::OnScheduling)
            | (Phase::Jobs, Phase::Jobs)
            | (Phase::OnJobsComplete, Phase::OnJobsComplete) = (section.0, phase)
            {
                return section.1;
            }
        });
        &[]
    }
}

/// The phases of an update, in running order.
pub(super) const PHASES: &[Phase] = &[
    Phase::OnStart,
    Phase::OnScheduling,
    Phase::Jobs,
    Phase::OnJobsComplete,
];
