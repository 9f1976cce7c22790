//! Parameters that collect or draw, inside a `ParamSet`.

use ecs::prelude::*;
use ecs_tests::panic_of;
use rand::RngExt;

use crate::{Hit, Number, Ping, Red, Trail, all_differ, crowd, hit};

#[test]
fn the_world_sees_what_the_other_members_have_collected() {
    type Members<'w> = (
        Commands<'w>,
        EventWriter<'w, Ping>,
        Reduce<'w, Trail>,
        &'w mut World,
    );
    #[system]
    fn act(mut set: ParamSet<Members>) {
        let mut pings = set.p3().event_reader::<Ping>();
        let mut ids = Vec::new();
        for round in 0..40 {
            ids.push(set.p0().spawn(Red));
            set.p1().send(Ping(round));
            set.p2().0.push(round);
            let world = set.p3();
            ids.push(world.spawn(Red));
            assert!(pings.read(world).eq([&Ping(round)]));
            assert_eq!(Trail::take(world), [round]);
        }
        ids.push(set.p0().spawn(Red));
        set.p2().0.extend(ids.iter().map(|it| it.to_bits()));
    }
    on_every_route!(act, |world, run| {
        run(world).unwrap();
        let ids = Trail::take(world);
        assert!(all_differ(&ids));
        assert_eq!((ids.len(), world.query::<&Red>().count()), (81, 81));
        ids
    });
}

#[test]
fn a_set_in_a_per_entity_job_keeps_row_order() {
    #[system]
    fn act(number: &Number, mut set: ParamSet<(Commands, Reduce<Trail>, Res<Trail>)>) {
        set.p0().spawn(Number(number.0 + 1000));
        set.p1().0.push(number.0);
        assert_eq!(set.p2().0.len() as u64, number.0 + 1);
    }
    on_every_route!(act, |world, run| {
        crowd(world, 100);
        run(world).unwrap();
        let all = Vec::from_iter(
            world
                .query::<(Entity, &Number)>()
                .iter()
                .map(|(id, it)| (id, it.0)),
        );
        assert!(
            all.iter()
                .map(|it| it.1)
                .filter(|it| *it >= 1000)
                .eq(1000..1100)
        );
        all
    });
}

#[test]
fn a_reader_in_the_same_set_sees_what_the_writer_has_sent() {
    #[system]
    fn act(mut set: ParamSet<(EventWriter<Ping>, EventReader<Ping>)>, mut trail: ResMut<Trail>) {
        set.p0().send(Ping(1));
        trail.0.extend(set.p1().read().map(|it| it.0));
    }
    on_every_route!(act, |world, run| {
        run(world).unwrap();
        assert_eq!(Trail::take(world), [1]);
    });
}

#[test]
fn events_that_a_reader_beside_the_set_has_borrowed_stay_where_they_are() {
    #[system]
    fn act(mut pings: EventReader<Ping>, mut set: ParamSet<(EventWriter<Ping>, ResMut<Trail>)>) {
        for ping in pings.read() {
            set.p0().send_batch((0..10).map(Ping));
            set.p1().0.push(ping.0);
        }
        assert!(pings.is_empty());
    }
    on_every_route!(act, |world, run| {
        (7..9).for_each(|it| world.send(Ping(it)));
        (0..2).for_each(|_| run(world).unwrap());
        assert!((7..9).chain(0..10).chain(0..10).eq(Trail::take(world)));
    });
}

#[test]
fn mail_stays_where_it_is_while_a_set_sends_more() {
    #[system]
    fn act(to: Entity, hits: Inbox<Hit>, mut set: ParamSet<(EventWriter<Hit>, ResMut<Trail>)>) {
        for hit in &hits {
            set.p0().send_batch([Hit { to, amount: 0 }; 100]);
            set.p1().0.push(hit.amount);
        }
    }
    on_every_route!(act, |world, run| {
        let all = crowd(world, 3);
        (0..3).for_each(|it| hit(world, all[it], it as u64 + 1));
        run(world).unwrap();
        assert_eq!(Trail::take(world), [1, 2, 3]);
        run(world).unwrap();
        assert_eq!(Trail::take(world), [0; 300]);
    });
}

#[test]
fn each_loan_of_a_random_has_a_stream_of_its_own_that_follows_the_entity() {
    #[system]
    fn act(_: &Number, mut set: ParamSet<(Random, ParamSet<(Random,)>)>, mut trail: Reduce<Trail>) {
        for _ in 0..2 {
            trail.0.push(set.p0().random());
            let mut inner = set.p1();
            trail
                .0
                .extend([inner.p0().random::<u64>(), inner.p0().random()]);
        }
    }
    let draws = |hidden: usize| {
        on_every_route!(act, |world, run| {
            let all = crowd(world, 10);
            all[..hidden]
                .iter()
                .for_each(|it| world.disable(*it).unwrap());
            run(world).unwrap();
            Trail::take(world)
        })
    };
    let all = draws(0);
    assert!(all.len() == 60 && all_differ(&all));
    assert_eq!(draws(5), all[30..]);
}

#[test]
fn a_set_that_reaches_nothing_of_the_world_works_while_that_is_swapped() {
    #[system]
    fn act(world: &mut World, mut set: ParamSet<(Local<u64>, Random, Scratch<u8>)>) {
        let mut real = std::mem::take(world);
        *set.p0() += 1;
        set.p2().push(0);
        let trail = vec![*set.p0(), set.p2().len() as u64, set.p1().random()];
        real.insert_resource(Trail(trail));
        *world = real;
    }
    on_every_route!(act, |world, run| {
        let [first, second] = [(); 2].map(|()| {
            run(world).unwrap();
            Trail::take(world)
        });
        assert_eq!([&first[..2], &second[..2]], [[1, 0], [2, 0]]);
        assert_ne!(first[2], second[2]);
    });
}

#[test]
fn nothing_that_was_collected_reaches_a_world_that_was_swapped_in() {
    #[system]
    fn act(mut set: ParamSet<(Commands, EventWriter<Ping>, Reduce<Trail>, &mut World)>) {
        set.p0().spawn(Red);
        set.p1().send(Ping(1));
        set.p2().0.push(1);
        *set.p3() = World::new();
        set.p1().send(Ping(2));
    }
    on_every_route!(act, |world, run| {
        assert!(panic_of(|| run(world)).contains("swapped the world"));
        assert!(world.is_empty() && world.resource::<Trail>().is_none());
        assert_eq!(world.spawn(()), World::new().spawn(()));
    });
}
