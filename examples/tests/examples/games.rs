//! Each example does what its description says.

use crate::Run;
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2, vec3};
use ecs::transform::{LocalToWorld, LocalTransform};
use ecs_examples::input::Input;
use ecs_examples::{SCREEN, asteroids, particles, pbd, scene, soft_bodies};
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
fn the_mouse_lifts_a_body_and_lets_it_go() {
    use soft_bodies::*;
    let mut world = scenes::piles(0, 0);
    let body = world.spawn(pbd::rigid_body(&pbd::Topology::rectangle(
        vec2(0.0, 0.1),
        Vec2::ONE,
    )));
    let solver = SoftBodies::new(&mut world).unwrap();
    let mut run = Run::new(Ok((world, solver)), SoftBodies::update);
    let mut height_after = |mouse: Option<Vec2>, frames| {
        run.world.insert_resource(Input {
            drag: mouse.map(to_screen),
            ..Input::default()
        });
        run.frames(frames);
        run.world
            .get::<pbd::Points>(body)
            .unwrap()
            .center_of_mass()
            .y
    };
    assert!(
        height_after(Some(vec2(0.5, 4.0)), 20) < 0.7,
        "nothing is in reach"
    );
    height_after(Some(vec2(0.5, 0.6)), 1);
    assert!(height_after(Some(vec2(0.5, 4.0)), 120) > 3.0);
    assert!(height_after(None, 120) < 1.0);
}

#[test]
fn separate_piles_touch_only_within_themselves() {
    use pbd::{CapsuleCapsuleCollisionTuple, Points};
    let mut world = soft_bodies::scenes::piles(20, 10);
    let solver = soft_bodies::SoftBodies::new(&mut world).unwrap();
    let mut run = Run::new(Ok((world, solver)), soft_bodies::SoftBodies::update);
    run.frames(2);
    assert_eq!(run.world.query::<&Points>().count(), 200);
    // In a pyramid of ten, six pairs lie side by side and twelve lie one on the other.
    let pairs = run
        .world
        .pairs::<&CapsuleCapsuleCollisionTuple, Entity, Entity>()
        .unwrap()
        .count();
    assert_eq!(pairs, 20 * 18);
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
