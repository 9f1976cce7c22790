//! What changes a stream of `Random`, and what does not.

use std::time::Duration;

use ecs::prelude::*;
use ecs_tests::{on_every_executor, sorted};
use rand::RngExt;
use rand::seq::SliceRandom;

use crate::{Blue, Number, Open, Probe, Red, Trail, all_differ, crowd, is_open};

/// Declares systems that note one draw for each `Number`.
macro_rules! drawing {
    ($(#[$how:meta] $name:ident;)*) => {$(
        #[$how]
        pub(crate) fn $name(_: &Number, mut random: Random, mut trail: Reduce<Trail>) {
            trail.0.push(random.random());
        }
    )*};
}

drawing! {
    #[system] draw;
    #[system] other;
    #[system(name = "draw")] renamed;
}

mod moved {
    use super::*;

    drawing! { #[system] draw; }
}

/// The draws of these jobs on one entity, in so many updates.
macro_rules! draws {
    ($updates:literal of $($jobs:tt)*) => {{
        solver! { Game { jobs { $($jobs)* } } }
        on_every_executor(|executor| {
            let mut world = World::new();
            world.spawn(Number(0));
            let mut game = start!(Game, &mut world, executor);
            for _ in 0..$updates {
                world.advance_time(Duration::from_secs(1));
                game.update(&mut world).unwrap();
            }
            Trail::take(&mut world)
        })
    }};
}

#[test]
fn every_entity_has_another_stream_in_every_run() {
    let draws = on_every_route!(draw, |world, run| {
        crowd(world, 700);
        (0..3).for_each(|_| run(world).unwrap());
        Trail::take(world)
    });
    assert!(draws.len() == 2100 && all_differ(&draws));
}

#[test]
fn a_stream_does_not_depend_on_the_row_or_on_other_entities() {
    let draws = |is_shuffled: bool| {
        on_every_route!(draw, |world, run| {
            let all = crowd(world, 100);
            if is_shuffled {
                world.despawn(all[0]).unwrap();
                world.insert(all[1], (Red, Blue)).unwrap();
            }
            run(world).unwrap();
            let draws = Trail::take(world);
            let rows = world.query::<&Number>();
            sorted(rows.iter().map(|it| it.0).zip(draws))
        })
    };
    assert_eq!(draws(true), draws(false)[1..]);
}

#[test]
fn the_next_owner_of_a_slot_has_another_stream() {
    let draws = [0, 1, 2].map(|deaths| {
        on_every_route!(draw, |world, run| {
            for _ in 0..deaths {
                let entity = world.spawn(());
                world.despawn(entity).unwrap();
            }
            world.spawn(Number(0));
            run(world).unwrap();
            Trail::take(world)
        })
    });
    assert!(all_differ(&draws));
}

#[test]
fn other_systems_and_their_order_do_not_change_a_stream() {
    let (alone, others) = (draws!(1 of draw), draws!(1 of other));
    assert_ne!(alone, others);
    assert_eq!(draws!(1 of draw, other), [alone[0], others[0]]);
    assert_eq!(draws!(1 of other, draw), [others[0], alone[0]]);
}

#[test]
fn a_system_keeps_its_stream_in_another_module_and_under_its_old_name() {
    let expected = draws!(2 of draw);
    assert_eq!(draws!(2 of moved::draw), expected);
    assert_eq!(draws!(2 of renamed), expected);
}

#[test]
fn namesakes_have_different_streams_whatever_their_order() {
    let both = draws!(1 of draw, moved::draw);
    assert_eq!(draws!(1 of moved::draw, draw), [both[1], both[0]]);
    assert!(all_differ(&draws!(1 of draw, moved::draw, renamed)));

    let mut world = World::new();
    world.spawn(Number(0));
    world.run_system::<draw>(()).unwrap();
    world.run_system::<moved::draw>(()).unwrap();
    world.run_system::<renamed>(()).unwrap();
    assert!(all_differ(&Trail::take(&mut world)));
}

#[test]
fn each_instance_of_a_generic_system_has_its_own_stream() {
    #[system]
    fn roll<T: Component, const N: u8>(_: Query<&T>, mut random: Random, mut trail: ResMut<Trail>) {
        trail.0.push(random.random());
    }
    let all = draws!(1 of roll::<Red, 0>, roll::<Red, 1>, roll::<Blue, 0>);
    assert!(all_differ(&all));
    assert_eq!(draws!(1 of roll::<Blue, 0>), all[2..]);
}

#[test]
fn each_method_and_each_parameter_has_its_own_stream() {
    #[derive(Default)]
    struct Dice;
    #[system]
    impl Dice {
        fn pre(&self, mut a: Random, mut b: Random, mut trail: ResMut<Trail>) {
            trail.0.extend([a.random::<u64>(), b.random()]);
        }
        fn for_each(&self, _: &Number, mut a: Random, mut b: Random, mut trail: Reduce<Trail>) {
            trail.0.extend([a.random::<u64>(), b.random()]);
        }
        fn post(&self, mut a: Random, mut b: Random, mut trail: ResMut<Trail>) {
            trail.0.extend([a.random::<u64>(), b.random()]);
        }
    }
    let draws = draws!(2 of Dice);
    assert!(draws.len() == 12 && all_differ(&draws));
}

#[contract]
trait Weapon {}
impl<T: Component> Weapon for T {}
#[component(implements(Weapon))]
struct Axe;
#[component(sparse, implements(Weapon))]
struct Bow;
#[component(implements(Weapon))]
struct Club;

mod imported {
    use super::*;

