//! Runs an example in a window, or without one into a picture file.

mod animation;
mod headless;
mod options;
mod window;

use crate::canvas::Canvas;
use ecs::{RunError, World};
use options::{Options, Output};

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
    pub build: fn(u64) -> Result<(World, S), ecs::Error>,
    /// Simulates one frame.
    pub update: fn(&mut S, &mut World) -> Result<(), RunError>,
    /// Draws the world as it is. Frames that nobody will see are not drawn.
    pub draw: fn(&mut S, &mut World, &mut Canvas) -> Result<(), RunError>,
}

impl<S> Example<S> {
    /// Reads the command line and runs the example until it ends.
    ///
    /// # Errors
    /// Fails if a system does, or if the picture cannot be written.
    pub fn run(&self) -> anyhow::Result<()> {
        let options = Options::from_command_line(self.name, self.about);
        let output = match options.out.clone() {
            Some(output) => output,
            None => match window::open(self.name, Canvas::new(options.width).size()) {
                Ok(window) => return window::run(self, &options, window),
                Err(error) => {
                    eprintln!("No window could be opened, so this runs without one ({error}).");
                    Output::Png(format!("{}.png", self.name).into())
                }
            },
        };
        headless::run(self, &options, &output)
    }
}
