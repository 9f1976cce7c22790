//! `Inbox` and `#[target]`.

use ecs::prelude::*;
use ecs_tests::on_every_executor;

use crate::{Blue, Hit, Number, Open, Red, Trail, crowd, hit, is_open};

/// Notes the entity's number, and then its amounts.
fn note(number: &Number, hits: &Inbox<Hit>, trail: &mut Trail) {
    trail.0.push(number.0);
    trail.0.extend(hits.iter().map(|hit| hit.amount));
}

#[system]
fn receive(me: Entity, number: &Number, hits: Inbox<Hit>, mut trail: Reduce<Trail>) {
    assert!(!hits.is_empty() && hits.iter().rev().all(|hit| hit.to == me));
    assert_eq!(hits.len(), hits.iter().count());
    note(number, &hits, &mut trail);
}

#[test]
fn each_target_is_called_once_in_row_order_with_its_mail_in_the_order_sent() {
    for (rows, letters) in [(1, 300), (5, 0), (40, 30), (40, 700), (2100, 600)] {
        on_every_route!(receive, |world, run| {
            let (all, mut random) = (crowd(world, rows), fastrand::Rng::with_seed(rows));
            for _ in 0..2 {
                let mut mail = vec![Vec::new(); all.len()];
                for amount in 10_000..10_000 + letters {
                    let to = random.usize(..all.len());
                    hit(world, all[to], amount);
                    mail[to].push(amount);
                }
                run(world).unwrap();
                let calls = (0..).zip(mail).filter(|(_, mail)| !mail.is_empty());
                let expected = calls.flat_map(|(number, mail)| [vec![number], mail].concat());
                assert_eq!(Trail::take(world), Vec::from_iter(expected));
            }
        });
    }
}

#[test]
fn mail_for_the_dead_the_disabled_and_those_that_do_not_match_is_used_up() {
    on_every_route!(receive, |world, run| {
        let (all, stranger) = (crowd(world, 4), world.spawn(Red));
        all.iter().for_each(|it| hit(world, *it, 10));
        hit(world, stranger, 10);
        hit(world, Entity::from_bits(u64::MAX).unwrap(), 10);
        world.despawn(all[0]).unwrap();
        world.spawn(Number(5));
        world.disable(all[1]).unwrap();
        run(world).unwrap();
        assert_eq!(Trail::take(world), [2, 10, 3, 10]);

        world.enable(all[1]).unwrap();
        world.insert(stranger, Number(6)).unwrap();
        run(world).unwrap();
        assert_eq!(Trail::take(world), []);
    });
}

#[test]
fn an_inbox_alone_makes_a_system_per_entity() {
    #[system]
    fn count(hits: Inbox<Hit>, mut trail: Reduce<Trail>) {
        trail.0.push(hits.len() as u64);
    }
    on_every_route!(count, |world, run| {
        let all = [world.spawn(()), world.spawn(Red), world.spawn(Blue)];
        [2, 0, 2].into_iter().for_each(|it| hit(world, all[it], 0));
        run(world).unwrap();
        assert_eq!(Trail::take(world), [1, 2]);
    });
}

#[test]
fn sparse_terms_and_filters_choose_among_the_targets() {
    #[component(sparse)]
    struct Shield(u64);
    #[component(sparse)]
    struct Asleep;
    #[system(without(Asleep, Red))]
    fn absorb(shield: &mut Shield, hits: Inbox<Hit>) {
        shield.0 += hits.into_iter().map(|hit| hit.amount).sum::<u64>();
    }
    on_every_route!(absorb, |world, run| {
        let all = crowd(world, 7);
        for index in [1, 2, 3, 4, 6] {
            world.insert(all[index], Shield(0)).unwrap();
        }
        world.insert(all[2], Asleep).unwrap();
        all[..6].iter().for_each(|it| hit(world, *it, 5));
        run(world).unwrap();
        let shields = all.iter().filter_map(|it| world.get::<Shield>(*it));
        assert!(shields.map(|it| it.0).eq([5, 0, 0, 5, 0]));
    });
}

