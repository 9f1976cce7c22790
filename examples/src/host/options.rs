//! The command line that every drawing example shares.

use clap::builder::{PathBufValueParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, value_parser};
use std::path::{Path, PathBuf};

#[derive(Parser)]
pub(super) struct Options {
    /// Open no window, and write the last frame to a .png file or all frames to a .gif file
    #[arg(long, value_name = "FILE", value_parser = PathBufValueParser::new().try_map(Output::new))]
    pub out: Option<Output>,

    /// Stop after this many frames [default: a few seconds' worth, or in a window, never]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub frames: Option<u32>,

    /// Keep only every Nth frame in a .gif file, which makes it smaller [default: as many as play in real time]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub every: Option<u32>,

    /// The width of the picture
    #[arg(long, value_name = "PIXELS", default_value_t = 960, value_parser = value_parser!(u16).range(16..=3840))]
    pub width: u16,

    /// The seed of all random numbers: without a window, the same seed gives the same picture
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,

    /// How many entities to simulate
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=10_000_000))]
    pub count: Option<u32>,

    /// Go on from a save of this program, and not from the start
    #[arg(long, value_name = "FILE", conflicts_with_all = ["seed", "count"])]
    pub load: Option<PathBuf>,

    /// Save after the last frame
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,

    /// Print the checksum of the world after the last frame
    #[arg(long)]
    pub checksum: bool,
}

impl Options {
    /// Exits with a message if the arguments are wrong or ask for help.
    pub fn from_command_line(name: &'static str, about: &'static str, has_count: bool) -> Self {
        let command = Self::command().name(name).about(about);
        let command = command.after_help(format!(
            "In a window, F5 saves to {name}.sav, F9 loads that, and escape quits."
        ));
        let mut command = command.mut_arg("count", |count| count.hide(!has_count));
        let matches = command.get_matches_mut();
        let options = Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        if options.count.is_some() && !has_count {
            let message = format!("{name} takes no --count");
            command.error(ErrorKind::UnknownArgument, message).exit();
        }
        options
    }
}

/// A file to write.
#[derive(Clone)]
pub(super) enum Output {
    Png(PathBuf),
    Gif(PathBuf),
}

impl Output {
    fn new(path: PathBuf) -> Result<Self, &'static str> {
        match path.extension() {
            Some(end) if end.eq_ignore_ascii_case("png") => Ok(Self::Png(path)),
            Some(end) if end.eq_ignore_ascii_case("gif") => Ok(Self::Gif(path)),
            _ => Err("the name must end in .png or .gif"),
        }
    }

    pub fn path(&self) -> &Path {
        let (Self::Png(path) | Self::Gif(path)) = self;
        path
    }
}
