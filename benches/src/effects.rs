//! Per-entity jobs that queue commands, send events, sum, draw random numbers and get mail.

use crate::executors::{on_each, solved};
use ecs::prelude::*;
use harness::{Claim, Row};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};
use workloads::data::Picker;
use workloads::effects::{ENTITIES, Effect, is_due, work};
use workloads::{Checksum, Contender, Trial};

#[component]
struct State(u64);

#[component]
struct Mark(u64);

#[event]
struct Report(u64);

#[resource(default)]
#[derive(Default)]
struct Total(u64);

impl Merge for Total {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[system]
fn insert(entity: Entity, state: &mut State, mut commands: Commands) {
    state.0 = work(state.0);
    if is_due(state.0) {
        commands.insert(entity, Mark(state.0));
    }
}

#[system]
fn spawn(state: &mut State, mut commands: Commands) {
    state.0 = work(state.0);
    if is_due(state.0) {
        commands.spawn(Mark(state.0));
    }
}

#[system]
fn send(state: &mut State, mut reports: EventWriter<Report>) {
    state.0 = work(state.0);
    if is_due(state.0) {
        reports.send(Report(state.0));
    }
}

#[system]
fn read(mut reports: EventReader<Report>, mut total: ResMut<Total>) {
    total.0 += reports.read().map(|report| report.0 >> 32).sum::<u64>();
}

#[system]
fn sum(state: &mut State, mut total: Reduce<Total>) {
    state.0 = work(state.0);
    total.0 += state.0 >> 32;
}

solver! { Inserts { jobs { insert } } }
solver! { Spawns { jobs { spawn } } }
solver! { Sends { jobs { send, read } } }
solver! { Sums { jobs { sum } } }

fn checksum(world: &World) -> Checksum {
    let total = Checksum::of(world.resource::<Total>().map_or(0, |total| total.0));
    let marks = world.query::<&Mark>();
    total.then(marks.iter().map(|mark| Checksum::of(mark.0)).sum())
}

fn clear_marks(world: &mut World) {
    let marked = world.query_filtered::<(Entity, Has<State>), With<Mark>>();
    for (entity, has_state) in marked.iter().collect::<Vec<_>>() {
        let outcome = match has_state {
            true => world.remove::<Mark>(entity),
            false => world.despawn(entity),
        };
        outcome.expect("it is alive");
    }
}

fn effects(id: &'static str, title: &'static str, effect: Effect) -> Row {
    let trial = move |executor| {
        let world = (1..=ENTITIES).map(State).collect();
        let trial = match effect {
            Effect::Insert => solved!(Inserts, world, executor, checksum),
            Effect::Spawn => solved!(Spawns, world, executor, checksum),
            Effect::Send => solved!(Sends, world, executor, checksum),
            Effect::Sum => solved!(Sums, world, executor, checksum),
        };
        trial.prepared_by(clear_marks)
    };
    Row::new(id, title)
        .with(on_each(trial))
        .with(peers::effects(effect))
        .with([peers::work_alone()])
        .claim(Claim::as_fast("ecs Auto", "ecs Serial").target(1.7))
        .claim(Claim::as_fast("ecs Auto", "bevy_ecs").target(1.0))
        .claim(Claim::as_fast("rayon", "ecs Serial"))
}

#[component]
struct Generator(SmallRng);

#[system]
fn draw(mark: &mut Mark, mut random: Random) {
    mark.0 = random.next_u64();
}

#[system]
fn draw_from_own(mark: &mut Mark, generator: &mut Generator) {
    mark.0 = generator.0.next_u64();
}

solver! { Draws { jobs { draw } } }
solver! { OwnDraws { jobs { draw_from_own } } }

fn random() -> Row {
    let world = || -> World {
        let entity = |seed| (Mark(0), Generator(SmallRng::seed_from_u64(seed)));
        (0..ENTITIES).map(entity).collect()
    };
    let draws = move || solved!(Draws, world(), Executor::Serial, checksum);
    let own_draws = move || solved!(OwnDraws, world(), Executor::Serial, checksum);
    Row::new("effects-random", "One draw for each of 50,000")
        .with([
            Contender::ours("", draws).sized(0, "`Random`"),
            Contender::ours("", own_draws).sized(1, "`SmallRng` in a component"),
        ])
        .claim(Claim::as_long("ecs `Random`", "ecs `SmallRng` in a component").target(2.0))
}

#[event]
struct Gift {
    #[target]
    to: Entity,
    amount: u64,
}

#[system]
fn open_mail(mark: &mut Mark, gifts: Inbox<Gift>) {
    mark.0 += gifts.iter().map(|gift| gift.amount).sum::<u64>();
}

#[system]
fn hand_out(mut gifts: EventReader<Gift>, mut marks: Query<&mut Mark>) {
    for gift in gifts.read() {
        if let Ok(mark) = marks.get_mut(gift.to) {
            mark.0 += gift.amount;
        }
    }
}

solver! { Mail { jobs { open_mail } } }
solver! { HandOuts { jobs { hand_out } } }

/// The host sends the events before the clock starts, to entities that are chosen anew for each frame.
fn gifts(trial: fn(World) -> Trial<World>) -> Trial<World> {
    let mut world = World::new();
    let mut picker = Picker::new(world.spawn_batch((0..1_000_000).map(Mark)), 1_000);
    trial(world).prepared_by(move |world| {
        for (to, amount) in picker.pick().into_iter().zip(1..) {
            world.send(Gift { to, amount });
        }
    })
}

fn inbox() -> Row {
    let mail = || gifts(|world| solved!(Mail, world, Executor::Auto, checksum));
    let hand_outs = || gifts(|world| solved!(HandOuts, world, Executor::Auto, checksum));
    Row::new("effects-inbox", "1,000 events for some of 1,000,000")
        .with([
            Contender::ours("`Inbox`", mail),
            Contender::ours("`EventReader` and `get_mut`", hand_outs),
        ])
        .claim(Claim::as_long("ecs `Inbox`", "ecs `EventReader` and `get_mut`").target(2.0))
}

pub fn rows() -> Vec<Row> {
    vec![
        effects(
            "effects-insert",
            "50,000, of which 1 in 64 queues an insert",
            Effect::Insert,
        )
        .target(1.0),
        effects(
            "effects-spawn",
            "50,000, of which 1 in 64 queues a spawn",
            Effect::Spawn,
        ),
        effects(
            "effects-send",
            "50,000, of which 1 in 64 sends an event",
            Effect::Send,
        )
        .target(1.0),
        effects("effects-sum", "50,000 that add to a total", Effect::Sum).target(1.0),
        random(),
        inbox(),
    ]
}
