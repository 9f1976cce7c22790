//! What timings cost, when they are on and when they are off.

use crate::bodies::{checksum, staged};
use crate::motion::{Five, Hundred};
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::motion::{Scene, Systems};
use workloads::{Contender, Trial};

type Update<S> = fn(&mut S, &mut World) -> Result<(), ecs::RunError>;
type New<S> = fn(&mut World) -> Result<S, ecs::Error>;

fn row<S: Solver>(
    id: &'static str,
    title: &'static str,
    scene: Scene,
    new: New<S>,
    update: Update<S>,
) -> Row {
    let contender = |variant, [before, after]: [fn(&mut S); 2]| {
        Contender::ours(variant, move || {
            let mut world = staged(scene);
            let mut solver = new(&mut world).expect("it needs nothing");
            // One thread, so that `Auto` cannot choose differently for two contenders.
            solver.set_executor(Executor::Serial);
            let step = move |solver: &mut S, world: &mut World| {
                update(solver, world).expect("no system fails")
            };
            before(&mut solver);
            step(&mut solver, &mut world);
            after(&mut solver);
            Trial::new(
                world,
                move |world| step(&mut solver, world),
                |world| checksum(world),
            )
        })
    };
    Row::new(id, title)
        .with([
            contender("never timed", [|_| {}, |_| {}]),
            contender("timings off again", [S::start_timings, S::stop_timings]),
            contender("timings on", [S::start_timings, |_| {}]),
        ])
        .claim(Claim::as_long("ecs timings off again", "ecs never timed").target(1.05))
        .claim(Claim::as_long("ecs timings on", "ecs never timed"))
}

pub fn rows() -> Vec<Row> {
    let (tiny, large) = (
        Scene::new(Systems::Hundred, 10),
        Scene::new(Systems::Five, 100_000),
    );
    vec![
        row(
            "timings-hundred",
            "100 systems, 10 entities",
            tiny,
            Hundred::new,
            Hundred::update,
        ),
        row(
            "timings-five",
            "Five systems, 100,000",
            large,
            Five::new,
            Five::update,
        ),
    ]
}
