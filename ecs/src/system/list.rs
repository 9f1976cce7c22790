//! Systems that are chosen at run time.

use core::any::type_name;
use core::{fmt, ptr};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::System;
use super::context::Input;
use super::instance::Instance;
use super::names::{bare_key, numbered_key};
use super::run_system::{InputOf, run_all, set_up, take_turn};
use crate::error::{Error, Failure, RunError};
use crate::meta::key::Key;
use crate::meta::system::SystemDesc;
use crate::plan::hidden::{assert_system, assert_thread_safe};
use crate::world::frames::FrameCount;
use crate::world::run::{RunScope, WorldSwapped};
use crate::world::{World, WorldId};

/// Systems that are chosen at run time, as for mods, consoles and editors. They run one by one, in the
/// order added.
///
/// Each entry has a state of its own, which no snapshot holds. The host can keep a list, and so can a
/// `transient` action or resource. It belongs to the first world that it runs on.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Health(u32);
///
/// #[system]
/// fn heal(health: &mut Health) {
///     health.0 += 1;
/// }
///
/// let mut mods = SystemList::default();
/// let spawner = mods.add_fn(|world| _ = world.spawn(Health(0)));
/// mods.add::<heal>();
///
/// let mut world = World::new();
/// mods.run(&mut world)?;
/// mods.remove(spawner);
/// mods.run(&mut world)?;
/// assert_eq!(world.query::<&Health>().single()?.0, 2);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Default)]
#[doc(alias("Schedule", "register_system"))]
pub struct SystemList {
    /// In the order added, and so by number.
    entries: Vec<(u64, Listed)>,
    added: u64,
    /// Its address tells the list's ids from those of other lists.
    tag: Box<u8>,
    /// How many systems of each name were ever added.
    namesakes: FxHashMap<Key, u64>,
    /// Invariant: every instance was set up for this world.
    world: Option<WorldId>,
    last_frame: FrameCount,
}

/// An entry of one [`SystemList`]. The list never gives the same id again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SystemId {
    list: usize,
    number: u64,
}

type Closure = dyn FnMut(&mut World) + Send;

enum Listed {
    /// Invariant: the system has passed its check, its state is thread-safe, and the input `()` fits it.
    System {
        desc: &'static SystemDesc,
        key: Key,
        /// `None` until its first run.
        instance: Option<Instance>,
    },
    Closure {
        name: &'static str,
        /// The mutex is never locked. It only makes the list `Sync`.
        closure: Mutex<Box<Closure>>,
    },
}

impl SystemList {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Appends a system that takes no input. It is set up when the next run starts.
    ///
    /// One system may be added several times. Each entry then has its own state and random numbers.
    pub fn add<S: System>(&mut self) -> SystemId
    where
        (): InputOf<S>,
    {
        const {
            assert_system(S::DESC);
            assert_thread_safe(
                S::THREAD_SAFE,
                "A `SystemList` may take a system's state to another thread",
            );
        }
        self.add_system(S::DESC)
    }

    fn add_system(&mut self, desc: &'static SystemDesc) -> SystemId {
        let count = self.namesakes.entry(bare_key(desc)).or_default();
        let key = match count.checked_sub(1) {
            None => bare_key(desc),
            Some(number) => numbered_key(desc, number.into()),
        };
        *count += 1;
        self.push(Listed::System {
            desc,
            key,
            instance: None,
        })
    }

    /// Appends a closure.
    pub fn add_fn<F: FnMut(&mut World) + Send + 'static>(&mut self, closure: F) -> SystemId {
        self.push(Listed::Closure {
            name: type_name::<F>(),
            closure: Mutex::new(Box::new(closure)),
        })
    }

    fn push(&mut self, entry: Listed) -> SystemId {
        let (list, number) = (self.address(), self.added);
        self.added += 1;
        self.entries.push((number, entry));
        SystemId { list, number }
    }

    fn address(&self) -> usize {
        ptr::from_ref(&*self.tag).addr()
    }

    /// Drops an entry with its state, and tells whether this list had it. No `deactivate` is called.
    pub fn remove(&mut self, id: SystemId) -> bool {
        let found = self.entries.binary_search_by_key(&id.number, |it| it.0);
        let position = found.ok().filter(|_| id.list == self.address());
        position.map(|it| self.entries.remove(it)).is_some()
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Runs each entry as [`World::run_system`] would, and applies its commands before the next.
    ///
    /// For the backlogs of events the whole call is one frame. If an entry panics, its commands are
    /// dropped and the later entries do not run. The list and the world stay usable.
    ///
    /// # Errors
    /// Lists the failures of all entries, in their order. A failure stops no other entry. Nothing runs
    /// if the list has run on another world, and nothing more if an entry swaps the world.
    pub fn run(&mut self, world: &mut World) -> Result<(), RunError> {
        let solver = "SystemList";
        let wrong_world = || Failure::new(solver, Error::WrongWorld { solver });
        let id = self.world.get_or_insert_with(|| world.id.clone());
        if *id != world.id {
            return RunError::check(vec![wrong_world()]);
        }
        let mut failures = Vec::new();
        for (_, entry) in &mut self.entries {
            if let Listed::System {
                desc,
                key,
                instance,
            } = entry
                && instance.is_none()
            {
                *instance = set_up(desc, *key, world)
                    .map_err(|it| failures.push(it))
                    .ok();
            }
        }
        let run = world.begin_run(id, &mut self.last_frame, &mut failures);
        // SAFETY: the world is that of the instances, and the first entry that swaps it is the last.
        let outcome = (self.entries.iter_mut())
            .try_for_each(|(_, entry)| unsafe { entry.run(world, &run, &mut failures) });
        match outcome {
            Ok(()) => world.observers.iter_mut().for_each(|(_, it)| it.end_run()),
            Err(WorldSwapped) => failures.push(wrong_world()),
        }
        RunError::check(failures)
    }
}

impl Listed {
    fn name(&self) -> String {
        match self {
            Self::System { desc, .. } => desc.ty.to_string(),
            Self::Closure { name, .. } => (*name).to_owned(),
        }
    }

    /// # Safety
    /// The instance, if there is one, was set up for `world`, which is that of `run`.
    unsafe fn run(
        &mut self,
        world: &mut World,
        run: &RunScope<'_>,
        failures: &mut Vec<Failure>,
    ) -> Result<(), WorldSwapped> {
        // This is how `run_system` lends a `()`.
        let unit = ptr::from_ref(&());
        let faults = take_turn(world, run, Input::new(&unit), |with| match self {
            Self::System { instance, .. } => match instance {
                // SAFETY: the caller vouches for the world, and the invariant gives the rest.
                Some(instance) => unsafe { run_all(instance, with) },
                None => Ok(()),
            },
            Self::Closure { closure, .. } => {
                closure.get_mut().unwrap_or_else(PoisonError::into_inner)(with.world);
                with.world.end_system(with.run, with.faults)
            }
        });
        let faults = faults.unwrap_or_else(|payload| std::panic::resume_unwind(payload));
        failures.extend(faults.into_iter().map(|it| Failure::new(self.name(), it)));
        run.check(world)
    }
}

impl fmt::Debug for SystemList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = self.entries.iter().map(|(_, it)| it.name()).collect();
        f.debug_tuple("SystemList").field(&names).finish()
    }
}

impl fmt::Debug for SystemId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SystemId").field(&self.number).finish()
    }
}
