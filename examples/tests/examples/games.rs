//! Each example does what its description says.

use crate::Run;
use ecs::prelude::*;
use ecs::transform::glam::vec3;
use ecs::transform::{LocalToWorld, LocalTransform};
use ecs_examples::input::Input;
use ecs_examples::{SCREEN, asteroids, particles, scene};
use std::time::Duration;

#[test]
fn particles_level_off_at_their_population_and_stay_above_the_floor() {
    use particles::*;
    let mut run = Run::new(build_with_population(1, 1_000), Particles::update);
    run.frames(180);
    let floor = run.world.resource::<Obstacles>().unwrap().floor;
    let heights = Vec::from_iter(run.world.query::<&Position>());
    assert!(heights.len().abs_diff(1_000) < 50, "{}", heights.len());
    assert!(heights.iter().all(|position| position.0.y <= floor));
}

#[test]
fn particles_do_not_flood_the_world_after_a_long_pause() {
    use particles::*;
    let mut run = Run::new(build_with_population(1, 1_000), Particles::update);
    run.delta *= 1_000;
    run.frames(1);
    assert!(run.world.len() < 1_200, "{}", run.world.len());
}

#[test]
fn the_autopilot_starts_a_game_and_scores() {
    use asteroids::*;
    let mut run = Run::new(build(1), Asteroids::update);
    run.frames(10);
    assert_eq!(run.world.resource(), Some(&Screen::Title));
    run.frames(290);
    assert_eq!(run.world.resource(), Some(&Screen::Playing));
    assert!(run.world.resource::<Progress>().unwrap().score > 0);
}

#[test]
fn three_crashes_end_the_game_and_a_fresh_press_starts_another() {
    use asteroids::*;
    let mut run = Run::new(build(1), Asteroids::update);
    run.world.insert_resource(Input {
        space: true,
        ..Input::default()
    });
    for lives in [2, 1, 0] {
        run.frames(1);
        for ship in run.world.query_mut::<&mut Ship>() {
            ship.shield = 0.0;
        }
        let rock = Rock {
            size: Size::Small,
            corners: [1.0; 11],
        };
        run.world.spawn((rock, Position(SCREEN / 2.0)));
        run.frames(1);
        assert_eq!(run.world.resource::<Progress>().unwrap().lives, lives);
    }
    run.frames(5);
    assert_eq!(run.world.resource(), Some(&Screen::GameOver));

    for space in [false, true] {
        run.world.insert_resource(Input {
            space,
            ..Input::default()
        });
        run.frames(1);
    }
    assert_eq!(run.world.resource(), Some(&Screen::Playing));
    assert_eq!(run.world.resource::<Progress>().unwrap().lives, 3);
}

#[test]
fn the_scenes_cube_turns_on_the_spot() {
    let mut run = Run::new(scene::build(1), scene::Scene::update);
    run.frames(30);
    let cubes = run
        .world
        .query_filtered::<(&LocalTransform, &LocalToWorld), With<scene::Turning>>();
    let (local, world) = cubes.single().unwrap();
    assert_eq!(world.position(), vec3(5.0, 1.0, 5.0));
    assert!((local.rotation.to_axis_angle().1 - 0.5).abs() < 0.01);
}

#[test]
fn a_despawned_tower_gives_back_its_pad_and_then_is_gone() {
    use scene::*;
    let mut run = Run {
        delta: Duration::from_millis(200),
        ..Run::new(build(1), Scene::update)
    };
    let free = |world: &World| {
        world
            .query::<&Pad>()
            .into_iter()
            .filter(|&&pad| pad == Pad::Free)
            .count()
    };
    run.frames(7);
    let before = run.world.len();
    assert_eq!(free(&run.world), 0);
    run.frames(1);
    assert_eq!((free(&run.world), before - run.world.len()), (1, 10));
}
