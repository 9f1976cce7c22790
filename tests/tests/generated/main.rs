//! Random solvers, through the real macros and compiler, against a checker and a serial model.
//!
//! `ECS_SCHEDULES` sets how many there are, and `ECS_SEED` which. `.ci/tsan.sh` sets `ECS_SANITIZER`.

mod checker;
mod compiler;
mod conflicts;
mod generate;
mod render;
mod serial;
#[expect(dead_code, reason = "the generated programs use the rest")]
mod support;
mod syntax;

use std::collections::{BTreeMap, BTreeSet};
use std::iter::once;

use checker::Mistake;
use compiler::Compiler;
use fastrand::Rng;
use generate::Generator;
use support::EVENTS;
use syntax::{Mode, Param, System};

/// The solvers of one program share its systems, which cost more to compile than they do.
const SOLVERS_IN_A_PROGRAM: usize = 125;
const SYSTEMS_IN_A_PROGRAM: usize = 70;

/// A line of a program, and the mistakes that the checker finds in it.
struct Line {
    source: String,
    mistakes: BTreeSet<Mistake>,
    /// What it prints, if it is a right solver.
    result: Option<(usize, u64)>,
}

impl Line {
    fn new(source: String, mistakes: impl IntoIterator<Item = Mistake>) -> Self {
        Self {
            source,
            mistakes: mistakes.into_iter().collect(),
            result: None,
        }
    }

    /// Whether the compiler refuses it only if it is wrong, and then for the right reason.
    fn agrees_with(&self, errors: &[String]) -> bool {
        let is_expected = |error: &String| {
            (self.mistakes.iter()).any(|&it| error.contains(&format!("[ECS{:02}]", it as u8)))
        };
        errors.is_empty() == self.mistakes.is_empty() && errors.iter().all(is_expected)
    }
}

/// The parameters that some split job must use on many rows. The first six work by batches.
const SPLIT: [fn(&Param) -> bool; 8] = [
    |it| matches!(it, Param::Commands),
    |it| matches!(it, Param::Event(Mode::Write, _)),
    |it| matches!(it, Param::Reduce(_)),
    |it| matches!(it, Param::Inbox(_)),
    |it| matches!(it, Param::Random),
    |it| matches!(it, Param::Scratch),
    |it| matches!(it, Param::Index(_)),
    |it| matches!(it, Param::Links(..)),
];

/// Every second solver has a mistake, and the kinds take turns. No world starts with more than
/// `largest` entities. Systems that run on many rows are added to `crowded`.
fn program(rng: &mut Rng, solvers: usize, largest: u64, crowded: &mut Vec<System>) -> Vec<Line> {
    let mut systems: Vec<_> = (0..3)
        .flat_map(|_| generate::writer_and_watcher(rng))
        .collect();
    let mailers = systems.len()..systems.len() + 2 * EVENTS;
    systems.extend((0..EVENTS).flat_map(|it| generate::sender_and_receiver(rng, it)));
    systems.extend((systems.len()..SYSTEMS_IN_A_PROGRAM).map(|it| generate::system(rng, it)));
    let (mut lines, mut usable) = (vec![Line::new(render::preamble(), [])], Vec::new());
    for (index, system) in systems.iter().enumerate() {
        let mistake = conflicts::within(system).then_some(Mistake::Parameters);
        usable.extend(mistake.is_none().then_some(index));
        lines.push(Line::new(render::system(index, system), mistake));
    }
    let mut linear = usable.clone();
    linear.retain(|&it| !systems[it].is_quadratic());
    // These have the most to show in a large world, so they count three times there.
    linear.extend(mailers.clone().chain(mailers));
    // Conflicts have the most ways to go wrong, so they get more turns.
    let kinds = [Mistake::Unordered; 4]
        .into_iter()
        .chain(Mistake::OF_SOLVERS);
    let turns = kinds.cycle().flat_map(|mistake| [None, Some(mistake)]);
    for (index, mistake) in turns.take(solvers).enumerate() {
        // Only in a large world are jobs fused and tiled, and do batches have several rows and span
        // tables. That takes longer.
        let (usable, entities) = match index % 64 {
            0 => (&linear, largest),
            8 | 16 | 32 | 40 | 48 => (&linear, 600),
            _ => (&usable, 48),
        };
        let mut generator = Generator {
            rng,
            systems: &systems,
            usable,
            entities,
        };
        let solver = generator.solver(mistake);
        let verdict = checker::check(&systems, &solver);
        let result = verdict.mistakes.is_empty().then(|| {
            let outcome = serial::outcome(&systems, &solver, &verdict);
            crowded.extend(outcome.crowded.iter().map(|&it| systems[it].clone()));
            (index, outcome.hash)
        });
        lines.push(Line {
            result,
            ..Line::new(render::solver(index, &solver), verdict.mistakes)
        });
    }
    lines
}