#[test]
fn each_implementer_of_a_bare_contract_gets_the_mail() {
    #[contract]
    trait Armour {
        fn label(&self) -> u64;
    }
    #[component(implements(Armour))]
    struct Boots;
    #[component(sparse, implements(Armour))]
    struct Helmet;
    impl Armour for Boots {
        fn label(&self) -> u64 {
            1
        }
    }
    impl Armour for Helmet {
        fn label(&self) -> u64 {
            2
        }
    }
    #[system]
    fn dent(armour: &dyn Armour, hits: Inbox<Hit>, mut trail: Reduce<Trail>) {
        note(&Number(armour.label()), &hits, &mut trail);
    }
    on_every_route!(dent, |world, run| {
        let (both, one) = (world.spawn((Helmet, Boots)), world.spawn(Boots));
        let none = world.spawn(());
        for (to, amount) in [(one, 10), (both, 20), (none, 30), (both, 40)] {
            hit(world, to, amount);
        }
        run(world).unwrap();
        assert_eq!(Trail::take(world), [1, 20, 40, 2, 20, 40, 1, 10]);
    });
}

#[test]
fn a_change_filter_chooses_among_the_targets() {
    #[system(changed(Number))]
    fn fresh(number: &Number, hits: Inbox<Hit>, mut trail: Reduce<Trail>) {
        note(number, &hits, &mut trail);
    }
    on_every_route!(fresh, |world, run| {
        let all = crowd(world, 4);
        run(world).unwrap();
        world.get_mut::<Number>(all[0]).unwrap().0 = 8;
        world.get_mut::<Number>(all[2]).unwrap().0 = 9;
        all[1..].iter().for_each(|it| hit(world, *it, 10));
        run(world).unwrap();
        assert_eq!(Trail::take(world), [9, 10]);
    });
}

#[test]
fn only_the_targets_count_as_changed() {
    #[system]
    fn hurt(number: &mut Number, hits: Inbox<Hit>) {
        number.0 += 1000 * hits.len() as u64;
    }
    #[system(changed(Number))]
    fn watch(number: &Number, mut trail: Reduce<Trail>) {
        trail.0.push(number.0);
    }
    solver! { Game { jobs { hurt, watch } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let all = crowd(&mut world, 900);
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world).unwrap();
        assert_eq!(Trail::take(&mut world).len(), 900);
        for index in [899, 3, 460] {
            hit(&mut world, all[index], 0);
        }
        game.update(&mut world).unwrap();
        assert_eq!(Trail::take(&mut world), [1003, 1460, 1899]);
    });
}

#[test]
fn mail_is_missed_under_a_false_when_and_while_the_system_is_disabled() {
    solver! { Game { jobs { when(is_open) { receive } } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let target = world.spawn(Number(0));
        let mut game = start!(Game, &mut world, executor);
        for amount in 1..=5 {
            world.insert_resource(Open(amount != 2));
            match amount {
                4 => game.disable::<receive>(),
                _ => game.enable::<receive>(),
            }
            hit(&mut world, target, amount);
            game.update(&mut world).unwrap();
        }
        // The fifth was sent before the update that found the system enabled again.
        game.update(&mut world).unwrap();
        hit(&mut world, target, 6);
        game.update(&mut world).unwrap();
        let trail = Trail::take(&mut world);
        assert_eq!(trail, [0, 1, 0, 3, 0, 5, 0, 6]);
    });
}

#[system]
fn wait(hits: Inbox<Hit>, number: &Number, _: Single<&Red>, mut trail: Reduce<Trail>) {
    note(number, &hits, &mut trail);
}

#[test]
fn mail_waits_while_a_single_skips_the_system() {
    on_every_route!(wait, |world, run| {
        let target = world.spawn(Number(0));
        for amount in [1, 2] {
            hit(world, target, amount);
            run(world).unwrap();
        }
        world.insert(target, Red).unwrap();
        (0..2).for_each(|_| run(world).unwrap());
        assert_eq!(Trail::take(world), [0, 1, 2]);
    });
}

