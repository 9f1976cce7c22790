//! Running one system without a solver.

use core::any::TypeId;
use core::ptr;
use std::panic::{self, AssertUnwindSafe};
use std::thread;

use super::System;
use super::context::Input;
use super::instance::{Instance, functions_for};
use super::keys::Keys;
use super::names::free_key;
use super::param::input::{Fits, Host};
use super::run_exclusive::Exclusive;
use super::saved::kept::instances;
#[cfg(feature = "serde")]
use super::saved::pending::PendingSystems;
use crate::error::{Error, Failure, RunError, SystemError};
use crate::meta::key::Key;
use crate::meta::system::{Call, SystemDesc};
use crate::plan::hidden::{assert_system, assert_thread_safe};
use crate::world::World;
use crate::world::queue::Queue;
use crate::world::run::{RunScope, WorldSwapped};

/// An argument that the system `S` can be run with: `()` if it takes no input.
pub trait InputOf<S>: private::Sealed<S> {}

impl<S: Fits<Host<I>>, I> InputOf<S> for I {}

mod private {
    pub trait Sealed<S> {
        #[doc(hidden)]
        const BY_VALUE: bool;
    }
}

impl<S: Fits<Host<I>>, I> private::Sealed<S> for I {
    const BY_VALUE: bool = S::BY_VALUE;
}

impl World {
    /// Runs one system and applies its commands: the way to test it.
    ///
    /// The input is `()` if it takes none. The world keeps the system's state for the next call, and
    /// creates the `default` resources that it lacks. A stateful system is activated by its first call,
    /// and its action methods run before and after it, as in an update.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// #[component] struct Health(u32);
    ///
    /// #[system]
    /// fn heal(health: &mut Health, amount: In<u32>) {
    ///     health.0 += *amount;
    /// }
    ///
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(1));
    /// world.run_system::<heal>(5)?;
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 6);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Lists each `Err` of the system, each refused command, and a resource that is missing.
    #[doc(alias("run_system_once", "run_system_cached"))]
    pub fn run_system<S: System>(&mut self, input: impl InputOf<S>) -> Result<(), RunError> {
        fn by_value<S, I: InputOf<S>>(_: &I) -> bool {
            I::BY_VALUE
        }
        const {
            assert_system(S::DESC);
            assert_thread_safe(
                S::THREAD_SAFE,
                "`run_system` keeps the system's state in the world",
            );
        }
        let pointer = ptr::from_ref(&input);
        let lent = if by_value::<S, _>(&input) {
            Input::new(&pointer)
        } else {
            Input::new(&input)
        };
        // SAFETY: the system is checked, its state is thread-safe, and the input fits it.
        RunError::check(unsafe { self.run_erased(TypeId::of::<S>(), S::DESC, lent) })
    }

    /// Drops what [`run_system`](Self::run_system) keeps for `S`, and tells whether there was anything.
    ///
    /// The next call starts afresh, and until then the system holds no events back. No `deactivate` is
    /// called. It does nothing while `S` is running.
    #[doc(alias("unregister_system", "unregister_system_cached"))]
    pub fn forget_system<S: System>(&mut self) -> bool {
        #[cfg(feature = "serde")]
        if let Some(position) = PendingSystems::find(self, S::DESC)
            .filter(|_| !self.systems.contains_key(&TypeId::of::<S>()))
        {
            PendingSystems::remove(self, position);
            return true;
        }
        self.systems.remove(&TypeId::of::<S>()).is_some()
    }

    /// Sets up a system that `run_system` does not have yet.
    #[cold]
    fn first_instance(&mut self, desc: &'static SystemDesc) -> Result<Instance, Failure> {
        #[cfg(feature = "serde")]
        if let Some(position) = PendingSystems::find(self, desc) {
            let mut instance = set_up(desc, PendingSystems::key(self, position), self)?;
            let taken = PendingSystems::take_up(self, position, &mut instance);
            taken.map_err(|error| Failure::new(desc.ty.to_string(), error))?;
            return Ok(instance);
        }
        let is_taken = |key| {
            #[cfg(feature = "serde")]
            if (0..PendingSystems::of(self).len()).any(|it| PendingSystems::key(self, it) == key) {
                return true;
            }
            instances(self).any(|it| it.key == key)
        };
        set_up(desc, free_key(desc, is_taken), self)
    }

    /// # Safety
    /// The system has passed its check, its state is thread-safe, and the input fits it.
    unsafe fn run_erased(
        &mut self,
        ty: TypeId,
        desc: &'static SystemDesc,
        input: Input,
    ) -> Vec<Failure> {
        let mut instance: Box<Instance> = match self.systems.remove(&ty) {
            Some(instance) => instance.downcast().expect("only instances are kept there"),
            None => match self.first_instance(desc) {
                Ok(instance) => Box::new(instance),
                Err(failure) => return vec![failure],
            },
        };
        let (id, mut failures) = (self.id.clone(), Vec::new());
        let run = self.begin_run(&id, &mut instance.last_frame, &mut failures);
        // SAFETY: the caller vouches for the system and the input, and the instance is this world's.
        let outcome = take_turn(self, &run, input, |with| unsafe {
            run_all(&mut instance, with)
        });
        if run.check(self).is_ok() {
            self.systems.insert(ty, instance);
        }
        let faults = outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
        self.observers.iter_mut().for_each(|(_, it)| it.end_run());
        let failure = |cause| Failure::new(desc.ty.to_string(), cause);
        failures.extend(faults.into_iter().map(failure));
        failures
    }
}

