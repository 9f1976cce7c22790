//! Finds the lists that the slots of nested schedules are filled with.

use super::{Outcome, Planner};
use crate::meta::key::{Key, Type};
use crate::plan::buffer::{NONE, each, found};
use crate::plan::message::Word::{Name, Text};
use crate::plan::message::{Code, Message, same};
use crate::plan::tree::{Block, Filling, Item, Layout, LayoutKind, Node, Site};

/// What one place of a schedule puts in its slots.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) fillings: &'static [Filling],
    /// The scope of the schedule that has written the fillings, for the slots in those.
    pub(super) outer: usize,
    /// Where the macro call being planned names that schedule. `None` if it is that call itself.
    pub(super) site: Option<Site>,
    /// Equal for two scopes that fill the slots alike.
    pub(super) key: Key,
    /// The scope is of a later place of a schedule, in a phase that runs only with its first.
    pub(super) is_shadowed: bool,
}

impl Scope {
    pub(super) const BLANK: Self = Self {
        fillings: &[],
        outer: NONE,
        site: None,
        key: Key(0),
        is_shadowed: false,
    };
}

impl Planner<'_> {
    /// What `node` is without its fillings, and the scope for its slots. It stands in the scope `outer`.
    pub(super) const fn open_scope(
        &mut self,
        node: &'static Node,
        outer: usize,
        site: Option<Site>,
    ) -> (&'static Node, usize) {
        let Node::Filled(inner, place, fillings) = *node else {
            return (node, NONE);
        };
        let scope = Scope {
            fillings,
            outer,
            site,
            key: place.word(self.scope_key(outer).0),
            is_shadowed: false,
        };
        (inner, self.scopes.push(scope))
    }

    pub(super) const fn scope_key(&self, scope: usize) -> Key {
        if scope == NONE {
            Key(0)
        } else {
            self.scopes.items[scope].key
        }
    }

    /// What `scope` puts in the slot `name`, unless that is nothing.
    pub(super) const fn filling(&self, scope: usize, name: &str) -> Option<&'static Filling> {
        if scope != NONE {
            let fillings = self.scopes.items[scope].fillings;
            each!(for filling in fillings {
                if same(filling.name, name) && !filling.items.is_empty() {
                    return Some(filling);
                }
            });
        }
        None
    }

    /// Checks a slot that the macro call being planned has written.
    pub(super) const fn check_slot(&mut self, name: &str, site: Site) -> Outcome {
        let template = match self.layout.author {
            LayoutKind::Solver => {
                "Nothing can nest a solver, so nothing could fill `slot({0})`.\n\
                 Write the entries in its place, or move the list to a `schedule!`."
            }
            _ if count_slots(self.layout, name) > 1 => {
                "This schedule has two slots called `{0}`.\nRename one."
            }
            _ => return Ok(()),
        };
        self.fail_at(site, Message::new(Code::Slot, template, &[Text(name)]))
    }

    /// Checks the fillings that the macro call being planned gives to `node`.
    pub(super) const fn check_fillings(&mut self, node: &Node, fillings: &[Filling]) -> Outcome {
        each!(for index in (0..fillings.len()) {
            let Filling { name, site, .. } = fillings[index];
            let message = match *node {
                Node::Schedule(ty, layout) if count_slots(layout, name) == 0 => {
                    no_slot(ty, layout, name)
                }
                Node::System(system) => {
                    let template = "`{0}` is a system, so it has no slot `{1}`.\n\
                                    Only a `schedule!` has slots. Is a `,` missing after `{0}`?";
                    Message::new(Code::Slot, template, &[Name(system.ty), Text(name)])
                }
                _ if is_filled(fillings.split_at(index).0, name) => {
                    let template = "The slot `{0}` is filled twice.\nMerge the two lists.";
                    Message::new(Code::Slot, template, &[Text(name)])
                }
                _ => continue,
            };
            return self.fail_at(site, message);
        });
        Ok(())
    }

    /// Whether the macro call being planned has written `entry`, or the schedule around it, in a filling.
    pub(super) const fn is_in_own_filling(&self, mut entry: usize) -> bool {
        while entry != NONE && !self.entries.items[entry].is_own_filling {
            entry = self.entries.items[entry].parent;
        }
        entry != NONE
    }
}

const fn is_filled(fillings: &[Filling], name: &str) -> bool {
    each!(for filling in fillings {
        if same(filling.name, name) {
            return true;
        }
    });
    false
}

const fn no_slot(schedule: &Type, layout: &Layout, name: &str) -> Message {
    let words = [Name(schedule), Text(name)];
    let mut message = Message::new(Code::Slot, "`{0}` has no slot `{1}`.\n", &words);
    let mut count = 0;
    while let Some(slot) = nth_slot(layout, count) {
        let template = if count == 0 {
            "Fill one that it has: `{0}`"
        } else {
            ", `{0}`"
        };
        message.append(template, &[Text(slot)]);
        count += 1;
    }
    let ending = if count == 0 {
        "Write `slot({1})` in `{0}`, or list the entries beside it."
    } else {
        "."
    };
    message.append(ending, &words);
    message
}

const fn count_slots(layout: &Layout, name: &str) -> usize {
    let (mut position, mut count) = (0, 0);
    while let Some(slot) = nth_slot(layout, position) {
        count += same(slot, name) as usize;
        position += 1;
    }
    count
}

/// The name of the slot that has `before` others before it in the text of `layout`.
const fn nth_slot(layout: &Layout, mut before: usize) -> Option<&'static str> {
    each!(for section in layout.sections {
        found!(find_slot(section.1, &mut before));
    });
    None
}

const fn find_slot(items: &[Item], before: &mut usize) -> Option<&'static str> {
    each!(for item in items {
        match item.node {
            Node::Block(Block::Slot(name), _) if *before == 0 => return Some(name),
            Node::Block(Block::Slot(_), _) => *before -= 1,
            Node::Block(_, inner) => found!(find_slot(inner, before)),
            Node::Filled(_, _, fillings) => each!(for filling in fillings {
                found!(find_slot(filling.items, before));
            }),
            Node::System(_) | Node::Schedule(..) | Node::Operand(_) | Node::Broken => {}
        }
    });
    None
}
