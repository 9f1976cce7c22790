//! What systems and blocks remember.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use ecs::prelude::*;
use ecs_tests::on_every_executor;

use super::{A, B, Notes, Ping, idle, take_notes};

#[system]
fn watch(
    changed: Query<Entity, Changed<A>>,
    entered: Entered<With<A>>,
    left: Left<With<A>>,
    mut notes: ResMut<Notes>,
) {
    notes
        .0
        .extend(changed.iter().map(|entity| format!("changed {entity}")));
    notes
        .0
        .extend(entered.read().map(|entity| format!("entered {entity}")));
    notes
        .0
        .extend(left.read().map(|entity| format!("left {entity}")));
}

#[system]
fn listen(mut pings: EventReader<Ping>, time: Res<Time>, mut notes: ResMut<Notes>) {
    notes.0.extend(
        pings
            .read()
            .map(|ping| format!("{ping:?} at {:?}", time.elapsed())),
    );
}

#[derive(Clone, Default)]
struct Counter(u32);

#[system]
impl Counter {
    fn activate(&mut self, mut notes: ResMut<Notes>) {
        notes.0.push("activated".into());
    }

    fn update(&mut self, mut pings: EventWriter<Ping>, mut commands: Commands) {
        self.0 += 1;
        pings.send(Ping(self.0));
        commands.spawn(A(self.0));
    }
}

#[condition]
fn busy(time: Res<Time>) -> bool {
    time.frame() % 6 < 3
}

#[system]
fn greet(mut notes: ResMut<Notes>) {
    notes.0.push("greeted".into());
}

solver! {
    Game {
        on_start { greet }
        jobs {
            Counter,
            on_enter(busy) { greet },
            when(busy) { listen },
            when(!busy) { fixed(25) { listen.again() } },
            fixed(30) { watch },
        }
    }
}

/// One frame, with changes by the host that depend only on the world. Gives what the systems saw.
fn frame(game: &mut Game, world: &mut World) -> Vec<String> {
    world.advance_time(Duration::from_millis(16));
    let frame = world.resource::<Time>().unwrap().frame();
    let all = world.query::<(Entity, Has<Disabled>, &A)>();
    let oldest = all.iter().map(|(entity, ..)| entity).min();
    match (frame % 7, oldest) {
        (1, Some(entity)) => world
            .disable(entity)
            .and_then(|()| world.insert(entity, A(0)))
            .unwrap(),
        (4, Some(entity)) => world.enable(entity).unwrap(),
        (0, Some(entity)) => world.despawn(entity).unwrap(),
        (3, _) => game.disable::<Counter>(),
        (5, _) => game.enable::<Counter>(),
        _ => {}
    }
    game.update(world).unwrap();
    take_notes(world)
}

#[test]
fn from_every_frame_a_replay_shows_systems_the_same() {
    on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let (snapshots, seen): (Vec<Snapshot>, Vec<_>) = (0..24)
            .map(|_| (game.snapshot(&world).unwrap(), frame(&mut game, &mut world)))
            .unzip();
        for kind in ["changed", "entered", "left", "Ping", "activated", "greeted"] {
            assert!(
                seen.iter()
                    .flatten()
                    .filter(|note| note.starts_with(kind))
                    .count()
                    > 1,
                "{kind}"
            );
        }
        // In steps of 7, so that it jumps both back and forth.
        for start in (0..24).map(|step| step * 7 % 24) {
            game.restore(&mut world, &snapshots[start]).unwrap();
            for (index, expected) in seen.iter().enumerate().skip(start).take(6) {
                assert_eq!(
                    &frame(&mut game, &mut world),
                    expected,
                    "frame {index}, from {start}"
                );
            }
        }
        seen
    });
}

solver! { Watcher { jobs { watch } } }

#[test]
fn a_restore_reports_nothing_to_the_solver_that_made_it() {
    let mut world = World::new();
    let mut game = Watcher::new(&mut world).unwrap();
    let entity = world.spawn(A(0));
    game.update(&mut world).unwrap();
    take_notes(&mut world);
    let snapshot = game.snapshot(&world).unwrap();
    world.despawn(entity).unwrap();
    world.spawn(A(1));
    game.update(&mut world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(take_notes(&mut world), [""; 0]);
}

#[test]
fn another_solver_sees_who_entered_and_left_what_came_back_and_every_later_change() {
    let (mut world, mut game) = idle();
    let (old, kept) = (world.spawn(A(0)), world.spawn(A(0)));
    let mut other = Watcher::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    let young = world.spawn(A(0));
    world.despawn(old).unwrap();
    (0..5).for_each(|_| other.update(&mut world).unwrap());

    game.restore(&mut world, &snapshot).unwrap();
    world.get_mut::<A>(kept).unwrap().0 = 1;
    other.update(&mut world).unwrap();
    assert_eq!(
        take_notes(&mut world),
        [
            format!("changed {old}"),
            format!("changed {kept}"),
            format!("entered {old}"),
            format!("left {young}")
        ]
    );
}

#[test]
fn a_solver_that_is_younger_than_the_snapshot_keeps_its_change_records() {
    let (mut world, mut game) = idle();
    let entities = world.spawn_batch([A(0), A(1)]);
    let snapshot = game.snapshot(&world).unwrap();
    let mut younger = Watcher::new(&mut world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    younger.update(&mut world).unwrap();
    take_notes(&mut world);
    world.insert(entities[1], (A(2), B(2))).unwrap();
    younger.update(&mut world).unwrap();
    assert_eq!(take_notes(&mut world), [format!("changed {}", entities[1])]);
}

#[test]
fn systems_that_the_world_keeps_go_back_and_forth_with_it() {
    let (mut world, mut game) = idle();
    let step = |world: &mut World| {
        world.run_system::<Counter>(()).unwrap();
        world.run_system::<listen>(()).unwrap();
        world.run_system::<watch>(()).unwrap();
        take_notes(world)
    };
    let (snapshots, seen): (Vec<_>, Vec<_>) = (0..3)
        .map(|_| (game.snapshot(&world).unwrap(), step(&mut world)))
        .unzip();
    assert_eq!(seen[1], ["Ping(2) at 0ns", "changed 1v1", "entered 1v1"]);
    for index in [1, 0, 2] {
        game.restore(&mut world, &snapshots[0]).unwrap();
        game.restore(&mut world, &snapshots[index]).unwrap();
        assert_eq!(step(&mut world), seen[index]);
    }
}

#[test]
fn transient_state_stays_and_other_state_comes_back_even_if_it_is_not_send() {
    #[derive(Default)]
    struct Meter(u32);
    #[system(transient)]
    impl Meter {
        fn update(&mut self) {
            self.0 += 1;
        }
    }
    #[derive(Clone, Default)]
    struct Local(u32, Rc<Cell<u32>>);
    #[solver_action]
    impl Local {
        fn update(&mut self) {
            self.0 += 1;
        }
    }
    solver! { Mixed { jobs { Meter } on_jobs_complete { Local } } }

    let mut world = World::new();
    let mut game = Mixed::new(&mut world).unwrap();
    let snapshot: ecs::SnapshotOf<Mixed> = game.snapshot(&world).unwrap();
    (0..3).for_each(|_| game.update(&mut world).unwrap());
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(game.system_mut::<Meter>().0, 4);
    assert_eq!(game.system_mut::<Local>().0, 1);
    drop(snapshot);
    assert_eq!(Rc::strong_count(&game.system_mut::<Local>().1), 1);
}
