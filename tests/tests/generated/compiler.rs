//! The real compiler, with the real `ecs`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub struct Compiler {
    /// Where cargo put `ecs`.
    built: PathBuf,
    scratch: PathBuf,
}

fn stdout_of(command: &mut Command) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().expect("the program can be started");
    let stderr = String::from_utf8_lossy(&stderr);
    assert!(status.success(), "{command:?} failed:\n{stderr}");
    String::from_utf8(stdout).unwrap()
}

impl Compiler {
    pub fn new(seed: u64) -> Self {
        let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (target, scratch) = (
            temporary.parent().unwrap(),
            temporary.join(format!("generated-{seed}")),
        );
        fs::create_dir_all(&scratch).unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--locked", "-p", "ecs", "-p", "rayon-core"]);
        stdout_of(cargo.arg("--target-dir").arg(target));
        Self {
            built: target.join("debug"),
            scratch,
        }
    }

    fn rustc(&self, name: &str, lines: &[&str]) -> Command {
        let (file, built) = (format!("{name}.rs"), self.built.display());
        fs::write(self.scratch.join(&file), lines.join("\n")).unwrap();
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(&self.scratch);
        rustc.args([&file, "--edition=2024", "--error-format=short"]);
        rustc.arg(format!("-Ldependency={built}/deps"));
        rustc.arg(format!("--extern=ecs={built}/libecs.rlib"));
        // The programs use only rayon's pools, and `ecs` has built the crate that holds those.
        rustc.arg(format!("--extern=rayon={built}/librayon_core.rlib"));
        rustc
    }

    /// The errors that `cargo check` would give, by the index of their line.
    pub fn check(&self, lines: &[&str]) -> BTreeMap<usize, Vec<String>> {
        let mut rustc = self.rustc("all", lines);
        let output = rustc.arg("--emit=metadata").output().unwrap();
        let mut errors = BTreeMap::<_, Vec<_>>::new();
        let stderr = String::from_utf8(output.stderr).unwrap();
        for message in stderr.lines().filter(|it| it.contains(": error")) {
            let place = message.strip_prefix("all.rs:");
            let line = place.and_then(|it| it.split(':').next()?.parse::<usize>().ok());
            let line = line.unwrap_or_else(|| panic!("an error is not in the program: {message}"));
            errors.entry(line - 1).or_default().push(message.into());
        }
        assert_eq!(errors.is_empty(), output.status.success(), "{stderr}");
        errors
    }

    /// Builds and runs a program, and gives what it prints.
    pub fn run(&self, lines: &[&str]) -> String {
        stdout_of(&mut self.rustc("accepted", lines));
        stdout_of(&mut Command::new(self.scratch.join("accepted")))
    }
}
