//! Random changes to a save, with its checksums put right, and to the text of a prefab.
//!
//! `ECS_FUZZ_CASES` sets how many of each to try, and `ECS_FUZZ_SEED` which.

use std::time::Duration;

use ecs::prelude::*;
use fastrand::Rng;
use rmpv::Value;

use crate::surgery::{Parts, join};
use crate::town::{Town, audit, busy, named};
use crate::{bytes, fresh};

fn cases(default: u64) -> impl Iterator<Item = Rng> {
    let number = |name| {
        std::env::var(name)
            .ok()
            .map(|it| it.parse::<u64>().expect("it is a number"))
    };
    let first = number("ECS_FUZZ_SEED").unwrap_or(0) << 32;
    (first..first + number("ECS_FUZZ_CASES").unwrap_or(default)).map(Rng::with_seed)
}

/// The values in `value` that are not keys, with itself first.
fn nodes(value: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    visit(value);
    match value {
        Value::Array(items) => items.iter_mut().for_each(|it| nodes(it, visit)),
        Value::Map(entries) => entries.iter_mut().for_each(|(_, it)| nodes(it, visit)),
        _ => {}
    }
}

fn all_nodes(parts: &mut Parts, mut visit: impl FnMut(&mut Value)) {
    nodes(&mut parts.contents, &mut visit);
    parts
        .frames
        .iter_mut()
        .flatten()
        .for_each(|it| nodes(it, &mut visit));
}

/// Changes `value` into something of its own type, which may be one of `others`.
fn mutate(value: &mut Value, others: &[Value], rng: &mut Rng) {
    match (value, rng.u8(..4)) {
        (Value::Boolean(flag), _) => *flag ^= true,
        (Value::Array(items), 0) if !items.is_empty() => _ = items.remove(rng.usize(..items.len())),
        (Value::Array(items), 1) if !items.is_empty() => {
            items.push(items[rng.usize(..items.len())].clone())
        }
        (Value::Array(items), 2) => rng.shuffle(items),
        (value @ Value::Integer(_), 0 | 1) => {
            let old = value.as_u64().unwrap_or(0);
            let edges = [0, 1, u32::MAX.into(), 1 << 62, u64::MAX - 1, u64::MAX];
            let near = [1, u64::MAX, 1 << 32, u64::MAX << 32].map(|it| old.wrapping_add(it));
            *value = rng
                .choice([&edges[..], &near, &near].concat())
                .unwrap()
                .into();
        }
        (value, _) => {
            let is_like = |it: &&Value| {
                value.is_nil() || std::mem::discriminant(*it) == std::mem::discriminant(value)
            };
            *value = rng
                .choice(others.iter().filter(is_like).collect::<Vec<_>>())
                .unwrap()
                .clone();
        }
    }
}

/// Uses a world in every way that follows its links, none of which may panic or hang.
fn exercise(game: &mut Town, world: &mut World) {
    for _ in 0..2 {
        world.advance_time(Duration::from_millis(60));
        _ = (
            game.update(world),
            game.census(world),
            world.run_system::<audit>(()),
        );
    }
    if game.snapshot(world).is_ok() {
        let mut save = Vec::new();
        game.save(world, &mut save).unwrap();
        game.load_lossy(world, &save[..]).unwrap();
    }
    let all: Vec<_> = world
        .query::<(Entity, Has<Disabled>)>()
        .iter()
        .map(|it| it.0)
        .collect();
    for entity in all {
        _ = (world.enable(entity), world.despawn(entity));
    }
    _ = game.update(world);
}

#[test]
fn a_changed_save_is_refused_whole_or_gives_a_world_that_works() {
    let (world, game) = busy();
    let (mut original, mut others) = (Parts::of(&bytes(&game, &world)), Vec::new());
    all_nodes(&mut original, |it| others.push(it.clone()));
    let (mut accepted, mut refused) = (0, 0);
    for mut rng in cases(300) {
        let (seed, mut parts) = (rng.get_seed(), original.clone());
        let targets = Vec::from_iter((0..rng.usize(1..3)).map(|_| rng.usize(..others.len())));
        let mut position = 0;
        all_nodes(&mut parts, |it| {
            if targets.contains(&position) {
                mutate(it, &others, &mut rng);
            }
            position += 1;
        });
        let mut frames = parts.to_frames();
        if rng.u8(..8) == 0 {
            let frame = rng.choice(&mut frames).unwrap();
            rng.choice(frame)
                .into_iter()
                .for_each(|it| *it = rng.u8(..));
        }
        let (mut world, mut game) = fresh!(Town);
        let before = bytes(&game, &world);
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            match game.load_lossy(&mut world, &join(&frames)[..]) {
                Ok(_) => {
                    accepted += 1;
                    exercise(&mut game, &mut world);
                }
                Err(_) => {
                    refused += 1;
                    assert!(bytes(&game, &world) == before);
                }
            }
        }));
        assert!(outcome.is_ok(), "case {seed}");
    }
    assert!(
        accepted > 30 && refused > 30,
        "{accepted} were accepted, and {refused} refused"
    );
}

#[test]
fn a_changed_prefab_has_a_mistake_on_a_line_or_spawns() {
    let (mut world, _) = busy();
    let [di, bob, cy] = ["di", "bob", "cy"].map(|it| named(&world, it));
    for child in [bob, cy, named(&world, "ann"), named(&world, "cart")] {
        world.set_parent(child, Some(di)).unwrap();
    }
    let original: Vec<_> = Prefab::capture::<Town>(&world, di)
        .unwrap()
        .to_string()
        .chars()
        .collect();
    let (mut accepted, mut refused) = (0, 0);
    for mut rng in cases(200) {
        let mut text = original.clone();
        for _ in 0..rng.usize(1..3) {
            let [at, from] = [&text, &original].map(|it| rng.usize(..it.len() - 40));
            match rng.u8(..4) {
                0 => _ = text.remove(at),
                1 => text.insert(
                    at,
                    rng.choice(
                        "(){}[]\",:/*\\#!-.0 \n\r\té\u{feff}"
                            .chars()
                            .collect::<Vec<_>>(),
                    )
                    .unwrap(),
                ),
                2 => _ = text.splice(at..at, original[from..][..rng.usize(..40)].to_vec()),
                _ => text[at] = original[from],
            }
        }
        let text = String::from_iter(text);
        match Prefab::parse::<Town>(&text) {
            Ok(prefab) => {
                accepted += 1;
                let root = world.spawn_prefab(&prefab).unwrap();
                world.despawn_hierarchy(root).unwrap();
            }
            Err(ecs::Error::Save(error)) => {
                refused += 1;
                let lines = text.split(['\n', '\r']).count();
                assert!(
                    error.line().is_some_and(|it| (1..=lines).contains(&it)),
                    "{error}\n{text}"
                );
            }
            Err(error) => panic!("{error}"),
        }
    }
    assert!(
        accepted > 10 && refused > 10,
        "{accepted} were accepted, and {refused} refused"
    );
}
