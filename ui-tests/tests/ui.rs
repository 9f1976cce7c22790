//! What the compiler says about the programs in `cases/`.
//!
//! Each file in `cases/check` (for `cargo check`) and `cases/build` (for `cargo build`) has one
//! mistake. Its line ends in `//~ text | text`: what the one error must say, on any toolchain. The
//! `.stderr` beside it has the exact output of one version. To record those again, run this test on
//! that version with `UPDATE_EXPECT=1`, and read the diff.
//!
//! `//~+` marks a mistake that rustc repeats. The first error must then be the one that explains it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use expect_test::expect_file;
use rayon::prelude::*;
use regex_lite::Regex;
use serde_json::Value;

/// The compiler that wrote the `.stderr` files.
const RECORDED_BY: &str = "rustc 1.95.";

/// How far the compiler must get to find a mistake.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Check,
    Build,
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or_else(|| "rustc".into()))
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new("cases").join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    let files: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect();
    assert!(!files.is_empty());
    files
}

fn json_lines(output: &[u8]) -> Vec<Value> {
    String::from_utf8_lossy(output)
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// The arguments with which rustc finds `ecs` and serde. After `cargo test --workspace`, both are built already.
static LIBRARY: LazyLock<[String; 3]> = LazyLock::new(|| {
    let output = Command::new(env!("CARGO"))
        .args(["test", "--workspace", "--test=ui", "--no-run"])
        .arg("--message-format=json")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let messages = json_lines(&output.stdout);
    let artifact = |name: &str| {
        let is_it =
            |it: &&Value| it["reason"] == "compiler-artifact" && it["target"]["name"] == name;
        PathBuf::from(
            messages.iter().find(is_it).unwrap()["filenames"][0]
                .as_str()
                .unwrap(),
        )
    };
    [
        format!("--extern=ecs={}", artifact("ecs").display()),
        format!("--extern=serde={}", artifact("serde").display()),
        format!(
            "-Ldependency={}",
            artifact("ecs_macros").parent().unwrap().display()
        ),
    ]
});

/// Compiles `case` into the temporary folder, as far as `emit` says.
fn compile(case: &Path, emit: &str) -> Command {
    let mut command = rustc();
    command
        .args(["--edition=2024", "-Adead_code", "--diagnostic-width=140"])
        .args(["--emit", emit, "--out-dir", env!("CARGO_TARGET_TMPDIR")])
        .args(&*LIBRARY)
        .arg(case);
    command
}

fn diagnostics(case: &Path, stage: Stage) -> Vec<Value> {
    let emit = match stage {
        Stage::Check => "metadata",
        Stage::Build => "obj",
    };
    // Cargo builds incrementally, and then rustc does not merge equal errors in different items.
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("incremental");
    let output = compile(case, emit)
        .arg(format!("-Cincremental={}", cache.display()))
        .args(["--error-format=json", "--verbose"])
        .output();
    json_lines(&output.unwrap().stderr)
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn is_summary(diagnostic: &Value) -> bool {
    let message = diagnostic["message"].as_str().unwrap_or_default();
    diagnostic["level"] == "failure-note" || message.starts_with("aborting due to")
}

fn errors(all: &[Value]) -> Vec<&Value> {
    all.iter()
        .filter(|it| it["level"] == "error" && !is_summary(it))
        .collect()
}

/// What rustc prints, less what changes with any edit of `ecs`: line numbers, and how many impls a trait has.
fn recording(all: &[Value]) -> String {
    let shown = all.iter().filter(|it| !is_summary(it));
    let text: String = shown.filter_map(|it| it["rendered"].as_str()).collect();
    let rules = [
        (
            r"(?m)^ *(-->|:::) \S*\b(ecs/src/\S+\.rs):\d+:\d+$",
            " $1 $2",
        ),
        (r"(?m)^ *(-->|:::) ", " $1 "),
        (r"(?m)^ *\d* ([|+~=-])( |$)", "  $1$2"),
        (r"(?m)^\.\.\. +\|", "..."),
        (r"and \d+ others", "and others"),
        (r"(?m)^ {3,}([^ ])", "      $1"),
    ];
    let text = rules.into_iter().fold(text, |text, (pattern, with)| {
        let pattern = Regex::new(pattern).unwrap();
        pattern.replace_all(&text, with).into_owned()
    });
    text.trim_end().to_owned() + "\n"
}

/// All that a diagnostic says, without the source that it quotes.
fn wording(diagnostic: &Value) -> String {
    let labels = items(&diagnostic["spans"]).map(|span| &span["label"]);
    let own = [&diagnostic["code"]["code"], &diagnostic["message"]]
        .into_iter()
        .chain(labels);
    let own = own.filter_map(Value::as_str).map(str::to_owned);
    own.chain(items(&diagnostic["children"]).map(wording))
        .collect::<Vec<_>>()
        .join("\n")
}

/// Whether `diagnostic` points at this line of `case`, and at no other.
fn points_at(diagnostic: &Value, case: &Path, line: usize) -> bool {
    items(&diagnostic["spans"]).any(|span| {
        span["is_primary"] == true
            && span["file_name"]
                .as_str()
                .is_some_and(|file| Path::new(file) == case)
            && [&span["line_start"], &span["line_end"]] == [line; 2]
    })
}

fn complaint(case: &Path, stage: Stage, all: &[Value]) -> Option<String> {
    let source = fs::read_to_string(case).unwrap();
    let mut marks = source
        .lines()
        .zip(1..)
        .filter_map(|(text, line)| Some((line, text.split_once("//~")?.1)));
    let (Some((line, expected)), None) = (marks.next(), marks.next()) else {
        return Some(format!("{} needs exactly one `//~`", case.display()));
    };
    let mut errors = errors(all);
    let expected = expected.strip_prefix('+').map_or(expected, |expected| {
        errors.truncate(1);
        expected
    });
    let problem = match errors[..] {
        [error] => {
            // An error in a generic function is followed by a note that shows the call.
            let shown = if stage == Stage::Check {
                vec![error]
            } else {
                all.iter().collect()
            };
            let absent = expected
                .split(" | ")
                .map(str::trim)
                .find(|text| !wording(error).contains(text));
            match absent {
                Some(text) => format!("does not say {text:?}"),
                None if shown.iter().any(|it| points_at(it, case, line)) => return None,
                None => format!("does not point at line {line}"),
            }
        }
        _ => format!("gives {} errors", errors.len()),
    };
    let rendered: String = all
        .iter()
        .filter_map(|it| it["rendered"].as_str())
        .collect();
    Some(format!("{} {problem}:\n{rendered}", case.display()))
}

#[test]
fn one_mistake_gives_one_error_on_its_line_and_it_reads_as_recorded() {
    let stages = [("check", Stage::Check), ("build", Stage::Build)];
    let cases: Vec<_> = stages
        .iter()
        .flat_map(|&(folder, stage)| {
            files(folder, "rs")
                .into_iter()
                .map(move |case| (case, stage))
        })
        .collect();
    let printed: Vec<_> = (cases.par_iter())
        .map(|(case, stage)| diagnostics(case, *stage))
        .collect();
    let complaints: Vec<_> = (cases.iter().zip(&printed))
        .filter_map(|((case, stage), all)| complaint(case, *stage, all))
        .collect();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));

    let version = rustc().arg("--version").output().unwrap().stdout;
    if version.starts_with(RECORDED_BY.as_bytes()) {
        for ((case, _), all) in cases.iter().zip(&printed) {
            let recorded = Path::new(env!("CARGO_MANIFEST_DIR")).join(case);
            expect_file![recorded.with_extension("stderr")].assert_eq(&recording(all));
        }
    }
}

