//! `check_replay`.

use std::collections::HashSet;
use std::sync::atomic::{AtomicI8, Ordering::Relaxed};

use ecs::Error;
use ecs::SaveErrorKind::Replay;
use ecs::prelude::*;

use crate::town::{Guild, Mood, busy, outcome, play};
use crate::{assert_fails, fresh};

#[test]
fn a_sound_game_passes_and_has_then_run_once() {
    let (mut world, mut game) = busy();
    let mut executors = Vec::new();
    let run = |game: &mut crate::town::Town, world: &mut World| {
        executors.push(game.executor());
        (0..11).for_each(|number| play(game, world, number));
        Ok(())
    };
    game.check_replay(&mut world, run).unwrap();
    assert_eq!(
        (executors, game.executor()),
        (vec![Executor::Auto, Executor::Parallel], Executor::Auto)
    );
    let (mut plain, mut other) = busy();
    assert_eq!(
        outcome(&mut game, &mut world, 0..0),
        outcome(&mut other, &mut plain, 0..11)
    );
}

#[test]
fn a_system_that_reads_a_static_is_caught() {
    static RUNS: AtomicI8 = AtomicI8::new(0);
    #[system(with(Guild))]
    fn brood(mood: &mut Mood) {
        mood.0 = RUNS.fetch_add(1, Relaxed);
    }
    solver! { Game { jobs { brood } } }
    let (mut world, mut game) = fresh!(Game);
    world.spawn(Mood(0));
    let entity = world.spawn((Guild(0), Mood(0)));
    let outcome = game.check_replay(&mut world, Game::update);
    assert_fails(
        outcome,
        Replay,
        &[&format!("`Mood` of {entity:?} differs"), "static"],
    );
}

#[test]
fn a_system_that_follows_the_order_of_a_hash_map_is_caught() {
    #[system]
    fn enlist(people: Query<Entity, With<Mood>>, mut commands: Commands) {
        for person in HashSet::<Entity>::from_iter(people.iter()) {
            commands.insert(person, Guild(0));
        }
    }
    solver! { Game { jobs { enlist } } }
    let (mut world, mut game) = fresh!(Game);
    world.spawn_batch((0..50).map(Mood));
    assert_fails(
        game.check_replay(&mut world, Game::update),
        Replay,
        &["`Mood` of Entity(", "order"],
    );
}

#[test]
fn a_component_that_only_one_run_inserts_is_named() {
    solver! { Game {} }
    let (mut world, mut game) = fresh!(Game);
    let (entity, mut is_replay) = (world.spawn_batch([Mood(0), Mood(0)])[0], false);
    let outcome = game.check_replay(&mut world, |_, world| {
        if std::mem::replace(&mut is_replay, true) {
            world.insert(entity, Guild(0)).unwrap();
        }
        Ok(())
    });
    assert_fails(
        outcome,
        Replay,
        &[&format!("`Guild` of {entity:?} is in only one")],
    );
}

#[test]
fn it_needs_no_clone_and_passes_a_failure_on() {
    #[component]
    #[derive(serde::Serialize, serde::Deserialize)]
    struct Fuel(u8);
    #[system]
    fn burn(fuel: &mut Fuel, mut burnt: Local<Burnt>) -> Result<(), &'static str> {
        burnt.0 += 1;
        fuel.0 = fuel.0.checked_sub(burnt.0).ok_or("empty")?;
        Ok(())
    }
    #[derive(Default, serde::Serialize, serde::Deserialize)]
    struct Burnt(u8);
    solver! { Game { jobs { burn } } }
    let (mut world, mut game) = fresh!(Game);
    world.spawn(Fuel(1));
    game.check_replay(&mut world, Game::update).unwrap();
    assert!(matches!(
        game.check_replay(&mut world, Game::update),
        Err(Error::Run(_))
    ));
}
