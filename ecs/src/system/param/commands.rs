//! `Commands`, as a parameter.

use super::{Param, ParamError, Run, Setup, Visit, batch_of};
use crate::meta::system::Access;
use crate::storage::Storage;
use crate::storage::allocator::{IdLane, Stripe};
use crate::system::context::Context;
use crate::system::effects::{Buffers, Effect, EffectId, Split};
use crate::world::buffers::Shrink;
use crate::world::commands::Commands;
use crate::world::queue::Queue;

/// The ids that each batch has taken, and its commands. Batches that run in order need no queues of
/// their own, and write to that of the step.
#[derive(Default)]
pub struct CommandBuffers {
    lanes: Buffers<IdLane>,
    queues: Buffers<Queue>,
}

impl Shrink for CommandBuffers {
    fn shrink_to_fit(&mut self) {
        *self = Self::default();
    }
}

impl Effect for CommandBuffers {
    fn shows_batches(&self) -> bool {
        true
    }

    fn split(&mut self, split: Split) {
        self.lanes.set_count(split.batches);
        self.queues.set_count(split.overlapping());
    }

    unsafe fn flush(&mut self, context: Context) {
        let allocator = || &context.world.storage().entities.allocator;
        IdLane::close_all(self.lanes.in_use(), allocator);
        self.lanes.set_count(1);
        self.queues.drain(Queue::len, |queue| {
            // SAFETY: the context is valid, so the step's queue is this function's own.
            unsafe { &mut *context.commands }.append(queue)
        });
    }
}

// SAFETY: the queues are the step's own, and jobs with this access take turns at the allocator.
unsafe impl Param for Commands<'_> {
    const ACCESS: Access = Access::Commands;
    type Terms = ();
    type State = EffectId<CommandBuffers>;
    type Lease = (*const CommandBuffers, *mut Queue, &'static Storage);
    type Item<'a> = Commands<'a>;

    fn init(setup: &mut Setup<'_>) -> Self::State {
        setup
            .meta
            .effects
            .add(setup.world, CommandBuffers::default())
    }

    #[inline(always)]
    unsafe fn lease(id: &mut Self::State, run: &Run) -> Result<Self::Lease, ParamError> {
        let buffers = run.meta.effects.get(id);
        // SAFETY: the function is running, and the lease ends with the run.
        Ok(unsafe { (buffers, run.context().commands, run.world().storage()) })
    }

    #[inline(always)]
    unsafe fn item<'a>(
        (buffers, of_step, storage): Self::Lease,
        visit: Option<Visit<'a, '_, ()>>,
    ) -> Self::Item<'a> {
        let batch = batch_of(&visit);
        // SAFETY: the buffers outlast the lease, and change only while no item is in use. Items of one
        // batch come in turn. Batches overlap only if each has a lane and a queue of its own.
        unsafe {
            let CommandBuffers { lanes, queues } = &*buffers;
            let queue = match queues.count() {
                1 => of_step,
                _ => queues.of(batch),
            };
            let stripe = Stripe {
                lane: batch,
                lanes: lanes.count(),
            };
            Commands::new(&mut *queue, storage).in_lane(&mut *lanes.of(batch), stripe)
        }
    }
}
