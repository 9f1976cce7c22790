//! Lists the entries of every section, and checks that each may stand where it does.

use super::{Entry, HoistedPhases, Outcome, Planner, What};
use crate::meta::key::Type;
use crate::meta::system::{Access, Call, Function, SystemDesc, SystemKind};
use crate::plan::buffer::{NONE, attempt, each};
use crate::plan::check::check_system;
use crate::plan::graph::{Phase, Section, StepId, Test};
use crate::plan::message::Word::{Method, Name, Number, Placed, Text};
use crate::plan::message::{Code, Message};
use crate::plan::tree::{Block, Item, LayoutKind, Modifier, Node, PHASES, Site, Times};

/// What an entry inherits from those around it.
#[derive(Clone, Copy)]
struct Around {
    parent: usize,
    /// The site of the nested schedule around the entry.
    site: Option<Site>,
    /// What fills the slots of the schedule that has written the entry.
    scope: usize,
    again: bool,
    disabled: bool,
    /// What keeps actions out: `jobs` or `parallel`.
    jobs_only: Option<&'static str>,
    /// The schedule in a group whose hoisted phase holds the entry. That phase runs without the
    /// group's input.
    from_group: Option<&'static Type>,
}

impl Planner<'_> {
    pub(super) const fn flatten(&mut self) -> Outcome {
        let layout = self.layout;
        each!(for phase in PHASES {
            attempt!(self.add_section(*phase, layout.phase(*phase)));
        });
        each!(for section in layout.sections {
            if let Phase::Group(_) = section.0 {
                attempt!(self.add_section(section.0, section.1));
            }
        });
        each!(for index in (0..self.subjects.len) {
            if let Some(hoisted) = self.subjects.items[index].hoisted
                && let Node::Schedule(ty, nested) = *hoisted.node
            {
                each!(for section in nested.sections {
                    if let Phase::Transition(_) = section.0 {
                        let around = self.open_section(section.0);
                        attempt!(self.add_hoisted_list(hoisted, ty, section.1, around));
                        attempt!(self.add_children(&[], around));
                    }
                });
            }
        });
        each!(for section in layout.sections {
            if let Phase::Transition(_) = section.0 {
                attempt!(self.add_section(section.0, section.1));
            }
        });
        Ok(())
    }

    /// Starts a section, and gives what its entries inherit.
    const fn open_section(&mut self, phase: Phase) -> Around {
        if let Phase::Transition(transition) = phase {
            self.provide(transition.state);
        }
        let section = self.sections.push(Section {
            phase,
            start: StepId(0),
            end: StepId(0),
        });
        let root = self.entries.push(Entry {
            section,
            ..Entry::BLANK
        });
        let jobs_only = match (phase, self.layout.author) {
            (Phase::Jobs, LayoutKind::Solver | LayoutKind::Phases) => Some("`jobs`"),
            _ => None,
        };
        Around {
            parent: root,
            site: None,
            scope: NONE,
            again: false,
            disabled: false,
            jobs_only,
            from_group: None,
        }
    }

    const fn add_section(&mut self, phase: Phase, items: &'static [Item]) -> Outcome {
        let around = self.open_section(phase);
        if let Phase::OnStart | Phase::OnScheduling | Phase::OnJobsComplete = phase {
            each!(for index in (0..self.subjects.len) {
                if let Some(hoisted) = self.subjects.items[index].hoisted {
                    attempt!(self.add_hoisted_phase(hoisted, phase, around));
                }
            });
        }
        self.add_children(items, around)
    }

    const fn add_hoisted_phase(
        &mut self,
        hoisted: HoistedPhases,
        phase: Phase,
        around: Around,
    ) -> Outcome {
        match *hoisted.node {
            Node::Schedule(ty, layout) if !layout.phase(phase).is_empty() => {
                attempt!(self.add_hoisted_list(hoisted, ty, layout.phase(phase), around));
            }
            Node::System(system) => each!(for index in (0..system.functions.len()) {
                let function = &system.functions[index];
                if let (Call::OnScheduling, Phase::OnScheduling)
                | (Call::OnJobsComplete, Phase::OnJobsComplete) = (function.call, phase)
                {
                    let entry =
                        self.add_entry(What::Method(system, index as u32), hoisted.site, &around);
                    self.entries.items[entry].subject = self.subject(system.ty);
                    if hoisted.only_in_groups {
                        attempt!(self.refuse_input(entry, system, function, system.ty));
                    }
                }
            }),
            _ => {}
        }
        Ok(())
    }

    /// Adds one phase of the nested schedule `ty`.
    const fn add_hoisted_list(
        &mut self,
        hoisted: HoistedPhases,
        ty: &'static Type,
        items: &'static [Item],
        mut around: Around,
    ) -> Outcome {
        (around.site, around.scope) = (Some(hoisted.site), hoisted.scope);
        around.disabled = hoisted.disabled;
        if hoisted.only_in_groups {
            around.from_group = Some(ty);
        }
        around.parent = self.add_entry(What::Schedule(ty), hoisted.site, &around);
        self.add_children(items, around)
    }

    const fn add_entry(&mut self, what: What, site: Site, around: &Around) -> usize {
        self.entries.push(Entry {
            what,
            site,
            section: self.sections.len - 1,
            parent: around.parent,
            end: self.entries.len + 1,
            again: around.again,
            ..Entry::BLANK
        })
    }

    /// Adds `items` as the last children of `around.parent`, and links all its children.
    const fn add_children(&mut self, items: &'static [Item], around: Around) -> Outcome {
        each!(for item in items {
            attempt!(self.add_item(item, around));
        });
        let (entries, parent, end) = (&mut *self.entries.items, around.parent, self.entries.len);
        entries[parent].end = end;
        let mut child = parent + 1;
        entries[parent].first = if child < end { child } else { NONE };
        while child < end {
            let next = entries[child].end;
            entries[child].next = if next < end { next } else { NONE };
            if let (What::Block(_), Some(order)) = (entries[parent].what, entries[child].order)
                && !matches!(entries[parent].order, Some(lowest) if lowest < order)
            {
                entries[parent].order = Some(order);
            }
            child = next;
        }
        Ok(())
    }

    const fn add_item(&mut self, item: &'static Item, mut around: Around) -> Outcome {
        let mut deferred = false;
        each!(for modifier in item.modifiers {
            match modifier {
                Modifier::Disabled => around.disabled = true,
                Modifier::Again => around.again = true,
                Modifier::Deferred => deferred = true,
                Modifier::After(_) | Modifier::Before(_) => {}
            }
        });
        let (mut node, mut scope) = (&item.node, NONE);
        if let Node::Filled(inner, _, fillings) = *node {
            if around.site.is_none() {
                attempt!(self.check_fillings(inner, fillings));
            }
            (node, scope) = self.open_scope(node, around.scope, around.site);
        }
        let what = match node {
            Node::System(system) => What::System(system),
            Node::Schedule(ty, _) => What::Schedule(ty),
            Node::Operand(Node::System(system)) => What::Operand(system),
            Node::Operand(_) => What::Operand(SystemDesc::NOBODY),
            // An empty slot leaves no trace, not even a point where commands apply.
            Node::Block(Block::Slot(name), _) if self.filling(around.scope, name).is_none() => {
                return match around.site {
                    None => self.check_slot(name, item.site),
                    Some(_) => Ok(()),
                };
            }
            Node::Block(block, _) => What::Block(block),
            Node::Filled(..) | Node::Broken => return Ok(()),
        };
        let site = if let Some(site) = around.site {
            site
        } else {
            item.site
        };
        let entry = self.add_entry(what, site, &around);
        self.entries.items[entry].deferred = deferred;
        if let [_, ..] = item.modifiers {
            self.entries.items[entry].modifiers = Some(item.modifiers);
        }
        around.parent = entry;
        match *node {
            Node::System(system) => self.add_system(entry, system, &around),
            Node::Schedule(ty, layout) => {
                attempt!(self.add_instance(entry, ty));
                (around.site, around.scope) = (Some(site), scope);
                self.add_children(layout.phase(Phase::Jobs), around)
            }
            Node::Operand(condition) => {
                self.add_condition(entry, condition, SystemKind::Test, &around)
            }
            Node::Block(Block::Slot(name), _)
                if let Some(filling) = self.filling(around.scope, name) =>
            {
                let scope = &self.scopes.items[around.scope];
                (around.site, around.scope) = (scope.site, scope.outer);
                self.entries.items[entry].is_own_filling = around.site.is_none();
                self.add_children(filling.items, around)
            }
            Node::Block(block, inner) => {
                attempt!(self.check_block(entry, &block, &around));
                if let Block::Parallel = block {
                    around.jobs_only = Some("a `parallel` block");
                }
                self.add_children(inner, around)
            }
            Node::Filled(..) | Node::Broken => Ok(()),
        }
    }

    /// Records that `ty` stands at `entry`.
    const fn add_instance(&mut self, entry: usize, ty: &Type) -> Outcome {
        let index = self.subject(ty);
        let subject = &mut self.subjects.items[index];
        let this = &mut self.entries.items[entry];
        (this.subject, this.previous) = (index, subject.last);
        subject.last = entry;
        if this.again {
            return Ok(());
        }
        let (earlier, section) = (subject.last_plain, this.section);
        subject.last_plain = entry;
        if earlier == NONE || self.entries.items[earlier].section != section {
            return Ok(());
        }
        // Of two places, the one in this macro call is the one that the user can mark.
        let handle = match (self.handle(earlier), self.handle(entry)) {
            (Some(Name(direct)), _) if direct.is(ty) => Name(ty),
            (_, Some(handle)) => handle,
            _ => Name(ty),
        };
        let template = match (self.name(earlier), self.name(entry)) {
            (Placed(_, None), Placed(_, None)) => {
                "{0} is listed twice in one phase or group.\n\
                 Remove one, or write `{2}.again()` to run it twice."
            }
            _ => {
                "{1} is listed a second time in one phase or group, as {0}.\n\
                 Remove one, or write `{2}.again()` to run it twice."
            }
        };
        self.fail(entry, Code::Twice, template, [self.name(earlier), handle])
    }

    const fn add_system(&mut self, entry: usize, system: &SystemDesc, around: &Around) -> Outcome {
        match (system.kind, around.jobs_only) {
            _ if system.functions.is_empty() => {}
            (SystemKind::Test | SystemKind::Count, _) => {
                let block = if let SystemKind::Test = system.kind {
                    "when"
                } else {
                    "repeat"
                };
                let template = "{0} is a condition, so it cannot be an entry.\n\
                                Write `{1}({2}) { .. }`.";
                let words = [Text(block), Name(system.ty)];
                return self.fail(entry, Code::Misuse, template, words);
            }
            (SystemKind::Action, Some(place)) => {
                let template = "{0} is an action, but it is listed in {1}, which holds only jobs.\n\
                                Move it to a list in `on_scheduling`, `on_jobs_complete` or a \
                                group, or make `{2}` a `#[system]`.";
                let words = [Text(place), Name(system.ty)];
                return self.fail(entry, Code::MisplacedAction, template, words);
            }
            _ => {}
        }
        attempt!(self.add_instance(entry, system.ty));
        self.entries.items[entry].order = system.order;
        if around.disabled {
            self.subjects.items[self.entries.items[entry].subject].enabled = false;
        }
        self.check_use(entry, system, around)
    }

    /// Checks the rules that systems and conditions share.
    const fn check_use(&mut self, entry: usize, system: &SystemDesc, around: &Around) -> Outcome {
        let Entry { subject, site, .. } = self.entries.items[entry];
        let checked = core::mem::replace(&mut self.subjects.items[subject].checked, true);
        if system.generic
            && !checked
            && let Some(finding) = check_system(system)
        {
            return self.fail_at(site, finding.message);
        }
        if let Some(hoisted) = around.from_group {
            each!(for function in system.functions {
                attempt!(self.refuse_input(entry, system, function, hoisted));
            });
        }
        Ok(())
    }

    const fn refuse_input(
        &mut self,
        entry: usize,
        system: &SystemDesc,
        function: &Function,
        hoisted: &Type,
    ) -> Outcome {
        use Access::*;
        each!(for param in function.params {
            let is_input = match param {
                Input(_) => true,
                // `check_system` refuses any input in these.
                HiddenInput | OneOf(_) | All(..) => false,
                Row(_) | Query(_) | Pairs { .. } | Recheck(_) | PairReader(_) | Membership(_) => {
                    false
                }
                Resource(..) | OptionalResource(..) | Reduce(_) | Event(..) | Inbox(_) | Own(_) => {
                    false
                }
                Wrong | State(_) | Commands | World(_) | Index(_) => false,
            };
            if is_input {
                let template = "`{0}` takes an input, but `{1}` is listed in a group, and its phases \
                                run in `update`, without that group's input.\n\
                                Move `{1}` to `jobs`, or pass the data in a resource.";
                let words = [Method(system.ty, function.method), Name(hoisted)];
                let message = Message::new(Code::Input, template, &words);
                return self.fail_at(self.entries.items[entry].site, message);
            }
        });
        Ok(())
    }

    const fn check_block(&mut self, entry: usize, block: &Block, around: &Around) -> Outcome {
        const MAX: i128 = u32::MAX as i128;
        let (template, number) = match *block {
            Block::Guard(test, condition) => {
                attempt!(self.add_condition(entry, condition, SystemKind::Test, around));
                return self.check_transition(entry, test);
            }
            Block::Repeat(Times::Condition(condition))
            | Block::Substeps(Times::Condition(condition)) => {
                return self.add_condition(entry, condition, SystemKind::Count, around);
            }
            Block::Repeat(Times::Constant(count @ (..0 | 0x1_0000_0000..)))
            | Block::Substeps(Times::Constant(count @ (..0 | 0x1_0000_0000..)))
            | Block::RepeatWhile(count @ (..0 | 0x1_0000_0000..)) => (
                "A block cannot run {1} times.\nGive a count from 0 to {2}.",
                count,
            ),
            Block::Fixed(hz, _) if !(hz > 0.0 && hz.is_finite()) => (
                "The rate of `fixed` must be finite and above zero.\n\
                 Give the steps per second, as in `fixed(60)`.",
                0,
            ),
            Block::Fixed(_, Some(steps)) if steps < 1 || steps > MAX => (
                "`max_steps` cannot be {1}.\nGive a number from 1 to {2}, or leave it out.",
                steps,
            ),
            _ => return Ok(()),
        };
        self.fail(entry, Code::Misuse, template, [Number(number), Number(MAX)])
    }

    /// `on_enter` and `on_exit` must see both results of their condition, and a guard around them
    /// on the same condition lets only one through.
    const fn check_transition(&mut self, entry: usize, test: Test) -> Outcome {
        if !matches!(test, Test::OnEnter | Test::OnExit) {
            return Ok(());
        }
        let this = &self.entries.items[entry];
        let (subject, mut parent) = (this.subject, this.parent);
        while parent != NONE {
            let outer = &self.entries.items[parent];
            if let What::Block(Block::Guard(outer_test, Node::System(condition))) = outer.what
                && outer.subject == subject
            {
                let (ours, theirs) = (test.opening(), outer_test.opening());
                let words = [Name(condition.ty), Text(ours), Text(theirs)];
                let mut message = Message::new(Code::NeverTurns, "`{1}{0})` ", &words);
                if let Some(schedule) = self.schedule_around(entry) {
                    message.append("(in `{0}`) ", &[Name(schedule)]);
                }
                let template = "is inside `{2}{0})`, where it is evaluated for only one result \
                                of `{0}`, so it cannot see `{0}` turn.\n\
                                Put `{1}{0})` beside that block.";
                message.append(template, &words);
                return self.fail_at(self.entries.items[entry].site, message);
            }
            parent = outer.parent;
        }
        Ok(())
    }

    const fn add_condition(
        &mut self,
        entry: usize,
        condition: &Node,
        wanted: SystemKind,
        around: &Around,
    ) -> Outcome {
        let ty = match *condition {
            Node::System(system)
                if system.kind as u8 == wanted as u8 || system.functions.is_empty() =>
            {
                self.entries.items[entry].subject = self.subject(system.ty);
                return self.check_use(entry, system, around);
            }
            Node::System(SystemDesc { ty, .. }) => Name(ty),
            Node::Schedule(ty, _) => Name(ty),
            Node::Broken | Node::Filled(..) | Node::Operand(_) | Node::Block(..) => Text("{ .. }"),
        };
        let result = Text(if let SystemKind::Test = wanted {
            "bool"
        } else {
            "u32"
        });
        let template = "This block needs a condition that returns `{2}`, and `{1}` is not one.\n\
                        Give it a `#[condition]` function that returns `{2}`.";
        self.fail(entry, Code::Misuse, template, [ty, result])
    }
}
