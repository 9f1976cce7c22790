//! Which schedules nest which, and which contracts extend which, in a form that may hold a ring.
//!
//! The constants that describe a schedule or a contract contain those of its parts. In a ring they
//! would be an error of rustc's that names no declaration, and in a long chain they would exceed
//! its limit on depth. So each declaration also has a [`Nesting`] in a static, and its constants
//! name their parts only after [`Nesting::survey`] has found those sound.

use super::buffer::each;
use super::message::Word::{Name, Number, Text};
use super::message::{Code, Message};
use super::tree::Site;
use crate::meta::key::Type;
use crate::meta::static_ref::StaticRef;

/// The most blocks and schedules around an entry, and the longest chain of `extends`. rustc allows a
/// constant 128 stack frames.
pub(super) const MAX_DEPTH: usize = 48;

/// What a [`Nesting`] knows of one of its entries, or of a contract that it extends.
pub struct Part {
    /// Whether its own state is `Send`.
    pub send: bool,
    /// Its own nesting, if it has any parts.
    pub nesting: Option<StaticRef<Nesting>>,
}

impl Part {
    /// A part that has no state and no parts.
    pub const LEAF: Self = Self {
        send: true,
        nesting: None,
    };
}

/// How a declaration is related to its parts.
#[derive(Clone, Copy)]
pub enum Relation {
    /// A schedule nests them.
    Nests,
    /// A contract extends them.
    Extends,
}

/// The parts of one schedule or contract.
pub struct Nesting {
    /// Its identity.
    pub ty: &'static Type,
    /// What its parts are to it.
    pub relation: Relation,
    /// The line that declares it. The last member of a ring reports it.
    pub line: u32,
    /// Its parts, and where each is written.
    pub parts: &'static [(Part, Site)],
    /// Whether it has no mistake of its own. Reading this evaluates the constants of its parts.
    pub sound: &'static bool,
    /// The result of [`survey`](Self::survey).
    pub health: &'static Health,
}

/// What is true of a declaration and of all that is below it.
#[derive(Clone, Copy)]
pub enum Health {
    /// There is no mistake.
    Sound {
        /// Whether the state of all its systems is `Send`.
        send: bool,
    },
    /// The declaration or one below it has reported a mistake.
    Broken,
    /// The parts go deeper than the limit, perhaps in a ring.
    Bottomless,
}

impl Health {
    /// Whether its constants may be evaluated.
    pub const fn is_sound(&self) -> bool {
        matches!(self, Self::Sound { .. })
    }
}

/// Whether the state of all the systems in `parts` is `Send`, if none has a mistake.
pub const fn all_send(parts: &[(Part, Site)]) -> bool {
    each!(for (part, _) in parts {
        if !part.send
            || matches!(&part.nesting, Some(inner) if matches!(inner.get().health, Health::Sound { send: false }))
        {
            return false;
        }
    });
    true
}

impl Nesting {
    /// Examines this declaration and all that is below it.
    pub const fn survey(&self) -> Health {
        self.survey_at(0)
    }

    /// Reads `sound` from the bottom up. So it is never read in a ring, and rustc finds the
    /// constants of the parts evaluated already.
    const fn survey_at(&self, depth: usize) -> Health {
        if depth > MAX_DEPTH {
            return Health::Bottomless;
        }
        let mut send = true;
        each!(for (part, _) in self.parts {
            send &= part.send;
            if let Some(inner) = &part.nesting {
                match inner.get().survey_at(depth + 1) {
                    Health::Sound { send: inner } => send &= inner,
                    unsound => return unsound,
                }
            }
        });
        if *self.sound {
            Health::Sound { send }
        } else {
            Health::Broken
        }
    }

    /// The first part that is bottomless.
    const fn next(&self) -> Option<(&'static Self, Site)> {
        each!(for (part, site) in self.parts {
            if let Some(inner) = &part.nesting
                && let Health::Bottomless = inner.get().health
            {
                return Some((inner.get(), *site));
            }
        });
        None
    }

    /// The mistake that this declaration reports. Of all the declarations in one ring or one overlong
    /// chain, only one reports it.
    pub(super) const fn fault(&self) -> Option<(Site, Message)> {
        let Health::Bottomless = self.health else {
            return None;
        };
        match self.next() {
            None => Some((0, too_deep(self.relation, self.ty.name))),
            Some((_, site)) if self.is_last_of_a_ring() => Some((site, self.ring())),
            Some(_) => None,
        }
    }

    const fn is_last_of_a_ring(&self) -> bool {
        // Brent's method: `mark` is met again if the path leads into a ring without `self`.
        let (mut at, mut mark, mut steps) = (self, self, 0_usize);
        while let Some((next, _)) = at.next() {
            if next.ty.is(self.ty) {
                return true;
            }
            let is_later =
                next.line > self.line || next.line == self.line && next.ty.key.0 > self.ty.key.0;
            if is_later || next.ty.is(mark.ty) {
                return false;
            }
            (at, steps) = (next, steps + 1);
            if steps.is_power_of_two() {
                mark = at;
            }
        }
        false
    }

    const fn ring(&self) -> Message {
        let verb = Text(match self.relation {
            Relation::Nests => "nests",
            Relation::Extends => "extends",
        });
        let mut message = Message::new(Code::Ring, "`{0}` {1} ", &[Name(self.ty), verb]);
        let mut at = self;
        while let Some((next, _)) = at.next()
            && !next.ty.is(self.ty)
        {
            message.append("`{0}`, which {1} ", &[Name(next.ty), verb]);
            at = next;
        }
        let template = match self.relation {
            _ if at.ty.is(self.ty) => "itself.\nRemove it from its own list.",
            Relation::Nests => {
                "`{0}`, and schedules cannot nest each other.\n\
                 Remove one link of the ring, and list that schedule beside the other."
            }
            Relation::Extends => {
                "`{0}`, and contracts cannot extend each other.\n\
                 Remove one link of the ring. What they share can go in a contract that they all extend."
            }
        };
        message.append(template, &[Name(self.ty)]);
        message
    }
}

/// The error of a declaration that goes deeper than [`MAX_DEPTH`].
pub(super) const fn too_deep(relation: Relation, name: &str) -> Message {
    let template = match relation {
        Relation::Nests => {
            "`{0}` nests blocks and schedules more than {1} deep.\nFlatten some of them."
        }
        Relation::Extends => {
            "`{0}` extends a chain of more than {1} contracts.\nMerge some of them."
        }
    };
    let words = [Text(name), Number(MAX_DEPTH as i128)];
    Message::new(Code::TooLarge, template, &words)
}
