//! Each simulation gives the same bits on any executor and thread count, and after a restore.

use crate::{Run, physics};
use ecs::prelude::*;
use ecs::transform::glam::vec2;
use ecs_examples::{SCREEN, asteroids, circles, flock, particles, pbd, soft_bodies};

/// Runs a simulation for two stretches of `frames` in every way, and compares what `state` prints.
/// `Debug` prints two floats alike only if their bits are equal, or both are NaN.
fn assert_reproducible<S: Solver>(start: fn() -> Run<S>, frames: u32, state: fn(&World) -> String) {
    let mut serial = start();
    serial.solver.set_executor(Executor::Serial);
    serial.frames(frames);
    let halfway = state(&serial.world);
    serial.frames(frames);
    let end = state(&serial.world);
    assert!(
        halfway != end && !end.contains("NaN"),
        "the simulation must do something to compare"
    );

    for threads in [1, 2, 8] {
        let pool = pool(threads);
        for executor in [Executor::Serial, Executor::Parallel, Executor::Auto] {
            pool.install(|| {
                let way = format!("on {executor:?} with {threads} threads");
                let mut run = start();
                run.solver.set_executor(executor);
                run.frames(frames);
                let snapshot = run.solver.snapshot(&run.world).unwrap();
                run.frames(frames);
                assert!(state(&run.world) == end, "the result differs {way}");

                run.solver.restore(&mut run.world, &snapshot).unwrap();
                assert!(
                    state(&run.world) == halfway,
                    "the restored world differs {way}"
                );
                run.frames(frames);
                assert!(state(&run.world) == end, "the replay differs {way}");
            });
        }
    }
}

fn pool(threads: usize) -> rayon::ThreadPool {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads);
    builder.build().unwrap()
}

fn bodies(world: &World) -> String {
    format!(
        "{:?}",
        Vec::from_iter(world.query::<(Entity, &pbd::Points)>())
    )
}

#[test]
fn particles_are_reproducible() {
    use particles::*;
    let start = || {
        // Long frames, so that particles bounce and die within a few.
        let delta = std::time::Duration::from_millis(150);
        Run {
            delta,
            ..Run::new(build_with_population(1, 2_000), Particles::update)
        }
    };
    assert_reproducible(start, 12, |world| {
        format!(
            "{:?}",
            Vec::from_iter(world.query::<(Entity, &Position, &Velocity, &Life)>())
        )
    });
}

#[test]
fn the_flock_is_reproducible() {
    use flock::*;
    let start = || {
        let mut run = Run::new(build_with_population(1, 0), Flock::update);
        // A crowd around the origin, which lies across all four edges.
        run.world.spawn_batch((0..300u16).map(|index| {
            let [x, y, u, v] =
                [17, 19, 5, 7].map(|side| f32::from(index % side) - f32::from(side / 2));
            boid((vec2(x, y) * 1.5).rem_euclid(SCREEN), vec2(u, v))
        }));
        run
    };
    assert_reproducible(start, 3, |world| {
        format!(
            "{:?}",
            Vec::from_iter(world.query::<(Entity, &Position, &Heading)>())
        )
    });
}

#[test]
fn the_colony_is_reproducible() {
    use ecs_examples::colony::*;
    assert_reproducible(
        || crate::colony::village(40),
        10,
        |world| {
            format!(
                "{:?}",
                Vec::from_iter(world.query::<(Entity, &Position, &Walker)>())
            )
        },
    );
}

#[test]
fn the_circles_are_reproducible() {
    use circles::*;
    assert_reproducible(
        || Run::new(build(7, 0), Circles::update),
        3,
        |world| format!("{:?}", Vec::from_iter(world.query::<(Entity, &Position)>())),
    );
}

#[test]
fn asteroids_is_reproducible() {
    use asteroids::*;
    assert_reproducible(
        || Run::new(build(1), Asteroids::update),
        90,
        |world| {
            let things = Vec::from_iter(world.query::<(Entity, &Position, &Velocity)>());
            format!("{things:?} {:?}", world.resource::<Progress>())
        },
    );
}

#[test]
fn the_soft_body_scene_is_reproducible() {
    let start = || Run::new(soft_bodies::build(1), soft_bodies::SoftBodies::update);
    assert_reproducible(start, 35, bodies);
}

#[test]
fn the_soft_body_scene_settles_into_the_same_bits_on_one_two_and_eight_threads() {
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        pool(threads).install(|| {
            let mut run = Run::new(soft_bodies::build(1), soft_bodies::SoftBodies::update);
            run.solver.set_executor(Executor::Parallel);
            run.frames(300);
            bodies(&run.world)
        })
    });
    assert!(one == two && one == eight && !one.contains("NaN"));
}

#[test]
fn a_stack_of_soft_boxes_is_reproducible_until_it_has_come_to_rest() {
    assert_reproducible(|| physics::stack(physics::stiff_body), 150, bodies);
}

#[test]
fn a_stack_of_rigid_boxes_is_reproducible_until_it_has_come_to_rest() {
    assert_reproducible(|| physics::stack(pbd::rigid_body), 150, bodies);
}
