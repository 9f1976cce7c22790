//! Change records and events.

use crate::bodies::{Age, Position, staged};
use crate::executors::{on_each, solved};
use crate::motion;
use ecs::prelude::*;
use harness::{Claim, Row};
use peers::Writes;
use workloads::data::Picker;
use workloads::motion::{Scene, Systems};
use workloads::{Checksum, Contender, Trial};

#[resource(default)]
#[derive(Default)]
struct Total(u64);

fn total(world: &World) -> Checksum {
    Checksum::of(world.resource::<Total>().expect("the solver made it").0)
}

#[component]
struct Score(u32);

#[resource]
struct Picked(Vec<Entity>);

#[system]
fn raise(picked: Res<Picked>, mut scores: Query<&mut Score>) {
    for &entity in &picked.0 {
        if let Ok(score) = scores.get_mut(entity) {
            score.0 += 1;
        }
    }
}

#[system(changed(Score))]
fn sum(score: &Score, mut total: ResMut<Total>) {
    total.0 += u64::from(score.0);
}

solver! { Scores { needs(Picked) jobs { raise, sum } } }
solver! { Sums { jobs { sum } } }

/// Like [`changed`], but the host makes the writes, before the clock starts.
fn visited(count: u32, picks: usize, executor: Executor) -> Trial<World> {
    let mut world = World::new();
    let mut picker = Picker::new(world.spawn_batch((0..count).map(Score)), picks);
    solved!(Sums, world, executor, total).prepared_by(move |world| {
        for entity in picker.pick() {
            world.get_mut::<Score>(entity).expect("it is alive").0 += 1;
        }
    })
}

fn changed(count: u32, picks: usize, executor: Executor) -> Trial<World> {
    let mut world = World::new();
    let mut picker = Picker::new(world.spawn_batch((0..count).map(Score)), picks);
    solved!(Scores(Picked(Vec::new())), world, executor, total).prepared_by(move |world| {
        world
            .resource_mut::<Picked>()
            .expect("the solver needs it")
            .0 = picker.pick();
    })
}

#[event]
struct Hit(u32);

#[configuration]
struct Volley(u32);

#[system]
fn send(volley: Res<Volley>, mut hits: EventWriter<Hit>) {
    for damage in 0..volley.0 {
        hits.send(Hit(damage));
    }
}

#[system]
fn read(mut hits: EventReader<Hit>, mut total: ResMut<Total>) {
    total.0 += hits.read().map(|hit| u64::from(hit.0)).sum::<u64>();
}

#[system]
fn send_batch(volley: Res<Volley>, mut hits: EventWriter<Hit>) {
    hits.send_batch((0..volley.0).map(Hit));
}

solver! { Hits { needs(Volley) jobs { send, read } } }
solver! { BatchedHits { needs(Volley) jobs { send_batch, read } } }

#[system(changed(Age))]
fn watch_age(_: &Age) {}

#[system(changed(Position))]
fn watch_position(_: &Position) {}

solver! { AgeWatcher { jobs { watch_age } } }
solver! { PositionWatcher { jobs { watch_position } } }

/// One system writes `Position` while the solver that `watcher` makes lives on the same world.
/// That solver never runs, so the frame holds only the cost of recording.
fn watched<W: 'static>(
    variant: &'static str,
    scene: Scene,
    watcher: fn(&mut World) -> Result<W, ecs::Error>,
) -> Contender {
    Contender::ours(variant, move || {
        let mut world = staged(scene);
        let watcher = watcher(&mut world).expect("it needs nothing");
        motion::trial(scene, world, Executor::Auto).keeping(watcher)
    })
}

pub fn rows() -> Vec<Row> {
    const ENTITIES: u32 = 1_000_000;
    const PICKS: usize = 1_000;
    const EVENTS: u32 = 100_000;
    let scene = Scene::new(Systems::One, 10_000);
    vec![
        Row::new("changed", "Write and visit 0.1% of 1,000,000")
            .with(on_each(|executor| changed(ENTITIES, PICKS, executor)))
            .with(peers::changed(ENTITIES, PICKS, Writes::Timed))
            .claim(Claim::as_fast("ecs Auto", "bevy_ecs")),
        Row::new("visited", "Visit the 0.1% of 1,000,000 that changed")
            .with(on_each(|executor| visited(ENTITIES, PICKS, executor)))
            .with(peers::changed(ENTITIES, PICKS, Writes::Untimed))
            .target(1.2),
        Row::new("events", "Send (as a batch) and read 100,000 events")
            .with(on_each(|executor| {
                solved!(BatchedHits(Volley(EVENTS)), World::new(), executor, total)
            }))
            .with([Contender::ours("one by one", || {
                solved!(Hits(Volley(EVENTS)), World::new(), Executor::Auto, total)
            })])
            .with(peers::events(EVENTS))
            .claim(Claim::as_fast("ecs one by one", "bevy_ecs one by one").target(1.0))
            .target(1.0),
        Row::new("watched", "Write a type on 10,000")
            .with([
                watched("with no watcher", scene, |_| Ok(())),
                watched("watching another type", scene, AgeWatcher::new),
                watched("watching this type", scene, PositionWatcher::new),
            ])
            .with(peers::bevy_motion(scene))
            .claim(Claim::as_long("ecs watching another type", "ecs with no watcher").target(1.05))
            .claim(Claim::as_long(
                "ecs watching this type",
                "ecs with no watcher",
            ))
            .claim(Claim::as_fast("ecs watching this type", "bevy_ecs")),
    ]
}
