//! The Circles model against a plain scan, and against the figures that FLAME GPU publishes.

use ecs::prelude::*;
use ecs::transform::glam::{Vec3, vec3};
use ecs_examples::circles::{Position, STEPS, build, crowding};
use std::process::{Command, Output};

fn positions(world: &World) -> Vec<Vec3> {
    world.query::<&Position>().iter().map(|it| it.0).collect()
}

fn run(arguments: &[&str]) -> Output {
    let program = env!("CARGO_BIN_EXE_circles");
    Command::new(program).args(arguments).output().unwrap()
}

#[test]
fn the_first_agent_starts_where_it_does_in_flame_gpu() {
    let first = positions(&build(22, 0).unwrap().0)[0];
    assert_eq!(first, vec3(-7.484_545_7, 10.827_194, -10.129_481));
}

#[test]
#[expect(clippy::approx_constant, reason = "the model rounds it so")]
fn each_step_and_its_statistic_are_those_of_a_plain_scan() {
    let (mut world, mut solver) = build(7, 3).unwrap();
    for _ in 0..5 {
        let before = positions(&world);
        let cell = |it: &Vec3| {
            ((*it + 3.5) / 2.0)
                .floor()
                .clamp(Vec3::ZERO, Vec3::splat(3.0))
        };
        let cells = Vec::from_iter(before.iter().map(cell));
        let seen = |me: &Vec3| cells.iter().filter(|it| it.abs_diff_eq(*me, 1.0)).count();
        let seen: usize = cells.iter().map(seen).sum();
        assert_eq!(crowding(&world, 7), seen as f64 / 343.0);

        solver.update(&mut world).unwrap();
        for (me, after) in before.iter().zip(positions(&world)) {
            let offsets = before.iter().map(|other| other - me);
            let in_sight = offsets.filter(|it| *it != Vec3::ZERO && it.length() < 2.0);
            let force = |it: Vec3| -0.05 * (it.length() * 3.141).sin() * it.normalize();
            let forces = Vec::from_iter(in_sight.map(force));
            let expected = me + forces.iter().sum::<Vec3>() / forces.len().max(1) as f32;
            assert!(after.abs_diff_eq(expected, 1e-6), "{after} {expected}");
        }
    }
}

#[test]
fn a_bad_width_gets_the_usage_and_an_unpublished_one_runs() {
    for arguments in [&["0"][..], &["256"], &["wide"], &["2", "2"]] {
        let output = run(arguments);
        assert!(!output.status.success() && output.stderr.starts_with(b"Usage: circles"));
    }
    let text = String::from_utf8(run(&["1"]).stdout).unwrap();
    assert!(
        text.contains("here       1.0000\n") && text.contains("none for this width"),
        "{text}"
    );
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs `--release`")]
fn a_width_of_22_gives_the_published_figure_and_the_same_bits_on_one_two_and_eight_threads() {
    let [one, two, eight] = [1, 2, 8].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        pool.build().unwrap().install(|| {
            let (mut world, mut solver) = build(22, 0).unwrap();
            solver.set_executor(Executor::Parallel);
            let mut mean = 0.0;
            for _ in 0..STEPS {
                mean += crowding(&world, 22) / f64::from(STEPS);
                solver.update(&mut world).unwrap();
            }
            // The order of a sum of floats moves the last digits.
            assert!((mean - 181.42).abs() < 0.005, "{mean}");
            format!("{:?}", positions(&world))
        })
    });
    assert!(one == two && one == eight);
}
