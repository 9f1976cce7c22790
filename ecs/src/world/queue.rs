//! Commands that wait to be applied.

use core::any::{Any, TypeId};
use core::mem::{self, ManuallyDrop, MaybeUninit};

use super::buffers::Shrink;
use super::{World, WorldId};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::storage::allocator::RestoreGeneration;
use crate::storage::owned::Owned;

/// A deferred change that carries a `T`. The value is kept apart, so that it is never copied onto the stack.
pub(super) trait Command<T>: Send + 'static {
    fn apply(self, value: Owned<'_, T>, world: &mut World) -> Result<(), Error>;

    /// The id that comes alive when the command applies.
    fn spawns(&self) -> Option<Entity> {
        None
    }
}

impl<T, F> Command<T> for F
where
    F: FnOnce(Owned<'_, T>, &mut World) -> Result<(), Error> + Send + 'static,
{
    #[inline(always)]
    fn apply(self, value: Owned<'_, T>, world: &mut World) -> Result<(), Error> {
        self(value, world)
    }
}

/// A reserved id, and a function that either makes it alive or fails and releases it.
pub(super) struct Spawn<F>(pub(super) Entity, pub(super) F);

impl<T, F> Command<T> for Spawn<F>
where
    F: FnOnce(Entity, Owned<'_, T>, &mut World) -> Result<(), Error> + Send + 'static,
{
    #[inline(always)]
    fn apply(self, value: Owned<'_, T>, world: &mut World) -> Result<(), Error> {
        world.storage.entities.allocator.redeem();
        self.1(self.0, value, world)?;
        world.apply_hook_commands();
        Ok(())
    }

    fn spawns(&self) -> Option<Entity> {
        Some(self.0)
    }
}

/// What commands were queued for: one world, until it is next restored.
#[derive(Clone, Copy)]
struct Target<'a>(&'a WorldId, RestoreGeneration);

impl Target<'_> {
    #[inline]
    fn is(self, world: &World) -> bool {
        world.id == *self.0 && world.storage.entities.allocator.restore_generation() == self.1
    }
}

struct Entry<C, T> {
    command: ManuallyDrop<C>,
    value: ManuallyDrop<T>,
}

/// The waiting commands of one type, so that each is stored aligned and unboxed.
///
/// Invariant: `entries[first..]` are live, and the buffer owns them.
struct Buffer<C, T> {
    entries: Vec<MaybeUninit<Entry<C, T>>>,
    first: usize,
}

impl<C, T> Buffer<C, T> {
    #[inline(always)]
    fn push(&mut self, command: C, value: Owned<'_, T>) {
        self.entries.reserve(1);
        let entry = self.entries.spare_capacity_mut().as_mut_ptr();
        let entry = entry.cast::<Entry<C, T>>();
        // SAFETY: there is room for one entry, and both of its fields are written before it counts.
        unsafe {
            (&raw mut (*entry).command).cast::<C>().write(command);
            value.move_to((&raw mut (*entry).value).cast());
            self.entries.set_len(self.entries.len() + 1);
        }
    }

    #[inline(always)]
    fn pop_oldest(&mut self) -> Option<(C, Owned<'_, T>)> {
        let entry = self.entries.get_mut(self.first)?;
        self.first += 1;
        // SAFETY: the entry was live, and now lies before `first`.
        Some(unsafe { Self::take(entry) })
    }

    fn pop_newest(&mut self) -> Option<(C, Owned<'_, T>)> {
        let last = (self.first..self.entries.len()).next_back()?;
        self.entries.truncate(last);
        // SAFETY: the entry was live, `truncate` drops nothing in a `MaybeUninit`, and the entry now
        // lies past the end.
        Some(unsafe { Self::take(self.entries.spare_capacity_mut()[0].assume_init_mut()) })
    }

    /// # Safety
    /// `entry` is live, and the buffer no longer owns it.
    #[inline(always)]
    unsafe fn take(entry: &mut MaybeUninit<Entry<C, T>>) -> (C, Owned<'_, T>) {
        // SAFETY: both fields are live, and each is taken once.
        unsafe {
            let Entry { command, value } = entry.assume_init_mut();
            (ManuallyDrop::take(command), Owned::new(value))
        }
    }
}

impl<C, T> Drop for Buffer<C, T> {
    fn drop(&mut self) {
        while self.pop_oldest().is_some() {}
    }
}

