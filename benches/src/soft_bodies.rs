//! The soft-body example on one core and on all: contracts, tuples and substeps together.

use crate::executors::on_each;
use ecs::prelude::*;
use ecs_examples::pbd::Points;
use ecs_examples::soft_bodies::{SoftBodies, scenes};
use harness::{Claim, Row};
use std::time::Duration;
use workloads::{Checksum, Contender, Trial};

/// Contenders run different numbers of frames, so the piles first come to rest.
const SETTLING_FRAMES: u32 = 180;

struct Scene(World, SoftBodies);

impl Scene {
    fn settled(piles: usize, bodies: usize, executor: Executor) -> Self {
        let mut world = scenes::piles(piles, bodies);
        let mut solver = SoftBodies::new(&mut world).expect("it needs nothing");
        solver.set_executor(executor);
        let mut scene = Self(world, solver);
        (0..SETTLING_FRAMES).for_each(|_| scene.frame());
        scene
    }

    fn frame(&mut self) {
        let Self(world, solver) = self;
        world.advance_time(Duration::from_secs_f64(1.0 / 60.0));
        solver.update(world).expect("no system fails");
    }
}

fn trial(piles: usize, bodies: usize, executor: Executor) -> Trial<Scene> {
    let scene = Scene::settled(piles, bodies, executor);
    Trial::new(scene, Scene::frame, |scene| checksum(&scene.0))
}

/// Half the piles in each of two worlds that share nothing: what two cores give this work at best.
fn halves(piles: usize, bodies: usize) -> Trial<[Scene; 2]> {
    Trial::new(
        [(); 2].map(|()| Scene::settled(piles / 2, bodies, Executor::Serial)),
        |[a, b]| _ = rayon::join(|| a.frame(), || b.frame()),
        |scenes| scenes.iter().map(|scene| checksum(&scene.0)).sum(),
    )
}

fn checksum(world: &World) -> Checksum {
    let bodies = world.query::<&Points>().into_iter();
    let positions = bodies.flat_map(|points| &points.position);
    positions
        .map(|at| Checksum::of_floats(&at.to_array()))
        .sum()
}

pub fn rows() -> Vec<Row> {
    let against_serial = |subject| Claim::as_fast(subject, "ecs Serial");
    vec![
        Row::new("soft-piles", "200 soft bodies in 20 piles")
            .with(on_each(|executor| trial(20, 10, executor)))
            .with([Contender::ours("", || halves(20, 10)).sized(1, "in two worlds")])
            .claim(against_serial("ecs Auto").target(1.6))
            .claim(against_serial("ecs Parallel").target(1.6))
            .claim(against_serial("ecs in two worlds")),
        Row::new("soft-heap", "200 soft bodies in one pile")
            .with(on_each(|executor| trial(1, 200, executor)))
            .claim(against_serial("ecs Auto"))
            .claim(against_serial("ecs Parallel")),
    ]
}
