//! Commands that wait to be applied.

use core::any::{Any, TypeId};
use std::collections::VecDeque;

use super::{World, WorldId};
use crate::error::Error;
use crate::storage::entity::Era;

/// One deferred change.
pub(super) trait Command: FnOnce(&mut World) -> Result<(), Error> + Send + 'static {}

impl<F: FnOnce(&mut World) -> Result<(), Error> + Send + 'static> Command for F {}

/// What commands were queued for: one world, until it is next restored.
#[derive(Clone, Copy)]
struct Target<'a>(&'a WorldId, Era);

impl Target<'_> {
    #[inline]
    fn is(self, world: &World) -> bool {
        world.id == *self.0 && world.storage.entities.allocator.era() == self.1
    }
}

/// The waiting commands of one type, so that each is stored aligned and unboxed.
trait Lane: Any + Send {
    /// Applies the oldest `count`, or stops when `world` is no longer `target`.
    fn apply(
        &mut self,
        count: usize,
        world: &mut World,
        target: Target<'_>,
        fail: &mut dyn FnMut(Error),
    );
    fn clear(&mut self);
}

impl<C: Command> Lane for VecDeque<C> {
    fn apply(
        &mut self,
        count: usize,
        world: &mut World,
        target: Target<'_>,
        fail: &mut dyn FnMut(Error),
    ) {
        for _ in 0..count {
            let Some(command) = self.pop_front().filter(|_| target.is(world)) else {
                return;
            };
            match command(world) {
                Ok(()) | Err(Error::DeadEntity { .. } | Error::Despawned { .. }) => {}
                Err(error) => fail(error),
            }
        }
    }

    fn clear(&mut self) {
        VecDeque::clear(self);
    }
}

/// Consecutive commands of one type.
struct Streak {
    ty: TypeId,
    lane: usize,
    count: usize,
}

/// Commands in the order in which they were given. It keeps its memory from one use to the next.
///
/// Invariant: each lane is the `VecDeque` of the command type beside it, and so is a streak's.
#[derive(Default)]
pub struct Queue {
    lanes: Vec<(TypeId, Box<dyn Lane>)>,
    streaks: Vec<Streak>,
    /// That in which the commands were given.
    era: Era,
}

// SAFETY: `&self` reaches only the streaks, never a command.
unsafe impl Sync for Queue {}

impl Queue {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.streaks.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.streaks.iter().map(|streak| streak.count).sum()
    }

    #[inline]
    pub(super) fn push<C: Command>(&mut self, command: C, era: Era) {
        if self.era != era {
            self.enter(era);
        }
        let ty = TypeId::of::<C>();
        let streak = match self.streaks.last_mut() {
            Some(streak) if streak.ty == ty => streak,
            _ => {
                let lane = self.lane(ty, || Box::new(VecDeque::<C>::new()));
                self.streaks.push_mut(Streak { ty, lane, count: 0 })
            }
        };
        let lane: *mut dyn Lane = &raw mut *self.lanes[streak.lane].1;
        // SAFETY: the invariant.
        unsafe { &mut *lane.cast::<VecDeque<C>>() }.push_back(command);
        streak.count += 1;
    }

    #[cold]
    fn enter(&mut self, era: Era) {
        self.clear();
        self.era = era;
    }

    fn lane(&mut self, ty: TypeId, make: fn() -> Box<dyn Lane>) -> usize {
        self.lanes
            .iter()
            .position(|(known, _)| *known == ty)
            .unwrap_or_else(|| {
                self.lanes.push((ty, make()));
                self.lanes.len() - 1
            })
    }

    /// Applies the commands to the world `id`. After a panic, a swap or a restore, the rest are dropped.
    pub(crate) fn apply(&mut self, world: &mut World, id: &WorldId, fail: &mut dyn FnMut(Error)) {
        struct Emptied<'q>(&'q mut Queue);
        impl Drop for Emptied<'_> {
            fn drop(&mut self) {
                self.0.clear();
            }
        }
        let Emptied(queue) = &mut Emptied(self);
        for streak in &queue.streaks {
            queue.lanes[streak.lane]
                .1
                .apply(streak.count, world, Target(id, queue.era), fail);
        }
    }

    /// Drops the commands. Ids that they reserved never come alive.
    pub(crate) fn clear(&mut self) {
        /// After a `Drop` that panics, lanes may hold commands that no streak counts.
        struct Leak<'q>(&'q mut Vec<(TypeId, Box<dyn Lane>)>);
        impl Drop for Leak<'_> {
            fn drop(&mut self) {
                self.0.drain(..).for_each(core::mem::forget);
            }
        }
        self.streaks.clear();
        let lanes = Leak(&mut self.lanes);
        lanes.0.iter_mut().for_each(|(_, lane)| lane.clear());
        core::mem::forget(lanes);
    }
}
