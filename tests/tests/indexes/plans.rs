//! The step that keeps an index up, as the plan shows it.

use ecs::plan::{Splitting, StepKind};
use ecs::prelude::*;

use crate::{Red, Tile, by_tile, is_open, look, step};

const UPDATE: &str = "update index by_tile";

#[system]
fn read<const N: u8>(_: Lookup<by_tile>) {}

#[system]
fn paint(_: &mut Red) {}

#[system]
fn emit(_: Commands) {}

/// The systems of the first section by their initials, with `U` for the step of an index.
fn outline<S: Solver>() -> String {
    let sections = S::PLAN.sections();
    let steps = sections[0].steps().iter();
    let initials = steps.filter_map(|step| match step.kind() {
        StepKind::Index => Some("U"),
        StepKind::Job => Some(&step.label()[..1]),
        _ => None,
    });
    initials.collect()
}

macro_rules! outlines {
    ($($test:ident { $($jobs:tt)* } => $outline:literal)*) => {$(
        #[test]
        fn $test() {
            solver! { Game { jobs { $($jobs)* } } }
            assert_eq!(outline::<Game>(), $outline, "{}", Game::PLAN);
        }
    )*};
}

outlines! {
    a_plan_with_no_reader_has_no_update { step, paint } => "sp"
    readers_share_an_update { read::<0>, paint, read::<1> } => "Urpr"
    readers_in_parallel_share_an_update { step, parallel { read::<0>, read::<1> } } => "sUrr"
    a_writer_between_readers_brings_another_update { read::<0>, step, read::<1> } => "UrsUr"
    commands_between_readers_bring_another_update { read::<0>, emit, read::<1> } => "UreUr"
    an_update_serves_the_guards_that_follow_it { read::<0>, when(is_open) { read::<1> } } => "Urr"
    an_update_serves_nothing_outside_its_guard { when(is_open) { read::<0> }, read::<1> } => "UrUr"
    a_writer_under_a_guard_counts { read::<0>, when(is_open) { step }, read::<1> } => "UrsUr"
}

#[test]
fn a_writer_whose_filter_rules_out_the_indexed_entities_brings_no_update() {
    #[index(without(Red))]
    fn walls(tile: &Tile) -> i32 {
        tile.0
    }
    #[system]
    fn reach<const N: u8>(_: Lookup<walls>) {}
    #[system(with(Red))]
    fn walk(_: &mut Tile) {}
    solver! { Game { jobs { reach::<0>, walk, parallel { reach::<1>, walk.again() } } } }
    assert_eq!(outline::<Game>(), "Urwrw");
}

#[test]
fn the_update_waits_for_the_writer_and_the_reader_for_the_update() {
    solver! { Game { jobs { step, read::<0> } } }
    let jobs = &Game::PLAN.sections()[0];
    let edges = Vec::from_iter(jobs.edges().iter().map(|it| (it.from(), it.to())));
    assert!(
        edges.contains(&(0, 1)) && edges.contains(&(1, 2)),
        "{edges:?}"
    );
    assert_eq!(jobs.steps()[1].label(), UPDATE);
    let plan = Game::PLAN;
    for text in [plan.to_string(), plan.to_mermaid(), plan.to_dot()] {
        assert!(text.contains(UPDATE), "{text}");
    }
}

#[test]
fn the_plan_lists_each_index_once_with_the_components_that_it_reads() {
    solver! { Game { jobs { look, emit, read::<0> } } }
    let names = Vec::from_iter(Game::PLAN.indexes().map(|it| it.name()));
    assert_eq!(names, ["by_tile", "on_line"]);
    assert!(Game::PLAN.components().map(|it| it.name()).eq(["Tile"]));
    let (updates, others): (Vec<_>, Vec<_>) = Game::PLAN.systems().partition(|it| it.is_index());
    assert_eq!((updates.len(), others.len()), (2, 3));
    assert!((updates.iter()).all(|it| !it.is_action() && !it.is_condition()));
}

#[test]
fn a_reader_that_writes_the_indexed_component_is_planned_to_split() {
    #[system]
    fn dodge(_: &mut Tile, _: Lookup<by_tile>) {}
    solver! { Game { jobs { dodge } } }
    let job = Game::PLAN.systems().find(|it| !it.is_index()).unwrap();
    assert_eq!(job.splitting(), Some(Splitting::Splits));
}

#[test]
fn the_update_is_switched_on_exactly_while_some_reader_is() {
    solver! { Game { jobs { read::<0>.disabled(), step, read::<1>.disabled() } } }
    let update = Game::PLAN.systems().find(|it| it.is_index()).unwrap();
    let mut game = Game::new(&mut World::new()).unwrap();
    assert!(!game.is_system_enabled(update).unwrap());
    game.enable::<read<0>>();
    game.enable::<read<1>>();
    game.disable::<read<0>>();
    assert!(game.is_system_enabled(update).unwrap());
    // Whether or not this is refused, it must not leave a reader with a stale index.
    let _ = game.set_system_enabled(update, false);
    assert!(game.is_system_enabled(update).unwrap());
    game.disable::<read<1>>();
    assert!(!game.is_system_enabled(update).unwrap());
}

#[test]
fn a_restore_brings_back_the_switch_of_the_update_with_that_of_its_reader() {
    solver! { Game { jobs { step, look } } }
    let mut world = World::new();
    world.spawn(Tile(0));
    let mut game = Game::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.disable::<look>();
    game.update(&mut world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(crate::Seen::take_tiles(&world), [1]);
}

#[test]
fn the_update_shows_in_timings() {
    solver! { Game { jobs { read::<0>, step, read::<1> } } }
    let mut world = World::new();
    world.spawn(Tile(0));
    let mut game = Game::new(&mut world).unwrap();
    game.start_timings();
    (0..3).for_each(|_| game.update(&mut world).unwrap());
    let timings = game.timings();
    let (_, timing) = timings.iter().find(|(it, _)| it.is_index()).unwrap();
    assert_eq!((timing.samples(), timing.runs()), (3, 2));
    assert!(timings.to_string().contains("by_tile"), "{timings}");
}
