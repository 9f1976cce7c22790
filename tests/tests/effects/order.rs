//! The order of commands, hooks and events, and the ids of spawns.

use ecs::prelude::*;
use ecs_tests::on_every_executor;

use crate::{Hit, Number, Ping, Trail, all_differ, crowd};

#[component(on_insert = announce)]
struct Child {
    label: u64,
    /// The one that the same row spawned before it.
    elder: Option<Entity>,
}

fn announce(child: &Child, _: Entity, commands: &mut Commands) {
    commands.send(Ping(child.label));
}

/// The labels of a row's children: none for most rows, and many for a few.
fn litter(number: u64) -> impl Iterator<Item = u64> {
    let count = match number {
        3 | 1400 => 150,
        _ => u64::from(number.is_multiple_of(37)),
    };
    (0..count).map(move |it| number * 1000 + it)
}

#[system]
fn breed(number: &Number, mut commands: Commands, mut born: EventWriter<Hit>) {
    let mut elder = None;
    for label in litter(number.0) {
        let to = commands.spawn(Child { label, elder });
        commands.queue(move |world| world.send(Ping(!label)));
        born.send(Hit { to, amount: label });
        elder = Some(to);
    }
}

#[test]
fn commands_hooks_and_events_come_in_row_order_and_each_id_names_its_entity() {
    for rows in [0, 1, 5, 33, 2100] {
        on_every_route!(breed, |world, run| {
            crowd(world, rows);
            let mut pings = world.event_reader::<Ping>();
            let mut born = world.event_reader::<Hit>();
            let labels = || (0..rows).flat_map(litter);
            let mut ids = Vec::new();
            for frame in 0..3 {
                run(world).unwrap();
                let expected = labels().flat_map(|it| [it, !it]);
                assert!(pings.read(world).map(|it| it.0).eq(expected));
                let born = Vec::from_iter(born.read(world).copied());
                assert!(born.iter().map(|it| it.amount).eq(labels()));
                for Hit { to, amount } in &born {
                    let child = world.get::<Child>(*to).unwrap();
                    let elder = ids.last().copied().filter(|_| amount % 1000 > 0);
                    assert_eq!((child.label, child.elder), (*amount, elder));
                    ids.push(*to);
                }
                // The next frame gets a mix of dead ids, of ids that were passed over, and of new ones.
                for birth in born.iter().skip(frame).step_by(2) {
                    world.despawn(birth.to).unwrap();
                }
            }
            ids.push(world.spawn(()));
            assert!(all_differ(&ids));
            ids
        });
    }
}

#[test]
fn the_last_row_has_the_last_word_on_an_entity() {
    #[component]
    struct Throne;
    #[component]
    struct Ruler(u64);
    #[system]
    fn claim(number: &Number, throne: Single<Entity, With<Throne>>, mut commands: Commands) {
        commands.remove::<Ruler>(*throne);
        commands.insert(*throne, Ruler(number.0));
    }
    on_every_route!(claim, |world, run| {
        crowd(world, 300);
        let throne = world.spawn(Throne);
        run(world).unwrap();
        assert_eq!(world.get::<Ruler>(throne).unwrap().0, 299);
    });
}

#[test]
fn the_effects_of_rows_come_between_those_of_pre_and_post() {
    #[derive(Default)]
    struct Framed;
    fn act(label: u64, commands: &mut Commands, pings: &mut EventWriter<Ping>) {
        commands.spawn(Child { label, elder: None });
        pings.send(Ping(label));
    }
    #[system]
    impl Framed {
        fn pre(&self, mut commands: Commands, mut pings: EventWriter<Ping>) {
            act(0, &mut commands, &mut pings);
        }
        fn for_each(&self, number: &Number, mut commands: Commands, mut pings: EventWriter<Ping>) {
            act(number.0 + 1, &mut commands, &mut pings);
        }
        fn post(&self, mut commands: Commands, mut pings: EventWriter<Ping>) {
            act(101, &mut commands, &mut pings);
        }
    }
    on_every_route!(Framed, |world, run| {
        crowd(world, 100);
        let mut pings = world.event_reader::<Ping>();
        run(world).unwrap();
        assert!(pings.read(world).map(|it| it.0).eq((0..102).chain(0..102)));
        Vec::from_iter(world.query::<Entity>().iter())
    });
}

#[test]
fn split_jobs_whose_commands_wait_together_get_different_ids() {
    #[system]
    fn spawn<const STEP: u64>(number: &Number, mut commands: Commands) {
        if number.0.is_multiple_of(STEP) {
            commands.spawn(());
        }
    }
    solver! { Game { jobs { spawn::<2>.deferred(), parallel { spawn::<3>, spawn::<100> } } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 300);
        let mut game = start!(Game, &mut world, executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        assert_eq!(world.len(), 300 + 2 * (150 + 100 + 3));
        Vec::from_iter(world.query::<Entity>().iter())
    });
}

#[test]
fn ids_that_were_passed_over_are_used_later() {
    on_every_route!(breed, |world, run| {
        crowd(world, 40);
        let mut born = world.event_reader::<Hit>();
        run(world).unwrap();
        let highest = born.read(world).map(|it| it.to).max().unwrap();
        let later = world.spawn_batch((0..1000).map(|_| ()));
        assert!(later.iter().all(|it| *it < highest));
    });
}

#[test]
fn a_system_reads_what_it_sent_on_its_next_run() {
    #[system]
    fn echo(mut heard: EventReader<Ping>, mut said: EventWriter<Ping>, mut trail: ResMut<Trail>) {
        for ping in heard.read() {
            said.send_batch([Ping(ping.0 * 2), Ping(ping.0 * 2 + 1)]);
            trail.0.push(ping.0);
        }
        assert!(heard.is_empty());
        heard.clear();
    }
    on_every_route!(echo, |world, run| {
        world.send(Ping(1));
        for first in (0..8).map(|it| 1 << it) {
            run(world).unwrap();
            assert_eq!(Trail::take(world), Vec::from_iter(first..2 * first));
        }
    });
}
