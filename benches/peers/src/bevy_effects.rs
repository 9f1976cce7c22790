//! Commands, messages and totals from parallel queries in bevy_ecs.

use crate::Threads;
use crate::bevy::{App, NAME};
use bevy_ecs::prelude::*;
use bevy_utils::Parallel;
use workloads::effects::{ENTITIES, Effect, is_due, work};
use workloads::{Checksum, Contender, Trial};

#[derive(Component)]
struct State(u64);

#[derive(Component)]
struct Mark(u64);

#[derive(Message)]
struct Report(u64);

#[derive(Resource, Default)]
struct Total(u64);

fn insert(mut states: Query<(Entity, &mut State)>, commands: ParallelCommands) {
    states.par_iter_mut().for_each(|(entity, mut state)| {
        state.0 = work(state.0);
        if is_due(state.0) {
            commands
                .command_scope(|mut commands| _ = commands.entity(entity).insert(Mark(state.0)));
        }
    });
}

fn spawn(mut states: Query<&mut State>, commands: ParallelCommands) {
    states.par_iter_mut().for_each(|mut state| {
        state.0 = work(state.0);
        if is_due(state.0) {
            commands.command_scope(|mut commands| _ = commands.spawn(Mark(state.0)));
        }
    });
}

fn send(
    mut states: Query<&mut State>,
    mut buffers: Local<Parallel<Vec<Report>>>,
    mut reports: MessageWriter<Report>,
) {
    states.par_iter_mut().for_each_init(
        || buffers.borrow_local_mut(),
        |buffer, mut state| {
            state.0 = work(state.0);
            if is_due(state.0) {
                buffer.push(Report(state.0));
            }
        },
    );
    for buffer in buffers.iter_mut() {
        reports.write_batch(buffer.drain(..));
    }
}

fn read(mut reports: ResMut<Messages<Report>>, mut total: ResMut<Total>) {
    total.0 += reports.drain().map(|report| report.0 >> 32).sum::<u64>();
}

fn sum(mut states: Query<&mut State>, mut parts: Local<Parallel<u64>>, mut total: ResMut<Total>) {
    states.par_iter_mut().for_each_init(
        || parts.borrow_local_mut(),
        |part, mut state| {
            state.0 = work(state.0);
            **part += state.0 >> 32;
        },
    );
    total.0 += parts.iter_mut().map(std::mem::take).sum::<u64>();
}

/// Has `effect` on one thread.
fn serial(effect: Effect, world: World) -> App {
    let act = move |mut states: Query<(Entity, &mut State)>,
                    mut commands: Commands,
                    mut reports: MessageWriter<Report>,
                    mut total: ResMut<Total>| {
        let total = &mut total.0;
        states.iter_mut().for_each(|(entity, mut state)| {
            state.0 = work(state.0);
            match effect {
                Effect::Sum => *total += state.0 >> 32,
                _ if !is_due(state.0) => {}
                Effect::Insert => _ = commands.entity(entity).insert(Mark(state.0)),
                Effect::Spawn => _ = commands.spawn(Mark(state.0)),
                Effect::Send => _ = reports.write(Report(state.0)),
            }
        });
    };
    App::new(world, Threads::Off, (act, read).chain())
}

fn checksum(app: &mut App) -> Checksum {
    let total = Checksum::of(app.world.resource::<Total>().0);
    let mut marks = app.world.query::<&Mark>();
    total.then(marks.iter(&app.world).map(|it| Checksum::of(it.0)).sum())
}

fn clear_marks(app: &mut App) {
    let mut marked = app
        .world
        .query_filtered::<(Entity, Has<State>), With<Mark>>();
    for (entity, has_state) in marked.iter(&app.world).collect::<Vec<_>>() {
        if has_state {
            app.world.entity_mut(entity).remove::<Mark>();
        } else {
            app.world.despawn(entity);
        }
    }
}

/// A serial query whose entities have `effect`, and a parallel one under each of the two executors.
pub fn effects(effect: Effect) -> Vec<Contender> {
    let contender = |(executor, variant)| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.spawn_batch((1..=ENTITIES).map(State));
            world.init_resource::<Total>();
            world.init_resource::<Messages<Report>>();
            let app = match (executor, effect) {
                (None, _) => serial(effect, world),
                (Some(executor), Effect::Insert) => App::new(world, executor, insert),
                (Some(executor), Effect::Spawn) => App::new(world, executor, spawn),
                (Some(executor), Effect::Send) => App::new(world, executor, (send, read).chain()),
                (Some(executor), Effect::Sum) => App::new(world, executor, sum),
            };
            Trial::new(app, App::update, checksum).prepared_by(clear_marks)
        })
    };
    let executors = [
        (None, "serial"),
        (Some(Threads::Off), "threads"),
        (Some(Threads::On), "threads, systems too"),
    ];
    executors.map(contender).into()
}
