//! The checks of `stores(..)`: that it lists stored types, and that those of a solver have different names.

use super::buffer::each;
use super::message::Word::{Name, Text};
use super::message::{Code, Message};
use super::registry::Plan;
use super::tree::{Item, Layout, Node};
use crate::meta::data::Data;

/// The slots of the table of names. Names beyond three quarters of it are checked only at run time.
const SLOTS: usize = 4096;

/// A hash table from the key of a name to the type that has it.
struct Names {
    slots: [Option<(u128, &'static Data)>; SLOTS],
    len: usize,
}

/// The checks of `stores(..)`.
pub struct StoresCheck;

impl StoresCheck {
    /// Panics if two types that the solver knows have one kind and one name in saves.
    #[track_caller]
    pub const fn names(plan: &Plan, layout: &Layout) {
        let mut names = Names {
            slots: [None; SLOTS],
            len: 0,
        };
        each!(for info in plan.data {
            names.add(info.data);
        });
        names.add_stores(layout);
    }

    /// Panics unless a type in `stores` is at least one of the four things that it may be.
    #[track_caller]
    pub const fn listed(kinds: &[Option<&Data>; 4], name: &str) {
        if let [None, None, None, None] = kinds {
            let template = "`stores` lists `{0}`, which is no component, resource, state, event, tuple or relation.\n\
                        Write `#[component]` or the like on its definition, or list the type that holds it.";
            Message::new(Code::Misuse, template, &[Text(name)]).raise();
        }
    }
}

impl Names {
    #[track_caller]
    const fn add_stores(&mut self, layout: &Layout) {
        each!(for kinds in layout.stores {
            each!(for kind in kinds.as_slice() {
                if let Some(data) = kind {
                    self.add(data);
                }
            });
        });
        each!(for section in layout.sections {
            self.add_nested(section.1);
        });
    }

    #[track_caller]
    const fn add_nested(&mut self, items: &[Item]) {
        each!(for item in items {
            match item.node {
                Node::Schedule(_, layout) => self.add_stores(layout),
                Node::Filled(schedule, _, fillings) => {
                    if let Node::Schedule(_, layout) = schedule {
                        self.add_stores(layout);
                    }
                    each!(for filling in fillings {
                        self.add_nested(filling.items);
                    });
                }
                Node::Block(_, items) => self.add_nested(items),
                Node::System(_) | Node::Operand(_) | Node::Broken => {}
            }
        });
    }

    #[track_caller]
    const fn add(&mut self, data: &'static Data) {
        if data.is_saved {
            self.add_name(data, data.ty.saved_name());
            each!(for alias in data.ty.aliases {
                self.add_name(data, alias);
            });
        }
    }

    #[track_caller]
    const fn add_name(&mut self, data: &'static Data, name: &str) {
        let key = data.ty.name_key(name).word(data.namespace() as u128).0;
        let mut slot = (key % SLOTS as u128) as usize;
        while let Some((other_key, other)) = self.slots[slot] {
            if other_key == key && other.ty.is(data.ty) {
                return;
            } else if other_key == key {
                let template = "`{0}` and `{1}` are both called `{2}` in saves, so a load could not tell them apart.\n\
                                Give one of them another name, with the option `name = \"..\"`.";
                let words = [Name(other.ty), Name(data.ty), Text(name)];
                Message::new(Code::SameName, template, &words).raise();
            }
            slot = (slot + 1) % SLOTS;
        }
        if self.len < SLOTS / 4 * 3 {
            self.slots[slot] = Some((key, data));
            self.len += 1;
        }
    }
}
