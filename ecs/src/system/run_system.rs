//! Running one system without a solver.

use core::any::TypeId;
use core::ptr;
use std::panic::{self, AssertUnwindSafe};

use super::System;
use super::input::{Fits, Host, Input};
use super::instance::{Instance, functions_for};
use super::keys::Keys;
use super::param::Context;
use crate::error::{Failure, Fault, RunError};
use crate::plan::hidden::assert_system;
use crate::plan::system::{Call, SystemDesc};
use crate::query::split::Threads;
use crate::world::queue::Queue;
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
        let faults = unsafe { self.run_erased(TypeId::of::<S>(), S::DESC, lent) };
        RunError::check(
            faults
                .into_iter()
                .map(|fault| Failure {
                    system: S::TYPE.to_string().into(),
                    fault,
                })
                .collect(),
        )
    }

    unsafe fn run_erased(
        &mut self,
        ty: TypeId,
        desc: &'static SystemDesc,
        input: Input,
    ) -> Vec<Fault> {
        let mut instance: Box<Instance> = match self.systems.remove(&ty) {
            Some(instance) => instance.downcast().expect("only instances are kept there"),
            None => match Keys::default().system(desc) {
                Ok(()) => Box::new(Instance::new(desc, self, None)),
                Err(error) => return vec![error.into()],
            },
        };
        let (id, mut faults) = (self.id.clone(), Vec::new());
        // SAFETY: the caller's promise, and the instance was made for this world.
        let run = AssertUnwindSafe(|| unsafe {
            self.run_instance(&mut instance, &id, input, &mut faults)
        });
        let outcome = panic::catch_unwind(run);
        if self.id == id {
            self.systems.insert(ty, instance);
        }
        if let Err(payload) = outcome {
            self.drop_hook_commands();
            panic::resume_unwind(payload);
        }
        self.events.iter_mut().for_each(|log| log.trim());
        self.observers.iter_mut().for_each(|(_, it)| it.end_run());
        faults
    }

    unsafe fn run_instance(
        &mut self,
        instance: &mut Instance,
        id: &WorldId,
        input: Input,
        faults: &mut Vec<Fault>,
    ) {
        for function in &instance.functions {
            for ty in &function.memory().unclaimed {
                self.resources.supply(ty);
            }
        }
        let activation =
            (!core::mem::replace(&mut instance.active, true)).then_some(Call::Activate);
        let mut commands = Queue::default();
        self.settle(|error| faults.push(error.into()));
        for call in
            activation
                .into_iter()
                .chain([Call::OnScheduling, Call::Body, Call::OnJobsComplete])
        {
            let mut now = self.storage.take_ticks(1);
            for function in &mut instance.functions[functions_for(instance.desc, call)] {
                let context = Context {
                    world: self,
                    input,
                    commands: &raw mut commands,
                    now,
                    threads: Threads::Pool,
                };
                // SAFETY: the caller's promise, and `&mut self` grants every access.
                unsafe { function.call(context, faults) };
                if self.id != *id {
                    return;
                }
                now = self.storage.renew_tick(now);
            }
            commands.apply(self, id, &mut |error| faults.push(error.into()));
            if self.id != *id {
                return;
            }
            self.settle(|error| faults.push(error.into()));
        }
    }
}
