//! The soft bodies, with panels that show their schedule and their world.

use anyhow::{Context, anyhow};
use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::{Parser, value_parser};
use ecs_examples::inspector::{demo::Demo, offscreen::Offscreen};
use eframe::egui::{Ui, Vec2, ViewportBuilder, ViewportCommand, vec2};
use std::path::{Path, PathBuf};
use std::time::Instant;

const SIZE: Vec2 = vec2(1600.0, 790.0);
const SCREENSHOT_SCALE: f32 = 1.5;
const SCREENSHOT_FRAMES: u32 = 150;

/// Shows the job graph, timings, entities and configurations of the running soft bodies.
#[derive(Parser)]
#[command(name = "inspector")]
struct Options {
    /// Open no window, and write a screenshot to a .png file
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(png))]
    out: Option<PathBuf>,

    /// Stop after this many frames [default: 150, or in a window, never]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    frames: Option<u32>,

    /// Add this many idle entities, to try the panels on a large world
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u32).range(..=10_000_000))]
    extra: u32,

    /// The seed of the scene
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

fn png(path: PathBuf) -> Result<PathBuf, &'static str> {
    let is_png = path
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("the name must end in .png")
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let mut app = App {
        demo: Demo::new(options.seed, options.extra)?,
        frames: options.frames,
        millis: Vec::new(),
        outcome: Ok(()),
    };
    match options.out {
        Some(path) => screenshot(&mut app, &path)?,
        None => window(&mut app)?,
    }
    app.report();
    Ok(app.outcome?)
}

fn window(app: &mut App) -> anyhow::Result<()> {
    let options = eframe::NativeOptions {
        viewport: ViewportBuilder::default().with_inner_size(SIZE),
        ..Default::default()
    };
    eframe::run_native("inspector", options, Box::new(|_| Ok(Box::new(app)))).map_err(|error| {
        anyhow!("cannot open a window, but `--out inspector.png` needs none: {error}")
    })
}

fn screenshot(app: &mut App, path: &Path) -> anyhow::Result<()> {
    let mut screen = Offscreen::new(SIZE, SCREENSHOT_SCALE);
    for _ in 0..app.frames.unwrap_or(SCREENSHOT_FRAMES) {
        screen.run(|ui| app.frame(ui));
        std::mem::replace(&mut app.outcome, Ok(()))?;
    }
    std::fs::write(path, screen.paint().encode_png()?)
        .with_context(|| format!("cannot write {}", path.display()))?;
    println!("Wrote {}", path.display());
    Ok(())
}

struct App {
    demo: Demo,
    /// After so many the window closes.
    frames: Option<u32>,
    /// The time of each frame, if their number is limited.
    millis: Vec<f64>,
    outcome: Result<(), ecs::Error>,
}

impl App {
    fn frame(&mut self, ui: &mut Ui) {
        let start = Instant::now();
        if self.outcome.is_ok() {
            self.outcome = self.demo.frame(ui);
        }
        if self.frames.is_some() {
            self.millis.push(start.elapsed().as_secs_f64() * 1e3);
        }
        if self.outcome.is_err()
            || self
                .frames
                .is_some_and(|frames| self.millis.len() >= frames as usize)
        {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn report(&mut self) {
        self.millis.sort_by(f64::total_cmp);
        if !self.millis.is_empty() {
            let [median, slow] =
                [50, 99].map(|percent| self.millis[self.millis.len() * percent / 100]);
            println!(
                "To simulate, draw and lay out a frame took {median:.2} ms (median), and {slow:.2} ms (99th percentile)."
            );
        }
    }
}

impl eframe::App for &mut App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