/// A doctest only shows that these fail, and not why.
#[test]
fn each_wrong_program_in_the_manual_gives_the_error_of_its_section() {
    let manual = fs::read_to_string("../docs/errors.md").unwrap();
    let programs: Vec<_> = (manual.split("\n## ").skip(1))
        .filter_map(|section| {
            let block = section
                .split_once("```rust,compile_fail")?
                .1
                .split_once("```")?
                .0;
            Some((&section[..5], block.replace("\n# ", "\n")))
        })
        .collect();
    assert!(programs.len() >= 18);
    programs.par_iter().for_each(|(code, program)| {
        let case = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{code}.rs"));
        fs::write(&case, format!("fn main() {{ {program} }}")).unwrap();
        let all = diagnostics(&case, Stage::Build);
        let errors: Vec<_> = errors(&all).into_iter().map(wording).collect();
        assert!(
            matches!(&errors[..], [error] if error.contains(code)),
            "{code}: {errors:#?}"
        );
    });
}

#[test]
fn correct_programs_run() {
    files("pass", "rs").par_iter().for_each(|case| {
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(case.file_stem().unwrap());
        for mut command in [compile(case, "link"), Command::new(program)] {
            let output = command.output().unwrap();
            let printed = String::from_utf8_lossy(&output.stderr);
            assert!(output.status.success(), "{}: {printed}", case.display());
        }
    });
}

#[test]
fn no_recorded_error_depends_on_rust_src() {
    for recorded in ["check", "build"]
        .iter()
        .flat_map(|folder| files(folder, "stderr"))
    {
        let text = fs::read_to_string(&recorded).unwrap();
        assert!(
            !text.contains("/library/"),
            "{} quotes the standard library",
            recorded.display()
        );
    }
}

#[test]
fn the_docs_of_a_users_crate_show_no_internals() {
    let docs = Path::new(env!("CARGO_TARGET_TMPDIR")).join("docs");
    let _ = fs::remove_dir_all(&docs);
    // Cargo documents the private items of a binary.
    let status = Command::new(env::var_os("RUSTDOC").unwrap_or_else(|| "rustdoc".into()))
        .args(["--edition=2024", "--document-private-items", "-Dwarnings"])
        .args(&*LIBRARY)
        .args(["../tests/editor/sample.rs", "--out-dir"])
        .arg(&docs)
        .status();
    assert!(status.unwrap().success());
    assert!(docs.join("sample/fn.heal.html").exists());
    assert!(!docs.join("sample/struct.heal.html").exists());
    let internals = "__ impl-Entry impl-Fits impl-Kind .machine .PARTS .DATA".split(' ');
    for page in fs::read_dir(docs.join("sample")).unwrap() {
        let page = page.unwrap().path();
        let text = fs::read_to_string(&page).unwrap();
        let shown: Vec<_> = internals.clone().filter(|it| text.contains(it)).collect();
        assert!(shown.is_empty(), "{} shows {shown:?}", page.display());
    }
}
