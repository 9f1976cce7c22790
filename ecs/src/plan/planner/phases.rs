//! Finds what joins the solver's phases from elsewhere: the phases of nested schedules, and the
//! action methods of stateful systems.

use super::{HoistedPhases, Planner};
use crate::meta::key::Type;
use crate::meta::system::Call;
use crate::plan::buffer::each;
use crate::plan::graph::Phase;
use crate::plan::tree::{Item, LayoutKind, Modifier, Node, PHASES, Site};

/// Where an item was found, as inherited from the items around it.
#[derive(Clone, Copy)]
struct Origin {
    site: Option<Site>,
    disabled: bool,
    in_group: bool,
}

impl Planner<'_> {
    /// Gives each schedule or system its phases. These are the first subjects, so each comes after
    /// the ones that it nests.
    pub(super) const fn collect_hoisted_phases(&mut self) {
        let layout = self.layout;
        let mut origin = Origin {
            site: None,
            disabled: false,
            in_group: false,
        };
        each!(for phase in PHASES {
            self.collect(layout.phase(*phase), origin);
        });
        origin.in_group = true;
        each!(for section in layout.sections {
            if let Phase::Group(_) = section.0 {
                self.collect(section.1, origin);
            }
        });
    }

    const fn collect(&mut self, items: &'static [Item], outer: Origin) {
        each!(for item in items {
            let mut origin = outer;
            each!(for modifier in item.modifiers {
                origin.disabled |= matches!(modifier, Modifier::Disabled);
            });
            match item.node {
                Node::System(system) => each!(for function in system.functions {
                    if let Call::OnScheduling | Call::OnJobsComplete = function.call {
                        self.hoist(system.ty, item, origin);
                    }
                }),
                Node::Schedule(ty, layout) => {
                    if origin.site.is_none() {
                        origin.site = Some(item.site);
                    }
                    each!(for phase in PHASES {
                        self.collect(layout.phase(*phase), origin);
                    });
                    if let LayoutKind::Phases = layout.author {
                        self.hoist(ty, item, origin);
                    }
                }
                Node::Block(_, inner) => self.collect(inner, origin),
                Node::Broken => {}
            }
        });
    }

    const fn hoist(&mut self, ty: &Type, item: &'static Item, origin: Origin) {
        let subject = self.subject(ty);
        let hoisted = &mut self.subjects.items[subject].hoisted;
        if let Some(known) = hoisted {
            known.disabled |= origin.disabled;
        } else {
            *hoisted = Some(HoistedPhases {
                node: &item.node,
                site: if let Some(site) = origin.site {
                    site
                } else {
                    item.site
                },
                disabled: origin.disabled,
                only_in_groups: origin.in_group,
            });
        }
    }
}