    #[component(implements(Weapon))]
    pub struct Club;
}

#[test]
fn each_implementer_has_its_own_stream_whichever_others_the_entity_has() {
    #[system]
    fn swing(_: &dyn Weapon, mut random: Random, mut trail: Reduce<Trail>) {
        trail.0.push(random.random());
    }
    let draws = |spawn: fn(&mut World) -> Entity| {
        on_every_route!(swing, |world, run| {
            spawn(world);
            run(world).unwrap();
            Trail::take(world)
        })
    };
    let all = draws(|world| world.spawn((Club, Bow, Axe)));
    assert!(all.len() == 3 && all_differ(&all));
    assert_eq!(draws(|world| world.spawn(Club)), all[2..]);
    assert_eq!(draws(|world| world.spawn(Bow)), all[1..2]);
    let namesakes = draws(|world| world.spawn((Club, Bow, imported::Club)));
    assert!(namesakes.len() == 3 && all_differ(&namesakes));
}

#[test]
fn each_step_of_a_loop_and_each_place_counts_as_a_run() {
    let expected = draws!(4 of draw);
    assert!(all_differ(&expected));
    assert_eq!(draws!(1 of repeat(4) { draw }), expected);
    assert_eq!(draws!(1 of fixed(4) { draw }), expected);
    assert_eq!(draws!(2 of draw, draw.again()), expected);
}

#[test]
fn a_run_that_is_skipped_does_not_count() {
    #[system(name = "draw")]
    fn picky(_: &Number, mut random: Random, _: Single<&Red>, mut trail: Reduce<Trail>) {
        trail.0.push(random.random());
    }
    solver! { Game { jobs { when(is_open) { picky } } } }
    let draws = on_every_executor(|executor| {
        let mut world = World::new();
        let entity = world.spawn((Number(0), Red));
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world).unwrap();
        world.insert_resource(Open(true));
        game.update(&mut world).unwrap();
        game.disable::<picky>();
        game.update(&mut world).unwrap();
        game.enable::<picky>();
        world.remove::<Red>(entity).unwrap();
        game.update(&mut world).unwrap();
        world.insert(entity, Red).unwrap();
        game.update(&mut world).unwrap();
        Trail::take(&mut world)
    });
    assert_eq!(draws, draws!(2 of draw));
}

#[test]
fn each_place_of_a_condition_has_its_own_stream() {
    #[condition]
    fn lucky(mut random: Random, probe: Res<Probe>) -> bool {
        probe.note(random.random());
        true
    }
    solver! { Game { jobs { when(lucky) { when(lucky) { draw } } } } }
    let draws = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = start!(Game, &mut world, executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        Probe::take(&world)
    });
    assert!(draws.len() == 4 && all_differ(&draws));
}

#[test]
fn the_seed_is_zero_until_it_is_set_and_counts_from_the_next_run() {
    let draws = |seeds: [Option<u64>; 2]| {
        on_every_route!(draw, |world, run| {
            world.spawn(Number(0));
            for seed in seeds {
                seed.into_iter().for_each(|seed| world.set_seed(seed));
                run(world).unwrap();
            }
            Trail::take(world)
        })
    };
    let (zero, one) = (draws([None, None]), draws([Some(1), None]));
    assert!(all_differ(&[zero.clone(), one.clone()].concat()));
    assert_eq!(draws([Some(0), Some(1)]), [zero[0], one[1]]);
}

/// Each bit, and its change from one draw to a near one, is set about half of the time.
fn assert_unrelated(draws: &[u64]) {
    for distance in [0, 1, 2, 64] {
        let pairs = draws.iter().zip(&draws[distance..]);
        let words = Vec::from_iter(pairs.map(|(a, b)| if distance == 0 { *a } else { a ^ b }));
        for bit in 0..64 {
            let ones = words.iter().filter(|it| *it >> bit & 1 == 1).count() as f64;
            let deviations = (2.0 * ones - words.len() as f64) / (words.len() as f64).sqrt();
            assert!(deviations.abs() < 4.5, "bit {bit} at distance {distance}");
        }
    }
}

#[test]
fn neighbouring_ids_seeds_and_runs_give_first_values_that_look_unrelated() {
    let mut world = World::new();
    crowd(&mut world, 4096);
    world.run_system::<draw>(()).unwrap();
    assert_unrelated(&Trail::take(&mut world));

    world.clear();
    world.spawn(Number(0));
    (0..2048).for_each(|_| world.run_system::<draw>(()).unwrap());
    assert_unrelated(&Trail::take(&mut world));

    let first_draw = |seed| {
        let mut world = World::new();
        world.set_seed(seed);
        world.spawn(Number(0));
        world.run_system::<draw>(()).unwrap();
        Trail::take(&mut world)[0]
    };
    assert_unrelated(&Vec::from_iter((0..2048).map(first_draw)));
}

#[test]
fn the_rest_of_rand_works_on_it() {
    #[system]
    fn deal(mut random: Random, mut trail: ResMut<Trail>) {
        trail.0.extend(0..52);
        trail.0.shuffle(&mut random);
        let mut bytes = [0_u8; 21];
        random.fill(&mut bytes);
        assert_ne!(bytes[16..], [0; 5]);
    }
    let cards = draws!(1 of deal);
    assert!(!cards.is_sorted() && sorted(cards).into_iter().eq(0..52));
}

/// A change here changes the course of every user's simulation, so it belongs in the changelog.
#[test]
fn the_streams_are_the_same_in_every_build() {
    let draws = on_every_route!(draw, |world, run| {
        world.set_seed(42);
        crowd(world, 2);
        (0..2).for_each(|_| run(world).unwrap());
        Trail::take(world)
    });
    assert_eq!(
        draws,
        [
            1722332493752146041,
            16725819190481820918,
            12948975884618684823,
            5177151571233365442
        ]
    );
}
