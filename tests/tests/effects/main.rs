//! Spawning, sending, summing and drawing from any system, with one result: `docs/effects.md`.

/// Gives `play` a new world and a way to run one system there: in a solver on every executor, and
/// through `run_system`. Gives the one result.
macro_rules! on_every_route {
    ($system:ident, $play:expr) => {{
        solver! { Alone { jobs { $system } } }
        crate::compare_routes(
            |world, executor| {
                let mut solver = Alone::new(world).unwrap();
                solver.set_executor(executor);
                Box::new(move |world| solver.update(world))
            },
            |world| world.run_system::<$system>(()),
            $play,
        )
    }};
}

/// A solver of this type for `world`, on an executor.
macro_rules! start {
    ($solver:ident, $world:expr, $executor:expr) => {{
        let mut solver = $solver::new($world).unwrap();
        solver.set_executor($executor);
        solver
    }};
}

mod failures;
mod gaps;
mod inbox;
mod locals;
mod order;
mod own_parameters;
mod param_sets;
mod random;
mod reduce;
mod scratch;
mod snapshots;
mod splitting;

use std::collections::BTreeSet;
use std::fmt::Debug;
use std::sync::Mutex;

use ecs::RunError;
use ecs::prelude::*;
use ecs_tests::{on_every_executor, with_threads};

type Run = dyn FnMut(&mut World) -> Result<(), RunError>;

fn compare_routes<T: PartialEq + Debug + Send>(
    in_solver: fn(&mut World, Executor) -> Box<Run>,
    alone: fn(&mut World) -> Result<(), RunError>,
    play: impl Fn(&mut World, &mut Run) -> T + Sync,
) -> T {
    let expected = on_every_executor(|executor| {
        let mut world = World::new();
        let mut run = in_solver(&mut world, executor);
        play(&mut world, &mut *run)
    });
    for threads in [1, 2, 8] {
        let result = with_threads(threads, || play(&mut World::new(), &mut { alone }));
        assert_eq!(result, expected, "`run_system` on {threads} threads");
    }
    expected
}

#[component]
#[derive(Clone, Copy)]
struct Number(u64);
#[component]
#[derive(Clone)]
struct Red;
#[component]
#[derive(Clone)]
struct Blue;

/// Spawns the numbers below `count` in three tables, so that they are in row order.
fn crowd(world: &mut World, count: u64) -> Vec<Entity> {
    let (first, second) = (count / 2, count * 4 / 7);
    let mut all = world.spawn_batch((0..first).map(Number));
    all.extend(world.spawn_batch((first..second).map(|it| (Number(it), Red))));
    all.extend(world.spawn_batch((second..count).map(|it| (Number(it), Blue))));
    all
}

/// A list whose parts are appended, so that their order shows.
#[resource(default)]
#[derive(Clone, Default)]
struct Trail(Vec<u64>);

impl Merge for Trail {
    fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
    }
}

impl Trail {
    fn take(world: &mut World) -> Vec<u64> {
        std::mem::take(&mut world.resource_mut::<Self>().unwrap().0)
    }
}

/// Where a condition, which only reads, leaves its numbers.
#[resource(default, transient)]
#[derive(Default)]
struct Probe(Mutex<Vec<u64>>);

impl Probe {
    fn note(&self, number: u64) {
        self.0.lock().unwrap().push(number);
    }

    fn take(world: &World) -> Vec<u64> {
        std::mem::take(&mut world.resource::<Self>().unwrap().0.lock().unwrap())
    }
}

#[event]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ping(u64);

#[event]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Hit {
    #[target]
    to: Entity,
    amount: u64,
}

fn hit(world: &mut World, to: Entity, amount: u64) {
    world.send(Hit { to, amount });
}

/// The value of a resource that a `when` tests.
#[resource(default)]
#[derive(Clone, Default)]
struct Open(bool);

#[condition]
fn is_open(open: Res<Open>) -> bool {
    open.0
}

fn all_differ<T: Ord>(items: &[T]) -> bool {
    BTreeSet::from_iter(items).len() == items.len()
}
