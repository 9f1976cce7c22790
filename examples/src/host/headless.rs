//! Running without a window, as fast as possible, into a file.

use super::Example;
use super::animation::Animation;
use super::options::{Options, Output};
use crate::canvas::Canvas;
use anyhow::Context;
use ecs::World;
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

pub(super) fn run<S>(
    example: &Example<S>,
    options: &Options,
    output: &Output,
    solver: &mut S,
    world: &mut World,
) -> anyhow::Result<()> {
    let frames = options.frames.unwrap_or(example.frames);
    let delta = Duration::from_secs_f64(1.0 / f64::from(example.rate));
    let every = options
        .every
        .unwrap_or(example.rate.div_ceil(Animation::MAX_RATE));
    let mut canvas = Canvas::new(options.width);
    let mut animation = match output {
        Output::Png(_) => None,
        Output::Gif(_) => Some(Animation::new(canvas.size(), delta * every)?),
    };

    let style = ProgressStyle::with_template("{wide_bar} frame {pos} of {len}, {eta} left")?;
    let progress = ProgressBar::new(frames.into()).with_style(style);
    let (mut updating, mut drawing) = (Stopwatch::default(), Stopwatch::default());
    for frames_left in (0..frames).rev() {
        world.advance_time(delta);
        updating.time(|| (example.update)(solver, world))?;
        if frames_left == 0 || animation.is_some() && frames_left % every == 0 {
            drawing.time(|| (example.draw)(solver, world, &mut canvas))?;
            if let Some(animation) = &mut animation {
                animation.push(canvas.pixels())?;
            }
        }
        progress.inc(1);
    }
    progress.finish_and_clear();

    let bytes = match animation {
        Some(animation) => animation.finish()?,
        None => canvas.to_png()?,
    };
    let path = output.path();
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    println!(
        "Ran {frames} {}: {:.2} ms per frame to update, {:.2} ms to draw.",
        if frames == 1 { "frame" } else { "frames" },
        updating.mean_millis(),
        drawing.mean_millis(),
    );
    println!("Wrote {}", path.display());
    Ok(())
}

#[derive(Default)]
struct Stopwatch {
    total: Duration,
    laps: u32,
}

impl Stopwatch {
    fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.total += start.elapsed();
        self.laps += 1;
        result
    }

    fn mean_millis(&self) -> f64 {
        self.total.as_secs_f64() * 1e3 / f64::from(self.laps)
    }
}
