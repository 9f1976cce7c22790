//! A program that is saved and loaded goes on as if it had never stopped.

use crate::host::{ASTEROIDS, command, printed, run};
use crate::{Run, Update};
use ecs::RunError;
use ecs::prelude::*;
use ecs_examples::canvas::Canvas;
use ecs_examples::host::Built;
use ecs_examples::input::Input;
use ecs_examples::{asteroids, flock, particles, pbd, scene, soft_bodies};
use std::fs;
use tempfile::{TempDir, tempdir};

const SCENE: &str = env!("CARGO_BIN_EXE_scene");

/// Runs `first + second` frames in one process, and then in two with a save between them. `start`
/// has the options that shape a new world. The folder that it gives holds the save, as `half`.
fn assert_resumes(program: &str, start: &str, [first, second]: [u32; 2]) -> TempDir {
    let folder = tempdir().unwrap();
    let checksum = |threads: u32, frames: u32, options: &str| {
        let arguments = format!("--width 32 --checksum --frames {frames} {options}");
        let mut command = command(program, &folder, &arguments);
        command.env("RAYON_NUM_THREADS", threads.to_string());
        let text = printed(command.output().unwrap());
        text.split_once("Checksum ").unwrap().1.to_owned()
    };
    let whole = checksum(2, first + second, &format!("{start} --out whole.png"));
    let half = checksum(1, first, &format!("{start} --out half.png --save half"));
    assert_ne!(half, whole, "the later frames change nothing");

    let resumed = checksum(3, second, "--load half --out resumed.png");
    assert_eq!(resumed, whole, "the load leads elsewhere");
    let read = |name| fs::read(folder.path().join(name)).unwrap();
    assert!(read("resumed.png") == read("whole.png"));

    // A PNG is drawn once, and this GIF in every third frame.
    let drawn = checksum(2, second, "--load half --out resumed.gif --every 3");
    assert_eq!(drawn, whole, "drawing changes the checksum");
    folder
}

#[test]
fn asteroids_resumes_in_the_middle_of_a_game() {
    use asteroids::*;
    let folder = assert_resumes(ASTEROIDS, "--seed 2", [120, 45]);
    let (mut world, mut game) = build(1).unwrap();
    let save = folder.path().join("half");
    game.load_file(&mut world, save).unwrap();
    assert_eq!(world.resource(), Some(&Mode::Running));
    assert!(world.resource::<Progress>().unwrap().score > 0);
    assert!(world.query::<&Bullet>().count() > 0 && world.query::<&Spark>().count() > 0);
}

#[test]
fn the_colony_resumes_while_it_works() {
    assert_resumes(env!("CARGO_BIN_EXE_colony"), "--count 40", [200, 6]);
}

#[test]
fn the_flock_resumes() {
    assert_resumes(env!("CARGO_BIN_EXE_flock"), "--count 2000", [3, 4]);
}

#[test]
fn particles_resume_while_they_are_born_and_die() {
    assert_resumes(env!("CARGO_BIN_EXE_particles"), "--count 2000", [110, 15]);
}

#[test]
fn the_scene_resumes_before_its_tower_goes_and_just_after() {
    assert_resumes(SCENE, "--seed 2", [42, 9]);
    assert_resumes(SCENE, "--seed 2", [46, 4]);
}

#[test]
fn soft_bodies_resume_while_they_touch() {
    assert_resumes(env!("CARGO_BIN_EXE_soft_bodies"), "--seed 2", [60, 15]);
}

fn assert_drawing_changes_nothing<S: Solver>(
    build: fn(u64) -> Built<S>,
    update: Update<S>,
    draw: fn(&mut S, &mut World, &mut Canvas) -> Result<(), RunError>,
) {
    let [mut drawn, mut unseen] = [(); 2].map(|()| Run::new(build(1), update));
    for _ in 0..3 {
        drawn.frames(1);
        draw(&mut drawn.solver, &mut drawn.world, &mut Canvas::new(16)).unwrap();
    }
    unseen.frames(3);
    let [drawn, unseen] = [drawn, unseen].map(|run| run.solver.checksum(&run.world).unwrap());
    assert_eq!(drawn, unseen, "{}", std::any::type_name::<S>());
}

#[test]
fn a_world_that_is_never_drawn_has_the_checksum_of_one_that_always_is() {
    use {asteroids::Asteroids, flock::Flock, particles::Particles};
    use {scene::Scene, soft_bodies::SoftBodies};
    let few_boids = |seed| flock::build_with_population(seed, 100);
    let few_sparks = |seed| particles::build_with_population(seed, 1_000);
    assert_drawing_changes_nothing(asteroids::build, Asteroids::update, Asteroids::graphics);
    assert_drawing_changes_nothing(few_boids, Flock::update, Flock::graphics);
    assert_drawing_changes_nothing(few_sparks, Particles::update, Particles::graphics);
    assert_drawing_changes_nothing(scene::build, Scene::update, Scene::graphics);
    assert_drawing_changes_nothing(soft_bodies::build, SoftBodies::update, SoftBodies::graphics);
}

