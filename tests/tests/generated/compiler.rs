//! The real compiler, with the real `ecs`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

/// The crates that cargo names to rustc when it has built the standard library.
const STANDARD: [&str; 5] = ["alloc", "compiler_builtins", "core", "panic_unwind", "std"];

pub struct Compiler {
    /// The arguments of rustc that choose the target and the libraries.
    arguments: Vec<String>,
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

/// The arguments with which rustc finds the `ecs` in `built`. Cargo gets the options of the README's test
/// command, or those of `.ci/sanitizer.sh`, so after either it builds nothing.
///
/// The programs use only rayon's pools, and `ecs` has built the crate that holds those.
fn arguments(built: &Path, sanitizer: Option<&str>) -> Vec<String> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["test", "--locked", "--no-run", "--test=generated"]);
    let (mut arguments, mut host) = (Vec::new(), built);
    if let Some(sanitizer) = sanitizer {
        // `built` is then named after the target.
        let target = format!("--target={}", built.file_name().unwrap().display());
        cargo.args(["-p", "ecs", "-p", "ecs-tests", "-Zbuild-std", &target]);
        host = built.parent().unwrap();
        arguments = vec![
            target,
            format!("-Zsanitizer={sanitizer}"),
            "-Zunstable-options".into(),
            "-Cdebuginfo=line-tables-only".into(),
        ];
    } else {
        cargo.arg("--workspace");
    }
    cargo.args(["--message-format=json", "--target-dir"]);
    let report = stdout_of(cargo.arg(host));
    let library = |name: &str| {
        let (start, mut files) = (
            format!("{}/debug/deps/lib{name}-", built.display()),
            report.split('"'),
        );
        let file = files.find(|it| it.starts_with(&start) && it.ends_with(".rlib"));
        file.unwrap_or_else(|| panic!("cargo has not built `{name}`"))
    };
    arguments.extend([
        format!("-Ldependency={}/debug/deps", built.display()),
        format!("-Ldependency={}/debug/deps", host.display()),
        format!("--extern=ecs={}", library("ecs")),
        format!("--extern=rayon={}", library("rayon_core")),
    ]);
    if sanitizer.is_some() {
        arguments.extend(STANDARD.map(|it| format!("--extern=noprelude:{it}={}", library(it))));
    }
    arguments
}

impl Compiler {
    pub fn new(seed: u64, sanitizer: Option<&str>) -> Self {
        let temporary = Path::new(env!("CARGO_TARGET_TMPDIR"));
        let (built, scratch) = (
            temporary.parent().unwrap(),
            temporary.join(format!("generated-{seed}")),
        );
        fs::create_dir_all(&scratch).unwrap();
        let arguments = arguments(built, sanitizer);
        Self { arguments, scratch }
    }

    fn rustc(&self, name: &str, lines: &[&str]) -> Command {
        let file = format!("{name}.rs");
        fs::write(self.scratch.join(&file), lines.join("\n")).unwrap();
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.current_dir(&self.scratch);
        rustc.args([&file, "--edition=2024", "--error-format=short"]);
        rustc.args(&self.arguments);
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
