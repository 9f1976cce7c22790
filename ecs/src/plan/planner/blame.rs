//! Names entries in messages, and records the mistake that stops planning.

use super::{Outcome, Planner, Stop, What};
use crate::meta::key::Type;
use crate::plan::buffer::NONE;
use crate::plan::message::Word::{self, Name, Placed, Text};
use crate::plan::message::{Code, Message};
use crate::plan::tree::{Node, Site};

impl Planner<'_> {
    pub(super) const fn fail_at(&mut self, site: Site, message: Message) -> Outcome {
        self.fault = Some((site, message));
        Err(Stop)
    }

    /// Fails at `entry`. `{0}` is its name, and `{1}` on are `words`.
    pub(super) const fn fail(
        &mut self,
        entry: usize,
        code: Code,
        template: &str,
        words: [Word<'_>; 2],
    ) -> Outcome {
        let message = Message::new(code, template, &[self.name(entry), words[0], words[1]]);
        self.fail_at(self.entries.items[entry].site, message)
    }

    /// Fails at the later of two entries, unless that is in a schedule whose slot holds the earlier.
    pub(super) const fn fail_between(&mut self, a: usize, b: usize, message: Message) -> Outcome {
        let (earlier, later) = if a > b { (b, a) } else { (a, b) };
        let is_filled_in = self.is_in_own_filling(earlier)
            && !self.is_in_own_filling(later)
            && self.schedule_around(later).is_some();
        self.fail_at(
            self.entries.items[if is_filled_in { earlier } else { later }].site,
            message,
        )
    }

    /// The system or schedule that `entry` is. For a block, its condition.
    const fn ty(&self, entry: usize) -> Option<&'static Type> {
        match self.entries.items[entry].what {
            What::System(system) | What::Method(system, _) | What::Operand(system) => {
                Some(system.ty)
            }
            What::Schedule(ty) => Some(ty),
            What::Block(block) => match block.condition() {
                Some(Node::System(condition)) => Some(condition.ty),
                _ => None,
            },
            What::Section => None,
        }
    }

    /// The outermost nested schedule around `entry`: the one that this macro call names.
    pub(super) const fn schedule_around(&self, entry: usize) -> Option<&'static Type> {
        let mut schedule = None;
        let mut outer = self.entries.items[entry].parent;
        while outer != NONE && !self.entries.items[outer].is_own_filling {
            if let What::Schedule(ty) = self.entries.items[outer].what {
                schedule = Some(ty);
            }
            outer = self.entries.items[outer].parent;
        }
        schedule
    }

    /// How a sentence refers to what the step of `entry` calls.
    pub(super) const fn caller(&self, entry: usize) -> Word<'static> {
        match self.ty(entry) {
            Some(ty) => Placed(ty, self.schedule_around(entry)),
            None => Text("a block"),
        }
    }

    /// How a sentence refers to `entry`.
    pub(super) const fn name(&self, entry: usize) -> Word<'static> {
        match self.entries.items[entry].what {
            What::Block(_) | What::Operand(_) => Text("this block"),
            _ => self.caller(entry),
        }
    }

    /// For a system in a filling of this macro call, and one of the schedule that it fills: their names.
    pub(super) const fn filling_and_neighbour(
        &self,
        a: usize,
        b: usize,
    ) -> Option<[Word<'static>; 2]> {
        let (own, other) = if self.is_in_own_filling(a) {
            (a, b)
        } else {
            (b, a)
        };
        match (self.siblings(a, b), self.handle(own), self.ty(other)) {
            (Some((member, _)), Some(own), Some(other))
                if self.schedule_around(member).is_some() =>
            {
                Some([own, Name(other)])
            }
            _ => None,
        }
    }

    /// What the user can write in this macro call to refer to `entry`.
    pub(super) const fn handle(&self, entry: usize) -> Option<Word<'static>> {
        match (self.schedule_around(entry), self.entries.items[entry].what) {
            (Some(ty), _) | (None, What::Schedule(ty)) => Some(Name(ty)),
            (None, What::System(system)) => Some(Name(system.ty)),
            _ => None,
        }
    }
}
