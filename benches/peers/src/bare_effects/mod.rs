//! The rows with effects in libraries that have neither events nor commands for threads.
//!
//! Each part of the rows gathers its effects in an [`Outbox`], and the caller applies them all afterwards.

mod gecs;
mod hecs;
mod shipyard;
mod sky;

use crate::all;
use crate::components::components;
use workloads::Contender;
use workloads::effects::{Effect, is_due, work};

components! { State(u64), Mark(u64) }

/// What some rows have added to the total, and the id and the state of those whose effect is due.
struct Outbox<E> {
    total: u64,
    due: Vec<(E, u64)>,
}

impl<E> Default for Outbox<E> {
    fn default() -> Self {
        Self {
            total: 0,
            due: Vec::new(),
        }
    }
}

impl<E> Outbox<E> {
    /// Does the work of one entity.
    #[inline]
    fn visit(mut self, effect: Effect, (entity, state): (E, &mut State)) -> Self {
        state.0 = work(state.0);
        if effect == Effect::Sum {
            self.total += state.0 >> 32;
        } else if is_due(state.0) {
            self.due.push((entity, state.0));
        }
        self
    }

    /// Does the work of each of `rows`.
    #[inline]
    fn of<'a>(effect: Effect, rows: impl Iterator<Item = (E, &'a mut State)>) -> Self {
        rows.fold(Self::default(), |outbox, row| outbox.visit(effect, row))
    }

    fn merge(mut self, other: Self) -> Self {
        self.total += other.total;
        self.due.extend(other.due);
        self
    }

    /// Adds the sums and the events to `total`, and gives the marks that are to be inserted or spawned.
    fn settle(
        mut self,
        effect: Effect,
        total: &mut u64,
    ) -> impl ExactSizeIterator<Item = (E, Mark)> {
        *total += self.total;
        if effect == Effect::Send {
            *total += self.due.drain(..).map(|(_, it)| it >> 32).sum::<u64>();
        }
        self.due.into_iter().map(|(entity, it)| (entity, Mark(it)))
    }
}

pub fn effects(effect: Effect) -> Vec<Contender> {
    all([
        gecs::effects(effect),
        hecs::effects(effect),
        shipyard::effects(effect),
        sky::effects(effect),
    ])
}
