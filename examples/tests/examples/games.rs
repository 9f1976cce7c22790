//! Each example does what its description says.

use crate::Run;
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2, vec3};
use ecs::transform::{LocalToWorld, LocalTransform};
use ecs_examples::canvas::Canvas;
use ecs_examples::input::Input;
use ecs_examples::{SCREEN, asteroids, flock, particles, pbd, scene, soft_bodies};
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

/// The headings of two boids after a frame. They start `gap` apart, on both sides of the left edge.
fn across_the_edge(gap: f32, headings: [Vec2; 2]) -> Vec<Vec2> {
    use flock::*;
    let mut run = Run::new(build_with_population(1, 0), Flock::update);
    let places = [gap / 2.0, SCREEN.x - gap / 2.0].map(|x| vec2(x, 100.0));
    run.world
        .spawn_batch([0, 1].map(|it| boid(places[it], headings[it])));
    run.frames(1);
    run.world
        .query::<&Heading>()
        .iter()
        .map(|it| it.0)
        .collect()
}

#[test]
fn boids_separate_gather_and_align_across_the_edge_of_the_world() {
    let in_sight = flock::ROOM.midpoint(flock::SIGHT);
    let near = across_the_edge(flock::ROOM / 4.0, [Vec2::Y; 2]);
    assert!(near[0].x > 0.0 && near[1].x < 0.0, "{near:?}");
    let apart = across_the_edge(in_sight, [Vec2::Y; 2]);
    assert!(apart[0].x < 0.0 && apart[1].x > 0.0, "{apart:?}");
    let crossing = across_the_edge(in_sight, [Vec2::X, Vec2::Y]);
    assert!(crossing[0].y > 0.0, "{crossing:?}");
    let unseen = across_the_edge(flock::SIGHT + 0.5, [Vec2::X, Vec2::Y]);
    assert_eq!(unseen, [Vec2::X, Vec2::Y]);
}

#[test]
fn a_boid_that_leaves_the_screen_comes_back_on_the_other_side() {
    use flock::*;
    let mut run = Run::new(build_with_population(1, 0), Flock::update);
    let lone = run.world.spawn(boid(Vec2::ZERO, Vec2::NEG_Y));
    run.frames(60);
    let place = run.world.get::<Position>(lone).unwrap().0;
    assert!(
        place.abs_diff_eq(vec2(0.0, SCREEN.y - SPEED), 0.1),
        "{place}"
    );
}

#[test]
fn boids_are_drawn_where_they_are_in_the_colour_of_their_heading() {
    use flock::*;
    let (mut world, mut solver) = build_with_population(1, 0).unwrap();
    for (x, heading) in [(300.0, Vec2::X), (660.0, Vec2::NEG_X)] {
        world.spawn_batch([boid(vec2(x + 5.0, 305.0), heading); 100]);
    }
    let mut canvas = Canvas::new(96);
    solver.graphics(&mut world, &mut canvas).unwrap();
    let [right, nobody, left] = [30, 48, 66].map(|x| canvas.pixels()[30 * 96 + x]);
    assert!(right[0] > 128 && right[0] > right[2], "{right:?}");
    assert!(left[2] > 128 && left[2] > left[0], "{left:?}");
    assert!(nobody[..3].iter().all(|it| *it < 64), "{nobody:?}");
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
    run.frames(1);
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

    for space in [false, true, true] {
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
fn nothing_moves_between_two_presses_of_the_pause_key() {
    use asteroids::*;
    let mut run = Run::new(build(1), Asteroids::update);
    run.world.set_state(Screen::Playing);
    let moved = [false, true, false, true].map(|pause| {
        run.world.insert_resource(Input {
            pause,
            ..Input::default()
        });
        let [before, after] = [(); 2].map(|()| {
            run.frames(3);
            Vec::from_iter(run.world.query::<&Position>().iter().map(|it| it.0))
        });
        before != after
    });
    assert_eq!(moved, [true, false, false, true]);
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
