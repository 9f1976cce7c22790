//! Running one system without a solver.

use core::any::TypeId;
use core::ptr;
use std::panic::{self, AssertUnwindSafe};

use super::System;
use super::input::{Fits, Host, Input};
use super::instance::{Instance, functions_for};
use super::keys::Keys;
use super::param::Context;
use crate::error::{Error, Failure, Fault, RunError};
use crate::plan::hidden::assert_system;
use crate::plan::system::{Call, SystemDesc};
use crate::query::split::Threads;
use crate::world::queue::Queue;
use crate::world::run::RunScope;
use crate::world::{World, WorldId};

/// An argument that the system `S` can be run with: `()` if it takes no input.
pub trait InputOf<S>: private::Sealed<S> {}

impl<S: Fits<Host<I>>, I> InputOf<S> for I {}

mod private {
    pub trait Sealed<S> {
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
    pub fn run_system<S: System>(&mut self, input: impl InputOf<S>) -> Result<(), RunError> {
        fn by_value<S, I: InputOf<S>>(_: &I) -> bool {
            I::BY_VALUE
        }
        const {
            assert_system(S::DESC);
            assert!(
                S::THREAD_SAFE,
                "[ECS08] `run_system` keeps the system's state in the world, so the state must be `Send + Sync`. \
                 Put this action in a solver."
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

    unsafe fn run_erased(
        &mut self,
        ty: TypeId,
        desc: &'static SystemDesc,
        input: Input,
    ) -> Vec<Failure> {
        let mut instance: Box<Instance> = match self.systems.remove(&ty) {
            Some(instance) => instance.downcast().expect("only instances are kept there"),
            None => match Keys::default().system(desc) {
                Ok(()) => Box::new(Instance::new(desc, 1, self, None)),
                Err(error) => return vec![Failure::new(desc.ty.to_string(), error)],
            },
        };
        let id = self.id.clone();
        let (mut failures, mut faults, mut commands) = (Vec::new(), Vec::new(), Queue::default());
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
            self.begin_run(&mut instance.last_frame, &mut failures)
        }))
        .and_then(|scope| {
            // SAFETY: the caller's promise, and the instance was made for this world.
            let run = AssertUnwindSafe(|| unsafe {
                self.run_instance(&mut instance, &scope, input, &mut commands, &mut faults)
            });
            panic::catch_unwind(run).inspect_err(|_| {
                if self.id == id {
                    self.abandon_run(scope);
                }
            })
        });
        if self.id == id {
            self.systems.insert(ty, instance);
        }
        commands.discard(self, &id);
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload));
        self.observers.iter_mut().for_each(|(_, it)| it.end_run());
        let failure = |fault| Failure::new(desc.ty.to_string(), fault);
        failures.extend(faults.into_iter().map(failure));
        failures
    }

    unsafe fn run_instance(
        &mut self,
        instance: &mut Instance,
        scope: &RunScope,
        input: Input,
        commands: &mut Queue,
        faults: &mut Vec<Fault>,
    ) {
        let id: WorldId = self.id.clone();
        let functions = instance.functions.iter().zip(instance.desc.functions);
        let called = functions.filter(|(_, desc)| desc.call != Call::Deactivate);
        for ty in called.flat_map(|(function, _)| &function.memory().unclaimed) {
            self.resources.supply(ty);
            if self.resources.find(ty.id()).is_none() {
                let resource = (ty.name)();
                return faults.push(Error::MissingResource { resource }.into());
            }
        }
        let tuples: Vec<_> = instance.tuples().collect();
        self.settle(&tuples, |error| faults.push(error.into()));
        let activation = (!instance.active).then_some(Call::Activate);
        let calls = [Call::OnScheduling, Call::Body, Call::OnJobsComplete];
        for call in activation.into_iter().chain(calls) {
            let due = functions_for(instance.desc, call);
            let mut context = Context {
                now: self.storage.take_ticks(1),
                world: self,
                input,
                commands,
                threads: Threads::Pool,
            };
            if call == Call::Activate {
                instance.active = true;
            // SAFETY: the caller's promise, and `&mut self` grants every access.
            } else if due.is_empty() || !unsafe { instance.is_ready(due.clone(), context, faults) }
            {
                continue;
            }
            for index in due {
                context.world = self;
                // SAFETY: the caller's promise, and `&mut self` grants every access.
                let called = unsafe { instance.functions[index].call(context, faults) };
                if self.id != id {
                    return;
                }
                instance.active &= call != Call::Activate || called.is_some();
                instance.note_hidden_changes(self);
                context.now = self.storage.renew_tick(context.now);
            }
            commands.apply(self, &id, &mut |error| faults.push(error.into()));
            if self.id != id {
                return;
            }
            faults.extend(self.hook_failures_of(scope).map(Fault::from));
            self.settle(&tuples, |error| faults.push(error.into()));
        }
    }
}
