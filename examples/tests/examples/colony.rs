//! The rules of the colony, in one village. `long_colony.rs` plays it at its full size.

use crate::Run;
use ecs::plan::{Splitting, StepInfo};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use ecs_examples::colony::combat::{Damage, Health};
use ecs_examples::colony::*;
use ecs_examples::input::Input;

/// A game that has just begun.
pub fn village(colonists: u32) -> Run<Colony> {
    let mut run = Run::new(build_with_population(1, colonists), Colony::update);
    run.frames(2);
    run
}

fn census(run: &Run<Colony>) -> Census {
    run.world.resource::<Census>().unwrap().clone()
}

fn history(run: &Run<Colony>) -> History {
    run.world.resource::<History>().unwrap().clone()
}

#[test]
fn every_per_entity_job_splits() {
    let sections = Colony::PLAN.sections();
    let steps = sections.iter().flat_map(|section| section.steps());
    let (splitting, others): (Vec<&StepInfo>, Vec<_>) = steps
        .filter(|step| step.splitting().is_some())
        .partition(|step| step.splitting() == Some(Splitting::Splits));
    assert!(splitting.len() >= 20);
    assert_eq!(Vec::from_iter(others.iter().map(|it| it.label())), [""; 0]);
}

#[test]
fn colonists_gather_haul_build_and_eat() {
    let (mut run, mut jobs) = (village(30), Vec::new());
    let hunger = |run: &Run<Colony>| {
        run.world
            .query::<&Colonist>()
            .iter()
            .map(|it| it.hunger)
            .fold(0.0, f32::max)
    };
    for _ in 0..60 {
        run.frames(20);
        let links = run.world.links::<Job>();
        let workers = run.world.query_filtered::<Entity, With<Colonist>>();
        jobs.extend(workers.iter().filter_map(|it| Some(*links.target(it)?.1)));
    }
    for job in [
        Job::Gather(Good::Food),
        Job::Gather(Good::Wood),
        Job::Haul,
        Job::Build,
        Job::Fetch(Good::Food),
    ] {
        assert!(jobs.contains(&job), "{job:?}");
    }
    assert!(census(&run).houses > 0 && history(&run).built >= census(&run).houses);
    // The hungriest began at nearly 25, and 20 seconds have passed.
    assert!(hunger(&run) < 36.0, "{}", hunger(&run));
}

#[test]
fn a_death_is_counted_and_takes_the_load_with_it() {
    let mut run = village(10);
    let victim = run
        .world
        .query_filtered::<Entity, With<Colonist>>()
        .iter()
        .next()
        .unwrap();
    let load = run.world.spawn(Load(Good::Wood));
    run.world.link(load, victim, CarriedBy).unwrap();
    let amount = run.world.get::<Health>(victim).unwrap().0;
    run.world.send(Damage { to: victim, amount });
    run.frames(1);
    assert!(!run.world.contains(victim) && !run.world.contains(load));
    assert_eq!((census(&run).colonists, history(&run).died), (9, 1));
}

#[test]
fn colonists_turn_on_a_raider_and_slay_it() {
    let mut run = village(30);
    let raider = Prefab::parse::<Colony>(include_str!("../../src/colony/prefabs/raider.ron"));
    let raider = run.world.spawn_prefab(&raider.unwrap()).unwrap();
    let store = *run
        .world
        .query_filtered::<&Position, With<Village>>()
        .single()
        .unwrap();
    run.world
        .insert(raider, Position(store.0 + Vec2::X))
        .unwrap();
    run.frames(480);
    assert_eq!(
        (history(&run).slain, run.world.query::<&Torch>().count()),
        (1, 0)
    );
    assert!(
        run.world
            .query::<(&Colonist, &Health)>()
            .iter()
            .any(|(_, health)| health.0 < 20)
    );
}

#[test]
fn the_keys_start_pause_and_end_a_game() {
    let mut run = Run::new(build_with_population(1, 10), Colony::update);
    let mut press = |space, pause| {
        for input in [
            Input {
                space,
                pause,
                ..Input::default()
            },
            Input::default(),
        ] {
            run.world.insert_resource(input);
            run.frames(2);
        }
        let ages = |world: &World| {
            world
                .query::<&Colonist>()
                .iter()
                .map(|it| it.age)
                .sum::<f32>()
        };
        let before = ages(&run.world);
        run.frames(1);
        (
            run.world.resource::<Mode>().copied(),
            run.world.is_empty(),
            ages(&run.world) > before,
        )
    };
    let (menu, running, paused) = (
        (None, true, false),
        (Some(Mode::Running), false, true),
        (Some(Mode::Paused), false, false),
    );
    assert_eq!(press(false, true), menu);
    assert_eq!(press(true, false), running);
    assert_eq!(press(true, false), running);
    assert_eq!(press(false, true), paused);
    assert_eq!(press(false, true), running);
    assert_eq!(press(false, true), paused);
    assert_eq!(press(true, false), menu);
}
