//! Saving and loading, checksums, and forks.

use crate::units::{Game, Health};
use ecs::prelude::*;
use harness::{Claim, Row};
use peers::TrialDecode;
use workloads::saves::UNITS;
use workloads::{Contender, Trial};

/// Saves `count` units into a new `Vec`, and loads them into a new world. Both are dropped off the clock.
fn save_and_load(count: usize) -> Contender {
    Contender::ours("", move || {
        let step = |(game, file, loaded): &mut (Game, Vec<u8>, Game)| {
            game.save(&mut *file);
            loaded.load(file);
        };
        let state = (Game::new(count), Vec::new(), Game::empty());
        Trial::new(state, step, |(game, _, loaded)| game.verify(loaded))
            .prepared_by(|(_, file, loaded)| (*file, *loaded) = (Vec::new(), Game::empty()))
    })
}

fn hashed() -> Trial<(Game, u64)> {
    let hash = |game: &Game| (game.solver.checksum(&game.world)).expect("all types have serde");
    let check = move |(game, hashed): &mut (Game, u64)| {
        assert_eq!(hash(game), *hashed);
        let last = game
            .world
            .query::<(Entity, &Health)>()
            .iter()
            .last()
            .map(|it| it.0);
        let last = last.expect("there are units");
        let health = *game.world.get::<Health>(last).expect("it is a unit");
        let max = health.max + 1;
        (game.world.insert(last, Health { max, ..health })).expect("it is alive");
        assert_ne!(hash(game), *hashed, "it misses the last field");
        game.digest()
    };
    Trial::new((Game::new(UNITS), 0), move |it| it.1 = hash(&it.0), check)
}

/// The frame also drops the fork that the new one replaces.
fn forked() -> Trial<(Game, Game)> {
    let step = |(game, copy): &mut (Game, Game)| {
        let (world, solver) = (game.solver.fork(&game.world)).expect("all types are `Clone`");
        *copy = Game { world, solver };
    };
    let state = (Game::new(UNITS), Game::empty());
    Trial::new(state, step, |(game, copy)| game.verify(copy))
}

/// The frame also drops the snapshot that the new one replaces.
fn snapshotted() -> Trial<(Game, Option<Snapshot>)> {
    let step = |(game, saved): &mut (Game, Option<Snapshot>)| {
        *saved = Some((game.solver.snapshot(&game.world)).expect("all types are `Clone`"));
    };
    Trial::new((Game::new(UNITS), None), step, |(game, saved)| {
        let saved = saved.as_ref().expect("a frame has run");
        game.world.clear();
        (game.solver.restore(&mut game.world, saved)).expect("it is this solver's");
        game.digest()
    })
}

pub fn rows() -> Vec<Row> {
    let sized = |count, name| {
        let hecs = peers::save_and_load(count, TrialDecode::On);
        [save_and_load(count), hecs].map(|it| it.sized(count, name))
    };
    vec![
        Row::new("save-load", "Save and load 1,000,000")
            .with([save_and_load(UNITS)])
            .with([TrialDecode::On, TrialDecode::Off].map(|it| peers::save_and_load(UNITS, it)))
            .claim(Claim::as_long("ecs", "hecs with a trial decode"))
            .claim(Claim::as_long("ecs", "hecs without a trial decode")),
        // Bevy has a row of its own, so that its long frames take no turns from the others.
        #[cfg(feature = "scenes")]
        Row::new("scenes", "Save and load 1,000,000")
            .with([save_and_load(UNITS), peers::scenes(UNITS)])
            .claim(Claim::as_fast("ecs", "Bevy")),
        Row::new("save-growth", "Save and load 100,000 and 1,000,000")
            .with(sized(UNITS / 10, "small"))
            .with(sized(UNITS, "large"))
            .claim(Claim::as_long("ecs large", "ecs small"))
            .claim(Claim::as_long("hecs large", "hecs small")),
        Row::new("checksum", "A checksum of 1,000,000")
            .with([Contender::ours("", hashed)])
            .with(peers::hashes(UNITS))
            .claim(Claim::as_long("ecs", "Vec")),
        Row::new("fork", "A fork of 1,000,000")
            .with([
                Contender::ours("fork", forked),
                Contender::ours("snapshot", snapshotted),
            ])
            .claim(Claim::as_long("ecs fork", "ecs snapshot")),
    ]
}
