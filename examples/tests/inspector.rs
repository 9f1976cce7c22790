//! The inspector, used as a person would: its panels on a world of their own, and then the program.

use ecs::prelude::*;
use ecs_examples::inspector::{Inspector, Playback, demo::Demo, offscreen::Offscreen};
use ecs_examples::pbd::{Points, Substeps};
use eframe::egui::{self, Color32, Role, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::process::Command;

const SIZE: egui::Vec2 = vec2(1600.0, 900.0);

#[entity_kind]
#[derive(Debug)]
struct Ship;
#[component]
#[derive(Debug)]
struct Distance(u32);
#[component(sparse)]
struct Burning;
#[component]
#[derive(Debug)]
struct Cargo(#[expect(dead_code, reason = "only shown")] Vec<u32>);
#[configuration]
struct Speed(u32);

#[system]
fn sail(distance: &mut Distance, speed: Res<Speed>) {
    distance.0 += speed.0;
}

#[system]
fn survey(distance: &Distance, mut farthest: Local<u32>) {
    *farthest = distance.0.max(*farthest);
}

#[solver_action]
fn wake() {}

#[solver_action]
fn report() {}

solver! {
    Fleet {
        needs(Speed)
        on_scheduling { wake }
        jobs { sail, survey }
        on_jobs_complete { report }
    }
}

struct Program {
    world: World,
    solver: Fleet,
    inspector: Inspector<Fleet>,
    ship: Entity,
}

/// The panels around a world with one ship, and whatever `fill` adds.
fn open<T>(fill: impl FnOnce(&mut World, Entity) -> T) -> (Harness<'static, Program>, T) {
    let mut world = World::new();
    let ship = world.spawn((Ship, Distance(0)));
    let filled = fill(&mut world, ship);
    let mut solver = Fleet::new(&mut world, Speed(1)).unwrap();
    let inspector = Inspector::new(&mut solver).with_editor(|ui, speed: &mut Speed| {
        if ui.button("Faster").clicked() {
            speed.0 += 9;
        }
    });
    let frame = |ui: &mut egui::Ui, it: &mut Program| {
        if it.inspector.next_frame() != Playback::Paused {
            it.solver.update(&mut it.world).unwrap();
        }
        it.inspector.show(ui, &mut it.world, &mut it.solver, |_| {});
    };
    let program = Program {
        world,
        solver,
        inspector,
        ship,
    };
    (
        Harness::builder()
            .with_size(SIZE)
            .build_ui_state(frame, program),
        filled,
    )
}

fn click<T>(harness: &mut Harness<'_, T>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
}

fn search(harness: &mut Harness<'_, Program>, text: &str) {
    harness.get_by_label("Search").focus();
    harness.run_steps(1);
    harness.get_by_label("Search").type_text(text);
    harness.run_steps(2);
}

fn shows<T>(harness: &Harness<'_, T>, text: &str) -> bool {
    harness.query_all_by_label_contains(text).next().is_some()
}

fn distance(harness: &Harness<'_, Program>) -> u32 {
    harness
        .state()
        .world
        .get::<Distance>(harness.state().ship)
        .unwrap()
        .0
}

/// How far the ship goes in three frames.
fn progress(harness: &mut Harness<'_, Program>) -> u32 {
    let before = distance(harness);
    harness.run_steps(3);
    distance(harness) - before
}

#[test]
fn pause_stops_the_world_and_a_step_is_one_update() {
    let (mut harness, ()) = open(|_, _| ());
    assert_eq!(progress(&mut harness), 3);
    click(&mut harness, "Pause");
    assert_eq!(progress(&mut harness), 0);
    let before = distance(&harness);
    click(&mut harness, "Step");
    assert_eq!(
        (progress(&mut harness), distance(&harness)),
        (0, before + 1)
    );
    click(&mut harness, "Resume");
    assert_eq!(progress(&mut harness), 3);
}

#[test]
fn a_switch_disables_and_enables_its_system() {
    let (mut harness, ()) = open(|_, _| ());
    click(&mut harness, "sail");
    assert_eq!(progress(&mut harness), 0);
    assert!(harness.state().solver.is_enabled::<survey>());
    click(&mut harness, "sail");
    assert_eq!(progress(&mut harness), 3);
}

#[test]
fn steps_are_listed_in_order_and_say_why_they_wait() {
    let (mut harness, ()) = open(|_, _| ());
    let tops =
        ["sail", "survey", "wake", "report"].map(|name| harness.get_by_label(name).rect().top());
    assert!(tops.is_sorted_by(|a, b| a < b), "{tops:?}");
    harness.get_by_label("survey").hover();
    harness.run_steps(3);
    assert!(shows(&harness, "waits for sail: Distance"));
}

#[test]
fn a_job_says_that_it_splits_or_which_parameter_stops_it() {
    let (harness, ()) = open(|_, _| ());
    for (job, note) in [("sail", "splits"), ("survey", "one thread: `farthest`")] {
        let [job, note] = [job, note].map(|label| harness.get_by_label(label).rect());
        assert!(job.y_range().contains(note.center().y), "{job} {note}");
    }
}

#[test]
fn an_editor_changes_its_configuration() {
    let (mut harness, ()) = open(|_, _| ());
    click(&mut harness, "Faster");
    assert_eq!(progress(&mut harness), 30);
}

#[test]
fn the_tree_opens_to_a_child_whose_values_are_shown_until_it_dies() {
    let (mut harness, (ship, child)) = open(|world, ship| {
        let child = world.spawn((Cargo(vec![4, 2]), Burning));
        world.set_parent(child, Some(ship)).unwrap();
        (ship, child)
    });
    assert!(!shows(&harness, &format!("Entity {child}")));
    click(&mut harness, &format!("children of {ship}"));
    click(&mut harness, &format!("Entity {child}"));
    assert!(shows(&harness, "([4, 2])") && shows(&harness, "(no Debug)"));

    harness.state_mut().world.despawn(child).unwrap();
    harness.run_steps(1);
    assert!(
        shows(&harness, &format!("{child} is gone"))
            && !shows(&harness, &format!("Entity {child}"))
    );
}

#[test]
fn links_are_counted_and_lead_to_their_other_end() {
    #[relation]
    #[derive(Debug)]
    struct Tows(#[expect(dead_code, reason = "only shown")] u32);

    let (mut harness, (ship, barge)) = open(|world, ship| {
        let barge = world.spawn(());
        world.link(ship, barge, Tows(70)).unwrap();
        (ship, barge)
    });
    assert!(shows(&harness, "Relations") && shows(&harness, "Tows") && !shows(&harness, "(70)"));
    click(&mut harness, &format!("Ship {ship}"));
    assert!(shows(&harness, "(70)"));
    click(&mut harness, &format!("to Entity {barge}"));
    assert!(shows(&harness, &format!("from Ship {ship}")));
}

#[test]
fn a_name_labels_its_entity_and_a_search_finds_it() {
    let (mut harness, named) = open(|world, _| world.spawn((Ship, ecs::Name::new("Argo"))));
    assert!(shows(&harness, &format!("Argo {named}")));
    search(&mut harness, "ship arg");
    assert!(shows(&harness, "1 found") && shows(&harness, &format!("Argo {named}")));
}

#[test]
fn states_have_a_list_of_their_own() {
    #[state]
    #[derive(Clone, Debug, Default, PartialEq)]
    enum Tide {
        #[default]
        Ebb,
        Flood,
    }
    let (harness, ()) = open(|world, _| world.set_state(Tide::Ebb));
    assert!(shows(&harness, "States") && shows(&harness, "Ebb"));
    assert!(!shows(&open(|_, _| Tide::Flood).0, "States"));
}

#[test]
fn a_search_finds_the_entities_that_match_every_word() {
    let (mut harness, wreck) = open(|world, ship| {
        world.spawn(Burning);
        let wreck = world.spawn((Ship, Burning));
        world.set_parent(wreck, Some(ship)).unwrap();
        world.disable(wreck).unwrap();
        wreck
    });
    search(&mut harness, "SHIP");
    assert!(shows(&harness, "2 found"));
    search(&mut harness, " burn");
    assert!(shows(&harness, "1 found") && shows(&harness, &format!("Ship {wreck}")));
    search(&mut harness, " dist");
    assert!(shows(&harness, "0 found"));
}

#[test]
fn of_a_large_world_only_what_is_in_view_is_laid_out() {
    let (mut harness, last) = open(|world, _| {
        world.spawn_batch((0..100_000).map(Distance));
        world.spawn(Cargo((0..1_000_000).collect()))
    });
    assert!(harness.query_all_by_role(Role::Button).count() < 100);
    search(&mut harness, &last.to_string());
    click(&mut harness, &format!("Entity {last}"));
    click(&mut harness, "all of Cargo");
    let text = harness
        .get_by_label_contains("Cargo([0, 1, 2,")
        .value()
        .unwrap();
    assert!(text.ends_with('…') && text.len() < 5000);
}

#[test]
fn a_step_moves_the_soft_bodies_and_their_settings_can_be_edited() {
    let demo = Demo::new(1, 0).unwrap();
    let mut harness = Harness::builder()
        .with_size(SIZE)
        .build_ui_state(|ui, demo: &mut Demo| demo.frame(ui).unwrap(), demo);
    let places = |demo: &Demo| -> Vec<_> {
        demo.world
            .query::<&Points>()
            .iter()
            .map(|it| it.position.clone())
            .collect()
    };
    click(&mut harness, "Pause");
    let paused = places(harness.state());
    harness
        .get_by_role_and_label(Role::Slider, "Substeps")
        .increment_accesskit();
    harness.run_steps(2);
    assert_eq!(
        harness.state().world.resource::<Substeps>().unwrap().0,
        Substeps::default().0 + 1
    );
    assert_eq!(places(harness.state()), paused);
    click(&mut harness, "Step");
    assert_ne!(places(harness.state()), paused);
    assert!(shows(&harness, "CapsuleCapsuleCollisionTuple"));
}

#[test]
fn a_translucent_square_is_painted_once_on_every_pixel_inside_its_clip() {
    let mut screen = Offscreen::new(vec2(8.0, 8.0), 2.0);
    screen.run(|ui| {
        let clip = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(6.0, 8.0));
        let mut square = egui::Mesh::default();
        square.add_colored_rect(
            clip.with_max_x(8.0),
            Color32::from_rgba_premultiplied(100, 0, 0, 100),
        );
        ui.painter().with_clip_rect(clip).add(square);
    });
    for row in screen.paint().pixels().chunks(16) {
        let reds: Vec<_> = row.iter().map(|pixel| pixel.red()).collect();
        assert_eq!(reds, [&[100; 12][..], &[0; 4]].concat());
    }
}

fn run_without_a_display(arguments: &[&str]) -> (tempfile::TempDir, std::process::Output) {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_inspector"));
    command
        .current_dir(&folder)
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY");
    let output = command.args(arguments).output().unwrap();
    (folder, output)
}

#[test]
fn the_program_takes_a_screenshot_without_a_display() {
    let (folder, output) = run_without_a_display(&["--out", "shot.png", "--frames", "3"]);
    assert!(output.status.success(), "{output:?}");
    let picture = tiny_skia::Pixmap::load_png(folder.path().join("shot.png")).unwrap();
    let has = |rgb| {
        picture
            .pixels()
            .iter()
            .any(|it| [it.red(), it.green(), it.blue()] == rgb)
    };
    let (panel, rope) = ([0x12, 0x16, 0x26], [0xf1, 0xe3, 0xc3]);
    assert!(has(panel) && has(rope));
}

#[test]
fn the_program_refuses_a_file_that_it_cannot_write() {
    for (out, complaint) in [
        ("shot.jpg", "must end in .png"),
        ("absent/shot.png", "cannot write absent/shot.png"),
    ] {
        let (_, output) = run_without_a_display(&["--out", out, "--frames", "1"]);
        assert!(!output.status.success());
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(complaint),
            "{output:?}"
        );
    }
}
