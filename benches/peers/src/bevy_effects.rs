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

/// A parallel query whose entities have `effect`, under each of the two executors.
pub fn effects(effect: Effect) -> Vec<Contender> {
    let contender = |(executor, variant)| {
        Contender::peer(NAME, variant, move || {
            let mut world = World::new();
            world.spawn_batch((1..=ENTITIES).map(State));
            world.init_resource::<Total>();
            world.init_resource::<Messages<Report>>();
            let app = match effect {
                Effect::Insert => App::new(world, executor, insert),
                Effect::Spawn => App::new(world, executor, spawn),
                Effect::Send => App::new(world, executor, (send, read).chain()),
                Effect::Sum => App::new(world, executor, sum),
            };
            Trial::new(app, App::update, checksum).prepared_by(clear_marks)
        })
    };
    let executors = [
        (Threads::Off, "threads"),
        (Threads::On, "threads, systems too"),
    ];
    executors.map(contender).into()
}