/// A [`Buffer`], with its types erased.
trait AnyBuffer: Any + Send {
    /// Applies the oldest `count` commands, or stops when `world` is no longer `target`.
    fn apply_oldest(
        &mut self,
        count: usize,
        world: &mut World,
        target: Target<'_>,
        fail: &mut dyn FnMut(Error),
    );
    fn apply_newest(&mut self, world: &mut World) -> Result<(), Error>;
    /// Moves the oldest `count` commands to the end of `target`.
    fn move_oldest(&mut self, count: usize, target: &mut Queue, generation: RestoreGeneration);
    /// Moves the newest command to the end of `target`, and gives its size in bytes.
    fn move_newest(&mut self, target: &mut Queue, restore_generation: RestoreGeneration) -> usize;
    /// Drops the commands, and gives `abandon` each id that they would have made alive.
    fn clear(&mut self, abandon: &mut dyn FnMut(Entity));
}

const COUNTED: &str = "a buffer holds every command that the runs count";

impl<C: Command<T>, T: Send + 'static> AnyBuffer for Buffer<C, T> {
    fn apply_oldest(
        &mut self,
        count: usize,
        world: &mut World,
        target: Target<'_>,
        fail: &mut dyn FnMut(Error),
    ) {
        for _ in 0..count {
            if !target.is(world) {
                return;
            }
            let (command, value) = self.pop_oldest().expect(COUNTED);
            if let Err(error) = command.apply(value, world) {
                ignore_dead(error, world).unwrap_or_else(&mut *fail);
            }
        }
    }

    fn apply_newest(&mut self, world: &mut World) -> Result<(), Error> {
        let (command, value) = self.pop_newest().expect(COUNTED);
        command.apply(value, world)
    }

    fn move_oldest(&mut self, count: usize, target: &mut Queue, generation: RestoreGeneration) {
        for _ in 0..count {
            let (command, value) = self.pop_oldest().expect(COUNTED);
            target.push(command, value, generation);
        }
    }

    fn move_newest(&mut self, target: &mut Queue, restore_generation: RestoreGeneration) -> usize {
        let (command, value) = self.pop_newest().expect(COUNTED);
        target.push(command, value, restore_generation);
        size_of::<Entry<C, T>>()
    }

    fn clear(&mut self, abandon: &mut dyn FnMut(Entity)) {
        while let Some((command, _value)) = self.pop_oldest() {
            command.spawns().into_iter().for_each(&mut *abandon);
        }
        self.entries.clear();
        self.first = 0;
    }
}

/// A command on an entity that has died does nothing. One that comes before the entity's spawn fails.
fn ignore_dead(error: Error, world: &mut World) -> Result<(), Error> {
    match error {
        Error::DeadEntity { entity, subject } if world.storage.entities.is_reserved(entity) => {
            Err(Error::NotSpawned { entity, subject })
        }
        Error::DeadEntity { .. } | Error::Despawned { .. } => Ok(()),
        error => Err(error),
    }
}

/// Consecutive commands of one type.
struct CommandRun {
    ty: TypeId,
    buffer: usize,
    count: usize,
}

/// Commands in the order in which they were given. It keeps its memory from one use to the next.
///
/// Invariant: each buffer has the type that is noted beside it, and so has the buffer of each run.
#[derive(Default)]
pub struct Queue {
    buffers: Vec<(TypeId, Box<dyn AnyBuffer>)>,
    runs: Vec<CommandRun>,
    /// The world's restore generation when the commands were queued.
    restore_generation: RestoreGeneration,
}

// SAFETY: `&self` reaches only the runs, never a command.
unsafe impl Sync for Queue {}

impl Queue {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub(crate) fn len(&self) -> usize {
        self.runs.iter().map(|run| run.count).sum()
    }

