//! Resolves `after` and `before`: checks them against lists, and sorts `parallel` blocks by them.

use super::size::MAX_CONSTRAINTS;
use super::{Outcome, Planner, StatedOrder, What};
use crate::meta::system::Target;
use crate::plan::buffer::{NONE, attempt, each};
use crate::plan::graph::Rule;
use crate::plan::message::Word::{self, Name, Number, Text};
use crate::plan::message::{Code, Message};
use crate::plan::tree::{Block, LayoutKind, Modifier, PHASES};

impl Planner<'_> {
    pub(super) const fn resolve_orders(&mut self) -> Outcome {
        each!(for entry in (0..self.entries.len) {
            if let What::System(system) = self.entries.items[entry].what {
                each!(for target in system.after {
                    attempt!(self.resolve(entry, target, Rule::After));
                });
                each!(for target in system.before {
                    attempt!(self.resolve(entry, target, Rule::Before));
                });
            }
            let Some(modifiers) = self.entries.items[entry].modifiers else {
                continue;
            };
            each!(for modifier in modifiers {
                match modifier {
                    Modifier::After(target) => attempt!(self.resolve(entry, target, Rule::After)),
                    Modifier::Before(target) => attempt!(self.resolve(entry, target, Rule::Before)),
                    _ => {}
                }
            });
        });
        each!(for entry in (0..self.entries.len) {
            if let What::Block(Block::Parallel) = self.entries.items[entry].what {
                attempt!(self.sort(entry));
            }
        });
        Ok(())
    }

    /// Applies one `after` or `before` of `entry` to every place where its target stands.
    const fn resolve(&mut self, entry: usize, target: &Target, rule: Rule) -> Outcome {
        let after = matches!(rule, Rule::After);
        let subject = self.subject_keys.index(target.ty.key.0, NONE);
        let mut other = if subject == NONE {
            NONE
        } else {
            self.subjects.items[subject].last
        };
        if other == NONE && subject != NONE {
            let template = "{0} must run {1} `{2}`, which is a condition.\n\
                            Name a system or a schedule.";
            let words = [keyword(after), Name(target.ty)];
            return self.fail(entry, Code::Misuse, template, words);
        }
        if other == NONE && !target.optional && matches!(self.layout.author, LayoutKind::Solver) {
            let template = "{0} must run {1} `{2}`, which is nowhere in this solver.\n\
                            Add `{2}`, or write `{1}(?{2})` if it may be absent.";
            let words = [keyword(after), Name(target.ty)];
            return self.fail(entry, Code::UnknownTarget, template, words);
        }
        let section = self.entries.items[entry].section;
        let (mut kept, mut broken) = (false, NONE);
        while other != NONE {
            let other_section = self.entries.items[other].section;
            let (earlier, later) = if after {
                (other, entry)
            } else {
                (entry, other)
            };
            let mut stated = StatedOrder {
                earlier,
                later,
                from: earlier,
                to: later,
                rule,
                ..StatedOrder::BLANK
            };
            let holds = match self.siblings(earlier, later) {
                Some((from, to)) => {
                    if self.entries.items[self.entries.items[from].parent].is_parallel() {
                        (stated.from, stated.to, stated.sorts) = (from, to, true);
                    }
                    stated.sorts || from < to
                }
                None => section != other_section && earlier < later,
            };
            if section == other_section || (section < PHASES.len() && other_section < PHASES.len())
            {
                if holds {
                    kept = true;
                    attempt!(self.add_stated_order(stated));
                } else if broken == NONE || after {
                    broken = other;
                }
            }
            other = self.entries.items[other].previous;
        }
        if kept || broken == NONE {
            Ok(())
        } else {
            self.contradict(entry, broken, after)
        }
    }

    const fn add_stated_order(&mut self, mut stated: StatedOrder) -> Outcome {
        let (entries, index) = (&mut *self.entries.items, self.stated_orders.len);
        if index == self.stated_orders.items.len() {
            let template = "This plan has more than {0} stated orders.\n\
                            Use lists, which need none, or split the solver.";
            let words = [Number(MAX_CONSTRAINTS as i128)];
            return self.fail_at(0, Message::new(Code::TooLarge, template, &words));
        }
        stated.next_incoming = entries[stated.to].incoming;
        entries[stated.to].incoming = index;
        if stated.sorts {
            stated.next_outgoing = entries[stated.from].outgoing;
            entries[stated.from].outgoing = index;
            entries[stated.to].sorting.waiting += 1;
        }
        self.stated_orders.push(stated);
        Ok(())
    }

    const fn contradict(&mut self, entry: usize, other: usize, after: bool) -> Outcome {
        let (code, template) = if entry == other {
            (
                Code::Cycle,
                "{0} must run {2} itself, which is a cycle.\nRemove the `{2}`.",
            )
        } else if self.entries.items[entry].section != self.entries.items[other].section {
            let template = "{0} must run {2} {1}, but its phase runs {3} that one's.\n\
                            Move one of them to another phase, or remove the `{2}`.";
            (Code::Contradiction, template)
        } else if self.siblings(entry, other).is_some() {
            let template = "{0} must run {2} {1}, but this list has it {3}.\n\
                            Swap them, or remove the `{2}`.";
            (Code::Contradiction, template)
        } else {
            let template = "{0} must run {2} {1}, but one is inside the other, which is a cycle.\n\
                            Move it out, or remove the `{2}`.";
            (Code::Cycle, template)
        };
        let (stated, actual) = (keyword(after), keyword(!after));
        let words = [self.name(entry), self.name(other), stated, actual];
        self.fail_between(entry, other, Message::new(code, template, &words))
    }

    /// Relinks the members of `block` in running order: of those that wait for no other, always the
    /// one with the lowest `order`, and then the first as written.
    const fn sort(&mut self, block: usize) -> Outcome {
        let mut count: usize = 0;
        let mut member = self.entries.items[block].first;
        while member != NONE {
            self.entries.items[member].sorting.index = count;
            count += 1;
            member = self.entries.items[member].next;
        }
        let width = count.div_ceil(128);
        member = self.entries.items[block].first;
        while member != NONE {
            self.entries.items[member].sorting.row = self.reach.len;
            self.reach.len += width;
            self.offer(member);
            member = self.entries.items[member].next;
        }
        let mut last = NONE;
        while let Some(key) = self.ready.pop() {
            let member = key as u32 as usize;
            if last == NONE {
                self.entries.items[block].first = member;
            } else {
                self.entries.items[last].next = member;
            }
            self.entries.items[member].next = NONE;
            last = member;
            count -= 1;
            attempt!(self.release(member, width));
        }
        if count == 0 {
            Ok(())
        } else {
            self.report_cycle(block)
        }
    }

    /// Makes `member` a candidate if it waits for nothing.
    const fn offer(&mut self, member: usize) {
        let entry = &self.entries.items[member];
        if entry.sorting.waiting == 0 {
            let rank = (entry.rank() as i64 - i32::MIN as i64) as u64;
            self.ready.push(rank << 32 | member as u64);
        }
    }

    /// Tells the members that come after `member` that it is sorted.
    const fn release(&mut self, member: usize, width: usize) -> Outcome {
        let from = self.entries.items[member];
        let mut next = from.outgoing;
        while next != NONE {
            let stated = self.stated_orders.items[next];
            let to = &mut self.entries.items[stated.to];
            if from.rank() > to.rank() {
                let template = "{0} must run before {1} by `{4}`, but after it by `order` ({2} \
                                against {3}, where the default is 0), which is a cycle.\n\
                                Change an `order`, or remove the `{4}`.";
                let ranks = [Number(from.rank() as i128), Number(to.rank() as i128)];
                let rule = keyword(matches!(stated.rule, Rule::After));
                let (earlier, later) = (self.name(stated.earlier), self.name(stated.later));
                let words = [earlier, later, ranks[0], ranks[1], rule];
                let message = Message::new(Code::Cycle, template, &words);
                return self.fail_between(stated.earlier, stated.later, message);
            }
            let reach = &mut *self.reach.items;
            each!(for word in (0..width) {
                reach[to.sorting.row + word] |= reach[from.sorting.row + word];
            });
            reach[to.sorting.row + from.sorting.index / 128] |= 1 << (from.sorting.index % 128);
            to.sorting.waiting -= 1;
            self.offer(stated.to);
            next = stated.next_outgoing;
        }
        Ok(())
    }

    /// Whether something that the user stated puts the member `earlier` before its sibling `later`.
    pub(super) const fn is_ordered(&self, earlier: usize, later: usize) -> bool {
        let (earlier, later) = (&self.entries.items[earlier], &self.entries.items[later]);
        let bit = earlier.sorting.index;
        earlier.rank() < later.rank()
            || self.reach.items[later.sorting.row + bit / 128] >> (bit % 128) & 1 == 1
    }

    /// Every member that is left waits for another that is left, so going backwards meets a cycle.
    const fn report_cycle(&mut self, block: usize) -> Outcome {
        let (entries, stated_orders) = (&mut *self.entries.items, &mut *self.stated_orders.items);
        let mut member = block + 1;
        while entries[member].sorting.waiting == 0 {
            member = entries[member].end;
        }
        while entries[member].sorting.trail == NONE {
            let mut link = entries[member].incoming;
            while !stated_orders[link].sorts
                || entries[stated_orders[link].from].sorting.waiting == 0
            {
                link = stated_orders[link].next_incoming;
            }
            entries[member].sorting.trail = link;
            member = stated_orders[link].from;
        }
        // Once more round it, to point `outgoing` forwards and find its first and last member.
        let (start, mut first, mut last) = (member, member, member);
        loop {
            let link = entries[member].sorting.trail;
            member = stated_orders[link].from;
            entries[member].outgoing = link;
            first = if member < first { member } else { first };
            last = if member > last { member } else { last };
            if member == start {
                break;
            }
        }
        let mut link = stated_orders[entries[first].outgoing];
        let template = "Each of these must run before the next, which is a cycle: {0}";
        let mut message = Message::new(Code::Cycle, template, &[self.name(link.earlier)]);
        loop {
            let next = self.stated_orders.items[self.entries.items[link.to].outgoing];
            let words = [
                self.name(link.later),
                self.name(next.earlier),
                self.name(link.earlier),
            ];
            message.append(" -> {0}", &words);
            if link.later != next.earlier {
                message.append(", one member with {1}", &words);
            }
            if link.to == first {
                break;
            }
            link = next;
        }
        message.append(".\nRemove one `after` or `before` on this path.", &[]);
        self.fail_at(self.entries.items[last].site, message)
    }
}

/// The name of the option that states an order.
const fn keyword(after: bool) -> Word<'static> {
    Text(if after { "after" } else { "before" })
}
