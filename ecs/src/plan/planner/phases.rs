//! Finds what joins the solver's phases from elsewhere: the phases of nested schedules, and the
//! action methods of stateful systems.

use super::{Guest, Planner};
use crate::meta::key::Type;
use crate::meta::system::Call;
use crate::plan::buffer::{NONE, each};
use crate::plan::graph::Phase;
use crate::plan::tree::{Item, LayoutKind, Modifier, Node, PHASES, Site};

/// What an entry inherits from those around it.
#[derive(Clone, Copy)]
struct Around {
    site: Option<Site>,
    disabled: bool,
    in_group: bool,
}

impl Planner<'_> {
    /// Lists each guest once, after the guests that it nests.
    pub(super) const fn invite_guests(&mut self) {
        let layout = self.layout;
        let mut around = Around {
            site: None,
            disabled: false,
            in_group: false,
        };
        each!(for phase in PHASES {
            self.invite(layout.phase(*phase), around);
        });
        around.in_group = true;
        each!(for section in layout.sections {
            if let Phase::Group(_) = section.0 {
                self.invite(section.1, around);
            }
        });
    }

    const fn invite(&mut self, items: &'static [Item], outer: Around) {
        each!(for item in items {
            let mut around = outer;
            each!(for modifier in item.modifiers {
                around.disabled |= matches!(modifier, Modifier::Disabled);
            });
            match item.node {
                Node::System(system) => each!(for function in system.functions {
                    if let Call::OnScheduling | Call::OnJobsComplete = function.call {
                        self.add_guest(system.ty, item, around);
                    }
                }),
                Node::Schedule(ty, layout) => {
                    if around.site.is_none() {
                        around.site = Some(item.site);
                    }
                    each!(for phase in PHASES {
                        self.invite(layout.phase(*phase), around);
                    });
                    if let LayoutKind::Phases = layout.author {
                        self.add_guest(ty, item, around);
                    }
                }
                Node::Block(_, inner) => self.invite(inner, around),
                Node::Broken => {}
            }
        });
    }

    const fn add_guest(&mut self, ty: &Type, item: &'static Item, around: Around) {
        let subject = self.subject(ty);
        let subject = &mut self.subjects.items[subject];
        if subject.guest == NONE {
            subject.guest = self.guests.push(Some(Guest {
                node: &item.node,
                site: if let Some(site) = around.site {
                    site
                } else {
                    item.site
                },
                disabled: around.disabled,
                only_in_groups: around.in_group,
            }));
        } else if let Some(guest) = &mut self.guests.items[subject.guest] {
            guest.disabled |= around.disabled;
        }
    }
}
