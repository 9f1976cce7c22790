//! The programs as a user runs them: arguments in, files and messages out.

use std::process::{Command, Output};
use tempfile::{TempDir, tempdir};
use tiny_skia::Pixmap;

pub const ASTEROIDS: &str = env!("CARGO_BIN_EXE_asteroids");
const DRAWING: [&str; 4] = [
    ASTEROIDS,
    env!("CARGO_BIN_EXE_particles"),
    env!("CARGO_BIN_EXE_scene"),
    env!("CARGO_BIN_EXE_soft_bodies"),
];

/// A program that is to run in `folder`, with no display.
pub fn command(program: &str, folder: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command
        .args(arguments.split_whitespace())
        .current_dir(folder)
        .env_remove("DISPLAY");
    command
}

pub fn run(program: &str, folder: &TempDir, arguments: &str) -> Output {
    command(program, folder, arguments).output().unwrap()
}

#[track_caller]
pub fn printed(output: Output) -> String {
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_drawing_example_writes_a_png_and_says_so() {
    for program in DRAWING {
        let folder = tempdir().unwrap();
        let text = printed(run(
            program,
            &folder,
            "--frames 2 --width 160 --out last.PNG",
        ));
        assert!(
            text.starts_with("Ran 2 frames: ") && text.contains(" ms per frame"),
            "{text}"
        );
        assert!(text.ends_with("Wrote last.PNG\n"), "{text}");

        let picture = Pixmap::load_png(folder.path().join("last.PNG")).unwrap();
        assert_eq!((picture.width(), picture.height()), (160, 90));
        let below_caption = &picture.pixels()[160 * 15..];
        let bright = below_caption
            .iter()
            .filter(|pixel| pixel.red().max(pixel.green()) > 128);
        assert!(bright.count() > 20, "{program} drew nothing");
    }
}

#[test]
fn a_gif_plays_in_real_time_and_ends_on_the_last_frame() {
    let folder = tempdir().unwrap();
    printed(run(
        ASTEROIDS,
        &folder,
        "--frames 60 --width 96 --every 4 --out all.gif",
    ));
    printed(run(
        ASTEROIDS,
        &folder,
        "--frames 60 --width 96 --out last.png",
    ));

    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let file = std::fs::File::open(folder.path().join("all.gif")).unwrap();
    let frames: Vec<_> = options
        .read_info(file)
        .unwrap()
        .into_iter()
        .map(Result::unwrap)
        .collect();
    assert_eq!(frames.len(), 15);
    assert_eq!(frames.iter().map(|frame| frame.delay).sum::<u16>(), 100);

    let last = Pixmap::load_png(folder.path().join("last.png")).unwrap();
    let errors = last.data().iter().enumerate().map(|(byte, &expected)| {
        let latest = frames
            .iter()
            .rfind(|frame| frame.buffer[byte | 3] != 0)
            .unwrap();
        usize::from(latest.buffer[byte].abs_diff(expected))
    });
    assert!(errors.sum::<usize>() < 3 * last.data().len());
}

#[test]
fn a_gif_plays_in_real_time_by_default() {
    let folder = tempdir().unwrap();
    printed(run(ASTEROIDS, &folder, "--frames 6 --width 16 --out a.gif"));
    let file = std::fs::File::open(folder.path().join("a.gif")).unwrap();
    let frames = gif::DecodeOptions::new().read_info(file).unwrap();
    let delays = frames.into_iter().map(|frame| frame.unwrap().delay);
    assert_eq!(delays.sum::<u16>(), 10);
}

#[test]
fn the_seed_decides_the_picture() {
    let picture = |seed| {
        let folder = tempdir().unwrap();
        printed(run(
            ASTEROIDS,
            &folder,
            &format!("--frames 1 --width 64 --seed {seed} --out a.png"),
        ));
        std::fs::read(folder.path().join("a.png")).unwrap()
    };
    assert!(picture(5) == picture(5));
    assert!(picture(5) != picture(6));
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_the_picture_is_named_after_the_program() {
    let folder = tempdir().unwrap();
    let text = printed(run(ASTEROIDS, &folder, "--frames 1 --width 16"));
    assert!(text.ends_with("Wrote asteroids.png\n"), "{text}");
    assert!(folder.path().join("asteroids.png").is_file());
}

#[test]
fn bad_arguments_are_named_and_write_nothing() {
    for (arguments, message) in [
        ("--out a.jpg", "must end in .png or .gif"),
        ("--out a", "must end in .png or .gif"),
        ("--out missing/a.png", "there is no folder missing"),
        ("--out a.png --frames 0", "--frames"),
        ("--out a.gif --every 0", "--every"),
        ("--out a.png --width 5000", "--width"),
        ("--out a.png --fast", "--fast"),
        ("--out a.png --count 5", "asteroids takes no --count"),
        ("--out a.png --save missing/a", "there is no folder missing"),
        ("--out a.png --save .", "it is a folder"),
        ("--out a.png --load a --seed 2", "--seed"),
    ] {
        let folder = tempdir().unwrap();
        let output = run(ASTEROIDS, &folder, arguments);
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && complaint.contains(message),
            "{arguments}: {complaint}"
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn the_crane_carries_its_crate_and_then_leaves_it_behind() {
    let text = printed(run(
        env!("CARGO_BIN_EXE_hierarchy"),
        &tempdir().unwrap(),
        "",
    ));
    assert_eq!(
        text.matches("the crate is at").count(),
        text.matches("the crate is at [14, 3, 0]").count()
    );
    assert!(
        text.contains("the crate is at") && text.contains("the hook is at [10, 5, -4]"),
        "{text}"
    );
    assert!(text.ends_with("the crate is left.\n"), "{text}");
}

#[test]
fn cleanup_gives_back_both_channels() {
    let text = printed(run(env!("CARGO_BIN_EXE_cleanup"), &tempdir().unwrap(), ""));
    assert_eq!(text.matches("gives back channel").count(), 2, "{text}");
    assert!(
        text.contains("2 entities linger") && text.ends_with("Now 0 are left.\n"),
        "{text}"
    );
}
