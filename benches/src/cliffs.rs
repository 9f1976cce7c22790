//! Scenes in which a simple design takes far too long, each beside an easy one.

use crate::bodies::add_tags;
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::motion;
use workloads::{Checksum, Contender, Trial};

#[component]
#[derive(Clone, Copy)]
struct Bounds([f32; 2], [f32; 2]);

#[tuple(Bounds, Bounds, unordered, bounds = |it| (it.0, it.1))]
#[derive(Default)]
struct Overlap;

solver! { Overlaps { jobs { recheck::<Overlap> } } }

type Scene = (World, Overlaps);

fn staged(boxes: &[Bounds]) -> Scene {
    let mut world = World::new();
    let mut solver = Overlaps::new(&mut world).expect("it needs nothing");
    solver.set_executor(Executor::Serial);
    world.spawn_batch(boxes.iter().copied());
    (world, solver)
}

fn update((world, solver): &mut Scene) {
    solver.update(world).expect("few are paired");
}

fn overlaps((world, _): &mut Scene) -> Checksum {
    let pairs = world.pairs::<&Overlap, (), ()>().expect("few are paired");
    Checksum::of(pairs.count() as u64)
}

/// Long flat boxes in a stack, each `height` high and 0.1 above the last.
fn slats(count: usize, height: f32) -> Vec<Bounds> {
    let slat = |y| Bounds([0.0, y], [1000.0, y + height]);
    (0..count).map(|index| slat(index as f32 * 0.1)).collect()
}

/// The frame is the first recheck of a new world.
fn first_recheck(boxes: Vec<Bounds>) -> Trial<Scene> {
    Trial::new(staged(&[]), update, overlaps).prepared_by(move |scene| *scene = staged(&boxes))
}

/// The frame despawns a slat that overlaps six others, and rechecks. It is put back off the clock.
fn one_despawn(count: usize) -> Trial<(Scene, Option<Entity>)> {
    let mut boxes = slats(count, 0.35);
    let middle = boxes.remove(count / 2);
    let despawn = |(scene, slat): &mut (Scene, Option<Entity>)| {
        let slat = slat.expect("it is prepared");
        scene.0.despawn(slat).expect("it lives");
        update(scene);
    };
    Trial::new((staged(&boxes), None), despawn, |it| overlaps(&mut it.0)).prepared_by(
        move |(scene, slat)| {
            *slat = Some(scene.0.spawn(middle));
            update(scene);
        },
    )
}

/// A row whose large contender has ten times the members, and takes at most `bound` times as long.
fn scaled<S: 'static>(
    (id, title): (&'static str, &'static str),
    small: usize,
    bound: f64,
    setup: fn(usize) -> Trial<S>,
) -> Row {
    let sized = |(name, count)| Contender::ours("", move || setup(count)).sized(count, name);
    Row::new(id, title)
        .with([("small", small), ("large", 10 * small)].map(sized))
        .claim(Claim::as_long("ecs large", "ecs small").target(bound))
}

#[component]
struct Unit(u64);

#[system]
fn track(_: Entered<With<Unit>>, _: Left<With<Unit>>) {}

solver! { Tracker { jobs { track } } }

fn dropped_solvers() -> Row {
    let contender = |(variant, count)| {
        Contender::ours(variant, move || {
            let mut world = World::new();
            let solver = |_| Tracker::new(&mut world).expect("it needs nothing");
            drop((0..count).map(solver).collect::<Vec<_>>());
            let spawn = |world: &mut World| (0..2_000).for_each(|it| _ = world.spawn(Unit(it)));
            Trial::new(world, spawn, |world| Checksum::of(world.len() as u64))
                .prepared_by(World::clear)
        })
    };
    Row::new("cliffs-solvers", "Spawn 2,000 after solvers were dropped")
        .with([("after 2,000", 2_000), ("after one", 1)].map(contender))
        .claim(Claim::as_long("ecs after 2,000", "ecs after one").target(1.5))
}

/// A world with `count` empty tables. They have a column of `Unit`s if they are `matching`.
fn emptied(count: usize, matching: bool) -> World {
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    for index in 0..count {
        add_tags(&mut builder, motion::Scene::fragmented(count), index);
        if matching {
            builder.add(Unit(0));
        }
        let entity = builder.spawn(&mut world).expect("no type is there twice");
        world.despawn(entity).expect("it lives");
    }
    world
}

fn empty_tables() -> Row {
    let contender = |(variant, count, matching)| {
        Contender::ours(variant, move || {
            let frame = |(world, total): &mut (World, u64)| {
                let unit = world.spawn(Unit(1));
                *total += world.query::<&Unit>().iter().map(|it| it.0).sum::<u64>();
                world.despawn(unit).expect("it lives");
            };
            Trial::new((emptied(count, matching), 0), frame, |it| {
                Checksum::of(it.1)
            })
        })
    };
    let worlds = [
        ("with 4,096", 4_096, false),
        ("with 4,096 that match", 4_096, true),
        ("with none", 0, false),
    ];
    Row::new(
        "cliffs-tables",
        "Spawn, query and despawn among empty tables",
    )
    .with(worlds.map(contender))
    .claim(Claim::as_long("ecs with 4,096", "ecs with none").target(1.5))
    .claim(Claim::as_long("ecs with 4,096 that match", "ecs with none"))
}

pub fn rows() -> Vec<Row> {
    const UPRIGHT: Bounds = Bounds([-10.0, 0.0], [-9.95, 1000.0]);
    const EMPTY: Bounds = Bounds([f32::INFINITY; 2], [f32::NEG_INFINITY; 2]);
    let flat = ("cliffs-slats", "1,000 and 10,000 flat slats");
    let mixed = ("cliffs-upright", "The same, and one upright");
    let empty = ("cliffs-empty", "1,000 and 10,000 empty boxes");
    let despawn = (
        "cliffs-despawn",
        "Despawn one of 10,000 and of 100,000 members",
    );
    vec![
        scaled(flat, 1_000, 20.0, |count| first_recheck(slats(count, 0.05))),
        scaled(mixed, 1_000, 20.0, |count| {
            first_recheck([slats(count, 0.05), vec![UPRIGHT]].concat())
        }),
        scaled(empty, 1_000, 20.0, |count| {
            first_recheck(vec![EMPTY; count])
        }),
        scaled(despawn, 10_000, 3.0, one_despawn),
        dropped_solvers(),
        empty_tables(),
    ]
}
