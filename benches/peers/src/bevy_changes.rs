//! Change detection and messages in bevy_ecs.

use crate::Threads;
use crate::bevy::{App, NAME, Visit};
use bevy_ecs::change_detection::{ContiguousRef, Tick};
use bevy_ecs::prelude::*;
use std::iter::zip;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use workloads::data::Picker;
use workloads::{Checksum, Contender, Trial};

#[derive(Component)]
struct Score(u32);

#[derive(Message)]
struct Hit(u32);

#[derive(Resource)]
struct Picked(Vec<Entity>);

#[derive(Resource, Default)]
struct Total(AtomicU64);

fn total(app: &mut App) -> Checksum {
    Checksum::of(app.world.resource::<Total>().0.load(Relaxed))
}

fn raise(picked: Res<Picked>, mut scores: Query<&mut Score>) {
    for &entity in &picked.0 {
        if let Ok(mut score) = scores.get_mut(entity) {
            score.0 += 1;
        }
    }
}

/// Whether a frame's time includes the writes whose changes it then visits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Writes {
    /// A system makes them.
    Timed,
    /// The host makes them, before the clock starts.
    Untimed,
}

fn sum_rows(scores: Query<&Score, Changed<Score>>, mut total: ResMut<Total>) {
    *total.0.get_mut() += scores.iter().map(|score| u64::from(score.0)).sum::<u64>();
}

fn sum_parallel_rows(scores: Query<&Score, Changed<Score>>, total: Res<Total>) {
    scores.par_iter().for_each(|score| {
        total.0.fetch_add(score.0.into(), Relaxed);
    });
}

/// Tests the ticks a block at a time, with no branch, so that the test becomes vector code.
fn sum_changed(scores: ContiguousRef<Score>) -> u64 {
    const BLOCK: usize = 64;
    let (last_run, this_run) = (scores.last_run_tick(), scores.this_run_tick());
    let is_new = |tick: &Tick| tick.is_newer_than(last_run, this_run);
    zip(
        scores.changed_ticks_slice().chunks(BLOCK),
        scores.chunks(BLOCK),
    )
    .filter(|(ticks, _)| ticks.iter().fold(false, |any, tick| any | is_new(tick)))
    .flat_map(|(ticks, scores)| zip(ticks, scores))
    .filter(|(tick, _)| is_new(tick))
    .map(|(_, score)| u64::from(score.0))
    .sum()
}

fn sum_slices(scores: Query<Ref<Score>>, mut total: ResMut<Total>) {
    let slices = scores.contiguous_iter().expect("the query is dense");
    *total.0.get_mut() += slices.map(sum_changed).sum::<u64>();
}

fn sum_parallel_slices(scores: Query<Ref<Score>>, total: Res<Total>) {
    let slices = scores.contiguous_par_iter().expect("the query is dense");
    slices.for_each(|scores| {
        total.0.fetch_add(sum_changed(scores), Relaxed);
    });
}

/// Writes `picks` of `count` entities, chosen anew for each frame, then sums those that changed.
pub fn changed(count: u32, picks: usize, writes: Writes) -> Vec<Contender> {
    let contender = |(variant, visit)| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            let mut picker = Picker::new(world.spawn_batch((0..count).map(Score)).collect(), picks);
            world.init_resource::<Total>();
            let sum = match visit {
                Visit::Rows => sum_rows.into_configs(),
                Visit::ParallelRows => sum_parallel_rows.into_configs(),
                Visit::Slices => sum_slices.into_configs(),
                Visit::ParallelSlices => sum_parallel_slices.into_configs(),
            };
            if writes == Writes::Untimed {
                let app = App::new(world, Threads::Off, sum);
                return Trial::new(app, App::update, total).prepared_by(move |app| {
                    for entity in picker.pick() {
                        app.world.get_mut::<Score>(entity).expect("it is alive").0 += 1;
                    }
                });
            }
            let app = App::new(world, Threads::Off, (raise, sum).chain());
            Trial::new(app, App::update, total)
                .prepared_by(move |app| app.world.insert_resource(Picked(picker.pick())))
        })
    };
    let visits = [
        ("serial", Visit::Rows),
        ("threads", Visit::ParallelRows),
        ("tick slices", Visit::Slices),
        ("tick slices, threads", Visit::ParallelSlices),
    ];
    visits.map(contender).into()
}

fn read(mut hits: MessageReader<Hit>, mut total: ResMut<Total>) {
    *total.0.get_mut() += hits.read().map(|hit| u64::from(hit.0)).sum::<u64>();
}

fn swap_buffers(mut hits: ResMut<Messages<Hit>>) {
    hits.update();
}

/// One system sends `count` events, and the next sums them.
pub fn events(count: u32) -> Vec<Contender> {
    fn one_by_one(hits: &mut MessageWriter<Hit>, count: u32) {
        for damage in 0..count {
            hits.write(Hit(damage));
        }
    }
    fn in_a_batch(hits: &mut MessageWriter<Hit>, count: u32) {
        hits.write_batch((0..count).map(Hit));
    }
    let contender = |variant, executor, write: fn(&mut MessageWriter<Hit>, u32)| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.init_resource::<Total>();
            world.init_resource::<Messages<Hit>>();
            let send = move |mut hits: MessageWriter<Hit>| write(&mut hits, count);
            let app = App::new(world, executor, (send, read, swap_buffers).chain());
            Trial::new(app, App::update, total)
        })
    };
    vec![
        contender("one by one", Threads::Off, one_by_one),
        contender("batch", Threads::Off, in_a_batch),
        contender("batch, threads", Threads::On, in_a_batch),
    ]
}
