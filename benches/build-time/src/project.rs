//! A generated package, and cargo's work on it.

use crate::program::{self, Library};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

/// The size of the program that `clean` builds.
pub const SMALL: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    /// A debug build of a small program and all its dependencies
    Clean,
    /// `cargo check` of the generated program alone
    Check,
    /// A debug build of it
    Debug,
    /// A release build of it, and the size of the stripped binary
    Release,
}

impl Stage {
    fn arguments(self) -> &'static [&'static str] {
        match self {
            Self::Check => &["check"],
            Self::Clean | Self::Debug => &["build"],
            // The symbols go, so that long type names do not count as size.
            Self::Release => &[
                "build",
                "--release",
                "--config",
                "profile.release.strip=true",
            ],
        }
    }

    fn profile(self) -> (&'static str, &'static str) {
        match self {
            Self::Release => ("release", "release"),
            _ => ("dev", "debug"),
        }
    }
}

/// What one compilation took and made.
pub struct Outcome {
    pub seconds: f64,
    /// Absent after `check`.
    pub binary: Option<Binary>,
}

pub struct Binary {
    pub bytes: u64,
    /// What it prints.
    pub output: String,
}

pub struct Project {
    library: Library,
    folder: PathBuf,
}

fn output(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(
        output.status.success(),
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

impl Project {
    /// Writes the package, with the versions in the benchmarks' lock file, and fetches what it needs.
    pub fn new(library: Library) -> Result<Self> {
        let benches = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let folder = benches.join("target/build-time").join(library.name());
        fs::create_dir_all(folder.join("src"))?;
        fs::write(folder.join("Cargo.toml"), library.manifest())?;
        fs::copy(benches.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        let project = Self { library, folder };
        project.write(SMALL)?;
        project.cargo(&["fetch"])?;
        Ok(project)
    }

    fn write(&self, systems: usize) -> Result<()> {
        Ok(fs::write(
            self.folder.join("src/main.rs"),
            program::source(self.library, systems),
        )?)
    }

    fn cargo(&self, arguments: &[&str]) -> Result<String> {
        let mut cargo = Command::new("cargo");
        output(
            cargo
                .args(arguments)
                .current_dir(&self.folder)
                .env("CARGO_TARGET_DIR", "target"),
        )
    }

    /// Compiles the dependencies that `stage` takes as given.
    pub fn prepare(&self, stage: Stage) -> Result<()> {
        if stage != Stage::Clean {
            self.write(SMALL)?;
            self.cargo(stage.arguments())?;
        }
        Ok(())
    }

    /// Times `stage` on a program of `systems` systems, of which no earlier build is left.
    pub fn measure(&self, stage: Stage, systems: usize) -> Result<Outcome> {
        let (profile, subfolder) = stage.profile();
        self.write(systems)?;
        match stage {
            Stage::Clean => self.cargo(&["clean", "--profile", profile])?,
            _ => self.cargo(&["clean", "--profile", profile, "--package", "program"])?,
        };
        let start = Instant::now();
        self.cargo(stage.arguments())?;
        let seconds = start.elapsed().as_secs_f64();

        let name = format!("target/{subfolder}/program{}", std::env::consts::EXE_SUFFIX);
        let path = self.folder.join(name);
        let binary = match stage {
            Stage::Check => None,
            _ => Some(Binary {
                bytes: fs::metadata(&path)?.len(),
                output: output(&mut Command::new(&path))?,
            }),
        };
        Ok(Outcome { seconds, binary })
    }
}
