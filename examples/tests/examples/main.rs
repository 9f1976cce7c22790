//! The examples, tested from outside. One binary, so that it is linked once.

#![cfg(feature = "draw")]

mod colony;
mod games;
mod host;
mod physics;
mod printing;
mod reproducibility;
#[cfg(feature = "netcode")]
mod rollback;
mod saving;

use ecs::{RunError, World};
use std::time::Duration;

/// A world with its solver, and the call that updates them.
struct Run<S> {
    world: World,
    solver: S,
    update: Update<S>,
    delta: Duration,
}

type Update<S> = fn(&mut S, &mut World) -> Result<(), RunError>;

impl<S> Run<S> {
    fn new(built: Result<(World, S), ecs::Error>, update: Update<S>) -> Self {
        let (world, solver) = built.unwrap();
        Self {
            world,
            solver,
            update,
            delta: Duration::from_micros(16_670),
        }
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.world.advance_time(self.delta);
            (self.update)(&mut self.solver, &mut self.world).unwrap();
        }
    }
}