/// Plays `inputs` twice: straight through, and with a load into a new world before each frame.
/// `watch` sees the world that was loaded, after its frame.
fn assert_resumes_at_every_frame<S: Solver>(
    build: fn(u64) -> Built<S>,
    update: Update<S>,
    inputs: impl IntoIterator<Item = Input>,
    mut watch: impl FnMut(&World),
) {
    let mut straight = Run::new(build(1), update);
    let mut bytes = Vec::new();
    straight.solver.save(&straight.world, &mut bytes).unwrap();
    for (frame, input) in inputs.into_iter().enumerate() {
        let mut resumed = Run::new(build(2), update);
        resumed.solver.load(&mut resumed.world, &*bytes).unwrap();
        let [expected, found] = [&mut straight, &mut resumed].map(|run| {
            run.world.insert_resource(input);
            run.frames(1);
            run.solver.checksum(&run.world).unwrap()
        });
        assert_eq!(found, expected, "in frame {frame}");
        watch(&resumed.world);
        bytes.clear();
        resumed.solver.save(&resumed.world, &mut bytes).unwrap();
    }
}

#[test]
fn asteroids_resumes_with_a_key_held_or_a_change_of_state_pending() {
    use asteroids::*;
    let inputs = (0..16).map(|frame| Input {
        space: frame >= 2,
        pause: matches!(frame, 6..9 | 11..14),
        ..Input::default()
    });
    let mut modes = Vec::new();
    assert_resumes_at_every_frame(build, Asteroids::update, inputs, |world| {
        modes.push(world.resource::<Mode>().copied());
    });
    modes.dedup();
    let (running, paused) = (Some(Mode::Running), Some(Mode::Paused));
    assert_eq!(modes, [None, running, paused, running]);
}

#[test]
fn soft_bodies_resume_while_one_is_dragged() {
    use soft_bodies::*;
    let (world, _) = build(1).unwrap();
    let body = world.query::<&pbd::Points>().into_iter().last().unwrap();
    let inputs = [true, true, false].map(|is_held| Input {
        drag: is_held.then_some(to_screen(body.position[0])),
        ..Input::default()
    });
    let mut grabs = Vec::new();
    assert_resumes_at_every_frame(build, SoftBodies::update, inputs, |world| {
        grabs.push(world.query::<&Grab>().count());
    });
    assert_eq!(grabs, [1, 1, 0]);
}

#[test]
fn the_autopilot_takes_over_a_game_that_was_saved_at_a_keyboard() {
    use asteroids::*;
    let mut played = Run::new(build(1), Asteroids::update);
    played.world.insert_resource(Input::default());
    played.frames(1);
    let mut bytes = Vec::new();
    played.solver.save(&played.world, &mut bytes).unwrap();

    let mut resumed = Run::new(build(1), Asteroids::update);
    resumed.solver.load(&mut resumed.world, &*bytes).unwrap();
    resumed.frames(60);
    assert_eq!(resumed.world.resource(), Some(&Screen::Playing));
}

#[test]
fn a_bad_save_is_named_with_its_fault_and_nothing_is_written() {
    let folder = tempdir().unwrap();
    let path = |name| folder.path().join(name);
    for (program, save) in [(ASTEROIDS, "good"), (SCENE, "foreign")] {
        let arguments = format!("--frames 1 --width 16 --out picture.png --save {save}");
        let text = printed(run(program, &folder, &arguments));
        let report = format!("Saved frame 1 to {save}\n");
        assert!(text.ends_with(&report), "{text}");
    }
    let mut bytes = fs::read(path("good")).unwrap();
    let middle = bytes.len() / 2;
    fs::write(path("short"), &bytes[..middle]).unwrap();
    bytes[middle] ^= 1;
    fs::write(path("flipped"), bytes).unwrap();

    for (file, fault) in [
        ("missing", "open `missing`"),
        ("picture.png", "not a save"),
        ("short", "cut short"),
        ("flipped", "damaged"),
        ("foreign", "BoxShape"),
    ] {
        let arguments = format!("--load {file} --out new.png --save new");
        let output = run(ASTEROIDS, &folder, &arguments);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{complaint}");
        assert!(
            complaint.contains(&format!("`{file}`")) && complaint.contains(fault),
            "{complaint}"
        );
        assert!(!path("new.png").exists() && !path("new").exists());
    }
}
