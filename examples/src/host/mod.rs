//! Runs an example in a window, or without one into a picture file.

mod animation;
mod headless;
mod options;
mod window;

use crate::canvas::Canvas;
use anyhow::ensure;
use ecs::RunError;
use ecs::prelude::*;
use options::{Options, Output};
use std::path::Path;

/// A new world with its solver.
pub type Built<S> = Result<(World, S), ecs::Error>;

/// What the host needs to know about a program whose solver is `S`.
pub struct Example<S> {
    /// The program's name.
    pub name: &'static str,
    /// What it shows and how it is controlled, for `--help`.
    pub about: &'static str,
    /// Frames a second.
    pub rate: u32,
    /// How many frames it runs without a window, unless `--frames` says otherwise.
    pub frames: u32,
    /// Makes the world and its solver from a seed.
    pub build: fn(u64) -> Built<S>,
    /// Makes them from a seed and a number of entities. With it, the program takes `--count`.
    pub build_with_population: Option<fn(u64, u32) -> Built<S>>,
    /// Simulates one frame.
    pub update: fn(&mut S, &mut World) -> Result<(), RunError>,
    /// Draws the world as it is. Frames that nobody will see are not drawn.
    pub draw: fn(&mut S, &mut World, &mut Canvas) -> Result<(), RunError>,
}

impl<S: Solver> Example<S> {
    /// Reads the command line and runs the example until it ends.
    ///
    /// # Errors
    /// Fails if a system does, if a save cannot be loaded, or if a file cannot be written.
    pub fn run(&self) -> anyhow::Result<()> {
        let has_count = self.build_with_population.is_some();
        let options = Options::from_command_line(self.name, self.about, has_count);
        let picture = options.out.as_ref().map(Output::path);
        for path in picture.into_iter().chain(options.save.as_deref()) {
            check_place(path)?;
        }

        let (mut world, mut solver) = match self.build_with_population.zip(options.count) {
            Some((build, count)) => build(options.seed, count)?,
            None => (self.build)(options.seed)?,
        };
        if let Some(path) = &options.load {
            solver.load_file(&mut world, path)?;
        }

        self.play(&options, &mut solver, &mut world)?;

        if let Some(path) = &options.save {
            solver.save_file(&world, path)?;
            let frame = world.resource::<Time>().map_or(0, Time::frame);
            println!("Saved frame {frame} to {}", path.display());
        }
        if options.checksum {
            println!("Checksum {:016x}", solver.checksum(&world)?);
        }
        Ok(())
    }

    fn play(&self, options: &Options, solver: &mut S, world: &mut World) -> anyhow::Result<()> {
        let output = match options.out.clone() {
            Some(output) => output,
            None => match window::open(self.name, Canvas::new(options.width).size()) {
                Ok(window) => return window::run(self, options, window, solver, world),
                Err(error) => {
                    eprintln!("No window could be opened, so this runs without one ({error}).");
                    Output::Png(format!("{}.png", self.name).into())
                }
            },
        };
        headless::run(self, options, &output, solver, world)
    }
}

/// Files are written last, so that a run that fails or is stopped leaves older ones alone. This
/// finds a wrong path before the run.
fn check_place(path: &Path) -> anyhow::Result<()> {
    let name = path.display();
    ensure!(!path.is_dir(), "cannot write {name}: it is a folder");
    if let Some(folder) = path.parent().filter(|it| !it.as_os_str().is_empty()) {
        ensure!(
            folder.is_dir(),
            "cannot write {name}: there is no folder {}",
            folder.display()
        );
    }
    Ok(())
}
