//! Changes to disabled entities give one result, however the jobs overlap.

use ecs::prelude::*;
use std::time::Duration;

#[component]
struct Value(u32);
#[component]
struct Shown;
#[resource]
struct Naps {
    writer: Duration,
    reader: Duration,
}
#[resource(default)]
#[derive(Default)]
struct Seen(usize);

#[system]
fn write(mut hidden: Query<&mut Value, (With<Disabled>, Without<Shown>)>, naps: Res<Naps>) {
    std::thread::sleep(naps.writer);
    hidden.for_each(|value| value.0 += 1);
}

#[system]
fn read(
    news: Query<Entity, (Changed<Value>, With<Shown>)>,
    naps: Res<Naps>,
    mut seen: ResMut<Seen>,
) {
    std::thread::sleep(naps.reader);
    seen.0 += news.count();
}

solver! { Game { needs(Naps) jobs { write, read } } }

fn changes_seen(executor: Executor, writer_ms: u64, reader_ms: u64) -> usize {
    let naps = |writer, reader| Naps {
        writer: Duration::from_millis(writer),
        reader: Duration::from_millis(reader),
    };
    let mut world = World::new();
    let entity = world.spawn(Value(0));
    let mut game = Game::new(&mut world, naps(0, 0)).unwrap();
    game.set_executor(executor);
    game.update(&mut world).unwrap();

    world.disable(entity).unwrap();
    world.insert_resource(naps(writer_ms, reader_ms));
    game.update(&mut world).unwrap();

    world.enable(entity).unwrap();
    world.insert(entity, Shown).unwrap();
    world.insert_resource(naps(0, 0));
    game.update(&mut world).unwrap();
    world.resource::<Seen>().unwrap().0
}

#[test]
fn what_changed_sees_after_enabling_does_not_depend_on_timing() {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()
        .unwrap();
    let serial = changes_seen(Executor::Serial, 0, 0);
    let slow_reader = pool.install(|| changes_seen(Executor::Parallel, 0, 300));
    let slow_writer = pool.install(|| changes_seen(Executor::Parallel, 300, 0));
    assert_eq!([serial, slow_reader, slow_writer], [1; 3]);
}
