//! The program `inspector`, used as a person would.

use ecs_examples::inspector::{demo::Demo, offscreen::Offscreen};
use ecs_examples::pbd::{Points, Substeps};
use eframe::egui::{self, Color32, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use std::process::Command;

const SIZE: egui::Vec2 = vec2(1600.0, 900.0);

fn click<T>(harness: &mut Harness<'_, T>, label: &str) {
    harness.get_by_label(label).click();
    harness.run_steps(3);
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
    harness.get_by_label("Substeps 1").increment_accesskit();
    harness.run_steps(2);
    assert_eq!(
        harness.state().world.resource::<Substeps>().unwrap().0,
        Substeps::default().0 + 1
    );
    assert_eq!(places(harness.state()), paused);
    click(&mut harness, "Step");
    assert_ne!(places(harness.state()), paused);
    assert!(
        harness
            .query_by_label("CapsuleCapsuleCollisionTuple")
            .is_some()
    );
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
