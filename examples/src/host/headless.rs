//! Running without a window, as fast as possible, into a file.

use super::Example;
use super::animation::Animation;
use super::options::{Options, Output};
use crate::canvas::Canvas;
use anyhow::{Context, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use std::time::{Duration, Instant};

pub(super) fn run<S>(
    example: &Example<S>,
    options: &Options,
    output: &Output,
) -> anyhow::Result<()> {
    let path = output.path();
    let cannot_write = || format!("cannot write {}", path.display());
    // The file is written last, so that a run that fails or is stopped leaves an older one alone.
    if let Some(folder) = path
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty())
    {
        ensure!(
            folder.is_dir(),
            "{}: there is no folder {}",
            cannot_write(),
            folder.display()
        );
    }

    let frames = options.frames.unwrap_or(example.frames);
    let delta = Duration::from_secs_f64(1.0 / f64::from(example.rate));
    let every = options
        .every
        .unwrap_or(example.rate.div_ceil(Animation::MAX_RATE));
    let (mut world, mut solver) = (example.build)(options.seed)?;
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
        updating.time(|| (example.update)(&mut solver, &mut world))?;
        if frames_left == 0 || animation.is_some() && frames_left % every == 0 {
            drawing.time(|| (example.draw)(&mut solver, &mut world, &mut canvas))?;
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
    std::fs::write(path, bytes).with_context(cannot_write)?;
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
