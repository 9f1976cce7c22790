//! Generates one program for `ecs` and for bevy_ecs, and times the compiler on both.

mod program;
mod project;

use anyhow::{Result, ensure};
use clap::Parser;
use program::Library;
use project::{Outcome, Project, SMALL, Stage};
use std::num::NonZeroUsize;

/// Times the compiler on one program for `ecs` and for bevy_ecs, and prints a Markdown table.
#[derive(Parser)]
struct Options {
    /// Measure this library alone
    #[arg(long)]
    only: Option<Library>,
    /// What to time
    #[arg(
        long,
        value_delimiter = ',',
        default_value = "clean,check,debug,release"
    )]
    stages: Vec<Stage>,
    /// The sizes of the generated program
    #[arg(long, value_delimiter = ',', default_value = "100,1000")]
    systems: Vec<NonZeroUsize>,
    /// Only compile the dependencies that these stages do not time
    #[arg(long)]
    prepare: bool,
}

/// One figure for `ecs` and one for bevy_ecs, where they were measured.
type Pair<T> = [Option<T>; 2];

fn each<T, U>(pair: &Pair<T>, f: impl Fn(&T) -> U) -> Pair<U> {
    pair.each_ref().map(|side| side.as_ref().map(&f))
}

fn print_line(title: &str, figures: Pair<f64>, unit: &str, target: &str) {
    let [ours, bevy] =
        each(&figures, |figure| format!("{figure:.1}{unit}")).map(Option::unwrap_or_default);
    let ratio = match figures {
        [Some(ours), Some(bevy)] => format!("**{:.2}**", ours / bevy),
        _ => String::new(),
    };
    println!("| {title} | {ours} | {bevy} | {ratio} | {target} |");
}

fn measure(projects: &Pair<Project>, stage: Stage, systems: usize) -> Result<Pair<Outcome>> {
    let [ours, bevy] = each(projects, |project| project.measure(stage, systems));
    let outcomes = [ours.transpose()?, bevy.transpose()?];
    let outputs = each(&outcomes, |outcome| {
        outcome.binary.as_ref().map(|binary| binary.output.clone())
    });
    if let [Some(ours), Some(bevy)] = outputs {
        ensure!(
            ours == bevy,
            "the two programs of {systems} systems print {ours:?} and {bevy:?}"
        );
    }
    Ok(outcomes)
}

fn report(projects: &Pair<Project>, stage: Stage, sizes: &[NonZeroUsize]) -> Result<()> {
    let name = match stage {
        Stage::Clean => {
            let seconds = each(&measure(projects, stage, SMALL)?, |outcome| outcome.seconds);
            print_line(
                "Clean debug build of a small program",
                seconds,
                " s",
                "ratio at most 0.5",
            );
            return Ok(());
        }
        Stage::Check => "`cargo check`",
        Stage::Debug => "Debug build",
        Stage::Release => "Release build",
    };
    let mut of_100 = None;
    for systems in sizes.iter().map(|size| size.get()) {
        let outcomes = measure(projects, stage, systems)?;
        let seconds = each(&outcomes, |outcome| outcome.seconds);
        let target = |text| {
            if systems == 1000 && stage != Stage::Release {
                text
            } else {
                ""
            }
        };
        print_line(
            &format!("{name}, {systems} systems"),
            seconds,
            " s",
            target("ratio at most 1"),
        );
        if stage == Stage::Release {
            let sizes = each(&outcomes, |outcome| {
                Some(outcome.binary.as_ref()?.bytes as f64 / 1e6)
            });
            print_line(
                &format!("Stripped binary, {systems} systems"),
                sizes.map(Option::flatten),
                " MB",
                "",
            );
        }
        match (systems, of_100) {
            (100, _) => of_100 = Some(seconds),
            (1000, Some(small)) => {
                let growth = [0, 1].map(|side| Some(seconds[side]? / small[side]?));
                print_line(
                    &format!("{name}, 1000 systems ÷ 100"),
                    growth,
                    "",
                    target("ecs at most 15"),
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let options = Options::parse();
    let [ours, bevy] = [Library::Ecs, Library::Bevy].map(|library| {
        let wanted = options.only.is_none_or(|only| only == library);
        wanted.then(|| Project::new(library)).transpose()
    });
    let projects = [ours?, bevy?];
    if !options.prepare {
        println!("| Work | ecs | bevy_ecs | ecs ÷ bevy_ecs | Target |\n|---|---|---|---|---|");
    }
    for &stage in &options.stages {
        projects
            .iter()
            .flatten()
            .try_for_each(|project| project.prepare(stage))?;
        if !options.prepare {
            report(&projects, stage, &options.systems)?;
        }
    }
    Ok(())
}