/// Sets up a system that belongs to no solver.
pub(super) fn set_up(
    desc: &'static SystemDesc,
    key: Key,
    world: &mut World,
) -> Result<Instance, Failure> {
    match Keys::default().system(desc) {
        Ok(()) => Ok(Instance::new(desc, key, 1, world, None)),
        Err(error) => Err(Failure::new(desc.ty.to_string(), error)),
    }
}

/// Gives `body` the world and a queue, and returns its faults. If it panics, this drops the commands
/// that it has left, and returns the panic.
pub(super) fn take_turn(
    world: &mut World,
    run: &RunScope<'_>,
    input: Input,
    body: impl FnOnce(&mut Exclusive<'_>) -> Result<(), WorldSwapped>,
) -> thread::Result<Vec<SystemError>> {
    let (mut faults, mut commands) = (Vec::new(), Queue::default());
    let mut exclusive = Exclusive {
        world,
        run,
        input,
        commands: &mut commands,
        faults: &mut faults,
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| body(&mut exclusive)));
    if outcome.is_err() {
        world.abandon_run(run, vec![commands]);
    }
    outcome.map(|_| faults)
}

/// Calls the methods of a system as an update would, unless a resource is missing.
///
/// # Safety
/// The system was set up for this world and has passed its check, and the input fits it.
pub(super) unsafe fn run_all(
    instance: &mut Instance,
    with: &mut Exclusive<'_>,
) -> Result<(), WorldSwapped> {
    let functions = instance.functions.iter().zip(instance.desc.functions);
    let called = functions.filter(|(_, desc)| desc.call != Call::Deactivate);
    for ty in called.flat_map(|(function, _)| &function.meta().unclaimed) {
        with.world.supply_resource(ty);
        if with.world.resources.find(ty.id()).is_none() {
            let resource = (ty.name)();
            with.faults.push(Error::MissingResource { resource }.into());
            return Ok(());
        }
    }
    let tuples: Vec<_> = instance.tuples().collect();
    let settle = |with: &mut Exclusive<'_>| {
        (with.world).settle(&tuples, |error| with.faults.push(error.into()))
    };
    settle(with);
    // SAFETY: the caller guarantees that the system is checked and is this world's.
    unsafe { instance.set_active(true, with) }?;
    for call in [Call::OnScheduling, Call::Body, Call::OnJobsComplete] {
        settle(with);
        // SAFETY: the caller guarantees that the system is checked and is this world's, and that the
        // input fits it.
        unsafe { instance.run_exclusive(functions_for(instance.desc, call), with) }?;
        with.world
            .apply_commands(with.commands, with.run, with.faults)?;
    }
    settle(with);
    Ok(())
}