/// Describes each line on which `ecs` and the checker or the serial model disagree.
fn disagreements(compiler: &Compiler, lines: &[Line]) -> Vec<String> {
    let sources = lines.iter().map(|line| &*line.source);
    let errors = compiler.check(&sources.chain(once("fn main() {}")).collect::<Vec<_>>());
    let (mut found, mut sources, mut runs) = (Vec::new(), Vec::new(), Vec::new());
    let mut stand_ins = String::new();
    for (index, line) in lines.iter().enumerate() {
        let (Line { source, .. }, errors) = (line, errors.get(&index).map_or(&[][..], |it| it));
        if !line.agrees_with(errors) {
            let expected = &line.mistakes;
            found.push(format!("{source}\nexpected {expected:?}, got {errors:#?}"));
        }
        if errors.is_empty() {
            sources.push(&**source);
            runs.extend(line.result.map(|(case, result)| (case, result, source)));
        } else if (1..=SYSTEMS_IN_A_PROGRAM).contains(&index) {
            // An `after(?..)` may still name it.
            stand_ins += &format!("#[system] fn s{}() {{}} ", index - 1);
        }
    }
    let main = render::main(runs.iter().map(|run| run.0));
    sources.extend([&*stand_ins, &*main]);
    let printed = compiler.run(&sources);
    assert_eq!(printed.lines().count(), runs.len(), "{printed}");
    for (printed, (_, expected, source)) in printed.lines().zip(runs) {
        if printed != expected.to_string() {
            found.push(format!("{source}\nexpected {expected}, got {printed}"));
        }
    }
    found
}

fn setting<T: std::str::FromStr<Err: std::fmt::Debug>>(name: &str, default: T) -> T {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[test]
fn the_compiler_accepts_what_the_checker_does_and_each_runs_as_if_serial() {
    let (count, seed) = (setting("ECS_SCHEDULES", 110), setting("ECS_SEED", 1));
    let sanitizer = std::env::var("ECS_SANITIZER").ok();
    let (compiler, mut rng) = (
        Compiler::new(seed, sanitizer.as_deref()),
        Rng::with_seed(seed),
    );
    // A sanitizer makes each row about ten times as slow.
    let largest = if sanitizer.is_some() { 600 } else { 4200 };
    let (mut accepted, mut refused) = (0, BTreeMap::<Mistake, usize>::new());
    let mut crowded = Vec::new();
    for first in (0..count).step_by(SOLVERS_IN_A_PROGRAM) {
        let solvers = SOLVERS_IN_A_PROGRAM.min(count - first);
        let lines = program(&mut rng, solvers, largest, &mut crowded);
        let found = disagreements(&compiler, &lines);
        assert!(
            found.is_empty(),
            "{} disagreements. The systems are in target/tmp/generated-{seed}/all.rs.\n\n{}",
            found.len(),
            found.join("\n\n")
        );
        accepted += lines.iter().filter(|line| line.result.is_some()).count();
        for &mistake in lines.iter().flat_map(|line| &line.mistakes) {
            *refused.entry(mistake).or_default() += 1;
        }
        println!("{accepted} accepted and run; refused: {refused:?}");
    }
    assert!((count / 3..=count * 2 / 3).contains(&accepted));
    assert_eq!(refused.len(), Mistake::OF_SOLVERS.len() + 1, "{refused:?}");
    let uses = SPLIT.map(|is_it| {
        let split = crowded.iter().filter(|it| it.splits());
        split.filter(|it| it.params.iter().any(is_it)).count()
    });
    println!("split over many rows, by parameter: {uses:?}");
    // A small sample of another seed may miss one by chance.
    assert!(seed != 1 || !uses.contains(&0), "{uses:?}");
}
