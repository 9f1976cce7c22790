//! Measures a layout, because constant evaluation can only use arrays whose lengths are known first.

use crate::meta::system::Call;
use crate::plan::buffer::each;
use crate::plan::composite::nth_index;
use crate::plan::conflict::room_for;
use crate::plan::nesting::MAX_DEPTH;
use crate::plan::tree::{Block, Item, Layout, Node, PHASES};

/// The most systems, blocks and schedules in one plan, counting each place where one stands.
pub(super) const MAX_ENTRIES: usize = 10_000;
pub(super) const MAX_EDGES: usize = 250_000;
pub(super) const MAX_CONSTRAINTS: usize = 50_000;

/// Why a layout is not planned at all.
#[derive(Clone, Copy, Debug)]
pub(super) enum Obstacle {
    BrokenSchedule,
    TooMany,
    TooDeep,
}

/// The lengths of the arrays that planning a layout needs.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// The length of the arrays that grow with the entries.
    pub entries: usize,
    /// The length of the arrays that grow with the accesses.
    pub claims: usize,
    /// The most edges.
    pub edges: usize,
    /// The most stated orders.
    pub constraints: usize,
    /// The words in the bit matrices of `parallel` blocks.
    pub words: usize,
    pub(super) obstacle: Option<Obstacle>,
}

impl Size {
    /// Measures `layout`.
    pub const fn of(layout: &Layout) -> Self {
        let mut tally = Tally {
            accesses: 0,
            items: 0,
            extra: 0,
            targets: 0,
            words: 0,
            obstacle: None,
        };
        each!(for section in layout.sections {
            tally.add(section.1, 0);
        });
        let obstacle = tally.obstacle;
        if obstacle.is_some() {
            return Self {
                entries: 0,
                claims: 0,
                edges: 0,
                constraints: 0,
                words: 0,
                obstacle,
            };
        }
        // An entry gives at most a step of its own and one that applies commands. An access takes a
        // node in the forest and perhaps a root. Twice as many cells as keys suits the tables, too.
        let entries = 2 * (tally.items + tally.extra + layout.sections.len() + PHASES.len());
        Self {
            entries,
            claims: 2 * (tally.accesses + named_by(layout) + 2),
            edges: at_most(entries * entries / 2, MAX_EDGES),
            constraints: at_most(tally.targets.saturating_mul(tally.items), MAX_CONSTRAINTS),
            words: tally.words,
            obstacle,
        }
    }
}

/// At least as many pieces of data as `layout` names outside its entries.
const fn named_by(layout: &Layout) -> usize {
    layout.needs.len() + layout.provides.len() + layout.sections.len()
}

const fn at_most(value: usize, limit: usize) -> usize {
    if value < limit { value } else { limit }
}

struct Tally {
    accesses: usize,
    items: usize,
    /// Entries that the planner adds: action methods, the upkeep of indexes, and the phases of nested schedules.
    extra: usize,
    targets: usize,
    words: usize,
    obstacle: Option<Obstacle>,
}

impl Tally {
    const fn add(&mut self, items: &[Item], depth: usize) {
        self.items += items.len();
        if self.items > MAX_ENTRIES {
            self.obstacle = Some(Obstacle::TooMany);
        } else if depth > MAX_DEPTH {
            self.obstacle = Some(Obstacle::TooDeep);
        }
        each!(for item in items {
            if let Some(_obstacle) = self.obstacle {
                return;
            }
            if let [_, ..] = item.modifiers {
                self.targets += item.modifiers.len();
            }
            let mut node = &item.node;
            if let Node::Filled(inner, _, fillings) = *node {
                // Each pass opens a scope for it.
                (node, self.extra) = (inner, self.extra + 2);
                each!(for filling in fillings {
                    self.add(filling.items, depth + 1);
                });
            }
            match node {
                Node::Schedule(_, layout) => {
                    self.accesses += named_by(layout);
                    each!(for section in layout.sections {
                        self.extra += 2;
                        self.add(section.1, depth + 1);
                    });
                }
                Node::Operand(condition) => self.add_leaf(condition),
                Node::Block(block, inner) => {
                    if let Block::Parallel = block {
                        self.words += inner.len() * inner.len().div_ceil(128);
                    } else if let Some(condition) = block.condition() {
                        self.extra += 1;
                        self.add_leaf(condition);
                    }
                    self.add(inner, depth + 1);
                }
                leaf => self.add_leaf(leaf),
            }
        });
    }

    const fn add_leaf(&mut self, node: &Node) {
        match node {
            Node::System(system) => {
                if !matches!((system.after, system.before), ([], [])) {
                    self.targets += system.after.len() + system.before.len();
                }
                each!(for function in system.functions {
                    self.extra += !matches!(function.call, Call::Body) as usize;
                    self.accesses += room_for(function);
                    let mut count = 0;
                    while let Ok(index) = nth_index(function.params, count) {
                        self.accesses += room_for(&index.functions[0]);
                        count += 1;
                    }
                    self.extra += count;
                });
            }
            Node::Broken => self.obstacle = Some(Obstacle::BrokenSchedule),
            Node::Schedule(..) | Node::Filled(..) | Node::Operand(_) | Node::Block(..) => {}
        }
    }
}