    #[inline]
    pub(super) fn push<C: Command<T>, T: Send + 'static>(
        &mut self,
        command: C,
        value: Owned<'_, T>,
        restore_generation: RestoreGeneration,
    ) {
        if self.restore_generation != restore_generation {
            self.enter(restore_generation);
        }
        let ty = TypeId::of::<Buffer<C, T>>();
        let run = match self.runs.last_mut() {
            Some(run) if run.ty == ty => run,
            _ => self.start_run(ty, || {
                Box::new(Buffer::<C, T> {
                    entries: Vec::new(),
                    first: 0,
                })
            }),
        };
        run.count += 1;
        let buffer = run.buffer;
        let buffer: *mut dyn AnyBuffer = &raw mut *self.buffers[buffer].1;
        // SAFETY: the run is for `Buffer<C, T>`, so by the invariant its buffer is one.
        unsafe { &mut *buffer.cast::<Buffer<C, T>>() }.push(command, value);
    }

    /// Drops the commands that a restore has voided.
    #[cold]
    fn enter(&mut self, restore_generation: RestoreGeneration) {
        self.clear(&mut |_| {});
        self.restore_generation = restore_generation;
    }

    fn start_run(&mut self, ty: TypeId, make: fn() -> Box<dyn AnyBuffer>) -> &mut CommandRun {
        let known = self.buffers.iter().position(|(known, _)| *known == ty);
        let buffer = known.unwrap_or_else(|| {
            self.buffers.push((ty, make()));
            self.buffers.len() - 1
        });
        self.runs.push_mut(CommandRun {
            ty,
            buffer,
            count: 0,
        })
    }

    /// Applies the commands to the world `id`. After a panic, a swap or a restore, the rest are dropped.
    pub(crate) fn apply(&mut self, world: &mut World, id: &WorldId, fail: &mut dyn FnMut(Error)) {
        let Emptied(queue, world, _) = &mut Emptied(self, world, id);
        for run in &queue.runs {
            let buffer = &mut queue.buffers[run.buffer].1;
            buffer.apply_oldest(run.count, world, Target(id, queue.restore_generation), fail);
        }
    }

    /// Moves all commands of `source` to the end of this queue.
    pub(crate) fn append(&mut self, source: &mut Self) {
        for run in &source.runs {
            let buffer = &mut source.buffers[run.buffer].1;
            buffer.move_oldest(run.count, self, source.restore_generation);
        }
        source.clear(&mut |_| {});
    }

    /// Moves all commands of `source` onto this queue, which serves as a stack: the first of them
    /// ends up on top. Gives their size in bytes.
    pub(super) fn stack_up(&mut self, source: &mut Self) -> usize {
        let (mut bytes, restore_generation) = (0, source.restore_generation);
        while let Some(buffer) = source.uncount_newest() {
            bytes += buffer.move_newest(self, restore_generation);
        }
        bytes
    }

    /// Applies the newest command. Gives `None` if there is none, or if `world` was swapped or restored.
    pub(super) fn apply_newest(
        &mut self,
        world: &mut World,
        id: &WorldId,
    ) -> Option<Result<(), Error>> {
        if !Target(id, self.restore_generation).is(world) {
            return None;
        }
        let outcome = self.uncount_newest()?.apply_newest(world);
        Some(outcome.or_else(|error| ignore_dead(error, world)))
    }

    /// The buffer of the newest command, which the caller must take out of it.
    fn uncount_newest(&mut self) -> Option<&mut dyn AnyBuffer> {
        let run = self.runs.last_mut()?;
        run.count -= 1;
        let buffer = run.buffer;
        self.runs.pop_if(|run| run.count == 0);
        Some(&mut *self.buffers[buffer].1)
    }

    /// Drops the commands, which are for the world `id`. Ids that they reserved never come alive.
    pub(crate) fn discard(&mut self, world: &mut World, id: &WorldId) {
        let is_current = Target(id, self.restore_generation).is(world);
        self.clear(&mut |entity| {
            if is_current {
                world.storage.entities.allocator.redeem();
                world.storage.entities.release(entity);
            }
        });
        world.storage.entities.mark_reserved();
    }

    fn clear(&mut self, abandon: &mut dyn FnMut(Entity)) {
        /// After a `Drop` that panics, buffers may hold commands that no run counts.
        struct Leak<'q>(&'q mut Vec<(TypeId, Box<dyn AnyBuffer>)>);
        impl Drop for Leak<'_> {
            fn drop(&mut self) {
                self.0.drain(..).for_each(mem::forget);
            }
        }
        self.runs.clear();
        let buffers = Leak(&mut self.buffers);
        for (_, buffer) in buffers.0.iter_mut() {
            buffer.clear(abandon);
        }
        mem::forget(buffers);
    }
}

impl Shrink for Queue {
    fn shrink_to_fit(&mut self) {
        if self.is_empty() {
            (self.buffers, self.runs) = (Vec::new(), Vec::new());
        }
    }
}

/// Discards what is left in a queue for the world with this id, also after a panic.
pub(super) struct Emptied<'a>(
    pub(super) &'a mut Queue,
    pub(super) &'a mut World,
    pub(super) &'a WorldId,
);

impl Drop for Emptied<'_> {
    fn drop(&mut self) {
        self.0.discard(self.1, self.2);
    }
}