#[test]
fn mail_that_was_waiting_outlasts_a_time_in_which_the_rest_is_missed() {
    solver! { Game { jobs { when(is_open) { wait } } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let target = world.spawn(Number(0));
        let mut game = start!(Game, &mut world, executor);
        for amount in 1..=5 {
            world.insert_resource(Open(amount != 2));
            if amount == 4 {
                world.insert(target, Red).unwrap();
            }
            hit(&mut world, target, amount);
            game.update(&mut world).unwrap();
        }
        assert_eq!(Trail::take(&mut world), [0, 1, 3, 4, 0, 5]);
    });
}

#[test]
fn mail_that_a_system_sends_to_its_own_inbox_comes_on_its_next_run() {
    #[component]
    struct Next(Entity);
    #[system]
    fn relay(
        number: &Number,
        next: &Next,
        hits: Inbox<Hit>,
        mut out: EventWriter<Hit>,
        mut trail: Reduce<Trail>,
    ) {
        for hit in &hits {
            out.send_batch([Hit { to: next.0, ..*hit }; 2]);
        }
        trail.0.extend([number.0, hits.len() as u64]);
    }
    on_every_route!(relay, |world, run| {
        let all = crowd(world, 50);
        for (index, entity) in all.iter().enumerate() {
            world.insert(*entity, Next(all[(index + 1) % 50])).unwrap();
        }
        [0, 30].into_iter().for_each(|it| hit(world, all[it], 0));
        for step in 0..9 {
            run(world).unwrap();
            assert_eq!(Trail::take(world), [step, 1 << step, 30 + step, 1 << step]);
        }
    });
}

#[test]
fn an_inbox_is_one_reader_among_others_and_gets_mail_for_an_entity_that_was_just_spawned() {
    #[system]
    fn greet(mut commands: Commands, mut hits: EventWriter<Hit>) {
        let to = commands.spawn(Number(1));
        hits.send(Hit { to, amount: 10 });
    }
    #[system]
    fn also(_: Entity, hits: Inbox<Hit>, mut trail: Reduce<Trail>) {
        note(&Number(2), &hits, &mut trail);
    }
    #[system]
    fn overhear(mut hits: EventReader<Hit>, mut trail: ResMut<Trail>) {
        trail.0.extend(hits.read().map(|hit| hit.amount + 1));
    }
    solver! { Game { jobs { also, greet, receive, overhear } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = start!(Game, &mut world, executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        assert_eq!(Trail::take(&mut world), [1, 10, 11, 2, 10, 1, 10, 11]);
    });
}

#[test]
fn each_variant_of_an_enum_has_its_own_target() {
    #[event]
    enum Order {
        Follow(Entity, #[target] Entity),
        Rest {
            #[target]
            who: Entity,
        },
    }
    #[system]
    fn obey(number: &Number, orders: Inbox<Order>, all: Query<&Number>, mut trail: Reduce<Trail>) {
        trail.0.extend(orders.iter().map(|order| match order {
            Order::Follow(leader, _) => number.0 * 10 + all.get(*leader).unwrap().0,
            Order::Rest { .. } => number.0,
        }));
    }
    on_every_route!(obey, |world, run| {
        let all = crowd(world, 4);
        world.send(Order::Follow(all[1], all[3]));
        world.send(Order::Rest { who: all[2] });
        run(world).unwrap();
        assert_eq!(Trail::take(world), [2, 31]);
    });
}

#[test]
fn an_inbox_that_falls_behind_loses_the_oldest_mail_and_is_named() {
    #[event(max_backlog = 2)]
    struct Bill(#[target] Entity, u64);
    #[system]
    fn pay(_: Entity, bills: Inbox<Bill>, mut trail: Reduce<Trail>) {
        trail.0.extend(bills.iter().map(|bill| bill.1));
    }
    solver! { Game { jobs {} group monthly { pay } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let debtor = world.spawn(());
        let mut game = start!(Game, &mut world, executor);
        let mut errors = Vec::new();
        for amount in 0..20 {
            world.send(Bill(debtor, amount));
            errors.extend(game.update(&mut world).err());
        }
        assert_eq!((errors.len(), errors[0].failures()[0].system()), (1, "pay"));
        game.monthly(&mut world).unwrap();
        assert_eq!(Trail::take(&mut world), [17, 18, 19]);
    });
}
