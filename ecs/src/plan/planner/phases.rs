//! Finds what joins the solver's phases from elsewhere: the phases of nested schedules, and the
//! action methods of stateful systems. It also notes what those schedules provide.

use super::slots::Scope;
use super::{HoistedPhases, Outcome, Planner};
use crate::meta::key::Type;
use crate::meta::system::Call;
use crate::plan::buffer::{NONE, attempt, each};
use crate::plan::graph::Phase;
use crate::plan::message::Word::Text;
use crate::plan::message::{Code, Message};
use crate::plan::nesting::{MAX_DEPTH, Relation, too_deep};
use crate::plan::tree::{Block, Item, Layout, LayoutKind, Modifier, Node, PHASES, Site};

/// Where an item was found, as inherited from the items around it.
#[derive(Clone, Copy)]
struct Origin {
    site: Option<Site>,
    scope: usize,
    depth: usize,
    disabled: bool,
    in_group: bool,
}

impl Planner<'_> {
    /// Gives each schedule or system its phases. These are the first subjects, so each comes after
    /// the ones that it nests.
    pub(super) const fn collect_hoisted_phases(&mut self) -> Outcome {
        let layout = self.layout;
        let mut origin = Origin {
            site: None,
            scope: NONE,
            depth: 0,
            disabled: false,
            in_group: false,
        };
        attempt!(self.collect_phases(layout, origin, NONE));
        origin.in_group = true;
        each!(for section in layout.sections {
            if let Phase::Group(_) = section.0 {
                attempt!(self.collect(section.1, origin));
            }
        });
        Ok(())
    }

    /// `hoisted_scope` is the scope of all phases but `jobs`.
    const fn collect_phases(
        &mut self,
        layout: &Layout,
        origin: Origin,
        hoisted_scope: usize,
    ) -> Outcome {
        let hoisted = Origin {
            scope: hoisted_scope,
            ..origin
        };
        each!(for phase in PHASES {
            let origin = if let Phase::Jobs = phase {
                origin
            } else {
                hoisted
            };
            attempt!(self.collect(layout.phase(*phase), origin));
        });
        each!(for section in layout.sections {
            if let Phase::Transition(_) = section.0 {
                attempt!(self.collect(section.1, hoisted));
            }
        });
        each!(for provided in layout.provides {
            self.provide(provided.0);
        });
        Ok(())
    }

    const fn collect(&mut self, items: &'static [Item], outer: Origin) -> Outcome {
        // Only here does a filling meet its slot, and so only here is its depth known.
        if outer.depth > MAX_DEPTH {
            return self.fail_too_deep();
        }
        each!(for item in items {
            let (mut origin, mut node, mut scope) = (outer, &item.node, NONE);
            origin.depth += 1;
            each!(for modifier in item.modifiers {
                origin.disabled |= matches!(modifier, Modifier::Disabled);
            });
            if let Node::Filled(..) = node {
                (node, scope) = self.open_scope(node, outer.scope, outer.site);
            }
            match *node {
                Node::System(system) => each!(for function in system.functions {
                    if let Call::OnScheduling | Call::OnJobsComplete = function.call {
                        self.hoist(system.ty, node, item.site, origin);
                    }
                }),
                Node::Schedule(ty, layout) => {
                    if origin.site.is_none() {
                        origin.site = Some(item.site);
                    }
                    origin.scope = scope;
                    let hoisted_scope = self.hoisted_scope(ty, scope);
                    attempt!(self.collect_phases(layout, origin, hoisted_scope));
                    if let LayoutKind::Phases = layout.author {
                        self.hoist(ty, node, item.site, origin);
                    }
                }
                Node::Block(Block::Slot(name), _) => {
                    let Some(filling) = self.filling(outer.scope, name) else {
                        continue;
                    };
                    let scope = self.scopes.items[outer.scope];
                    if scope.is_shadowed {
                        let site = if let Some(site) = scope.site {
                            site
                        } else {
                            filling.site
                        };
                        return self.fail_filled_too_late(site, name);
                    }
                    (origin.site, origin.scope) = (scope.site, scope.outer);
                    attempt!(self.collect(filling.items, origin));
                }
                Node::Block(_, inner) => attempt!(self.collect(inner, origin)),
                Node::Filled(..) | Node::Operand(_) | Node::Broken => {}
            }
        });
        Ok(())
    }

    /// The scope for those phases of `schedule` that run once, however many places it has.
    const fn hoisted_scope(&mut self, schedule: &Type, scope: usize) -> usize {
        if scope == NONE {
            return NONE;
        }
        let subject = self.subject_keys.index(schedule.key.0, NONE);
        if subject != NONE
            && let Some(first) = self.subjects.items[subject].hoisted
            && self.scope_key(first.scope).0 != self.scope_key(scope).0
        {
            return self.scopes.push(Scope {
                is_shadowed: true,
                ..self.scopes.items[scope]
            });
        }
        scope
    }

    const fn hoist(&mut self, ty: &Type, node: &'static Node, site: Site, origin: Origin) {
        let subject = self.subject(ty);
        let hoisted = &mut self.subjects.items[subject].hoisted;
        if let Some(known) = hoisted {
            known.disabled |= origin.disabled;
        } else {
            *hoisted = Some(HoistedPhases {
                node,
                site: if let Some(site) = origin.site {
                    site
                } else {
                    site
                },
                scope: origin.scope,
                disabled: origin.disabled,
                only_in_groups: origin.in_group,
            });
        }
    }

    // A `Message` is large, so these two keep it out of the frames of `collect`, which recurses.
    const fn fail_too_deep(&mut self) -> Outcome {
        self.fail_at(0, too_deep(Relation::Nests, self.layout.name))
    }

    const fn fail_filled_too_late(&mut self, site: Site, slot: &str) -> Outcome {
        let template = "The slot `{0}` is outside the `jobs` of its schedule, so it runs only with the first \
                        place of that schedule, and this is a later one.\nFill it in the first.";
        self.fail_at(site, Message::new(Code::Slot, template, &[Text(slot)]))
    }
}
