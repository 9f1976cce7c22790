//! What a checksum covers, and what it does not.

use std::collections::HashMap;
use std::time::Duration;

use ecs::prelude::*;

use crate::town::*;
use crate::{fresh, saved};

type Change = fn(&mut Town, &mut World);

fn after(change: Change) -> u64 {
    let (mut world, mut game) = busy();
    change(&mut game, &mut world);
    game.checksum(&world).unwrap()
}

#[test]
fn each_kind_of_state_counts() {
    let changes: [Change; 16] = [
        |_, _| {},
        |_, world| world.get_mut::<Health>(named(world, "ann")).unwrap().max += 1,
        |_, world| world.remove::<Burning>(named(world, "bob")).unwrap(),
        |_, world| world.set_seed(8),
        |_, world| world.advance_time(Duration::ZERO),
        |_, world| world.resource_mut::<Night>().unwrap().0 = false,
        |_, world| world.send(Bell(0)),
        |_, world| world.set_state(Speed::Slow),
        |_, world| world.move_child(named(world, "hat"), 0).unwrap(),
        |_, world| {
            world
                .link(named(world, "cy"), named(world, "bob"), Friends(0.6))
                .unwrap()
        },
        |_, world| {
            world
                .pairs::<&mut Peers, (), ()>()
                .unwrap()
                .for_each(|it, (), ()| it.0 += 1)
        },
        |game, _| game.enable::<plague>(),
        |game, _| game.system_mut::<Clerk>().days += 1,
        |_, world| _ = world.forget_system::<audit>(),
        // The next id differs.
        |_, world| {
            let entity = world.spawn(ecs::Name::new(""));
            world.despawn(entity).unwrap();
        },
        // The order of the links differs.
        |_, world| {
            let [ann, cy] = ["ann", "cy"].map(|it| named(world, it));
            let data = world.unlink::<Serves>(cy, ann).unwrap().unwrap();
            world.link(cy, ann, data).unwrap();
        },
    ];
    let sums = changes.map(after);
    for (position, sum) in sums.iter().enumerate() {
        assert!(!sums[..position].contains(sum), "change {position}");
    }
}

#[test]
fn change_records_readers_indexes_and_transient_values_do_not_count() {
    #[index]
    fn by_guild(guild: &Guild) -> u8 {
        guild.0
    }
    let changes: [Change; 6] = [
        |_, world| _ = world.get_mut::<Health>(named(world, "ann")),
        |_, world| _ = world.resource_mut::<Night>(),
        |_, world| world.get_mut::<Path>(named(world, "ann")).unwrap().0 = 1,
        |_, world| _ = world.lookup::<by_guild>(),
        |game, _| game.set_executor(Executor::Parallel),
        |game, world| {
            let snapshot = game.snapshot(world).unwrap();
            frame(game, world);
            game.restore(world, &snapshot).unwrap();
        },
    ];
    assert_eq!(changes.map(after), [after(|_, _| {}); 6]);
}

#[test]
fn peers_agree_although_only_one_draws_and_listens() {
    let [server, client] = [false, true].map(|is_client| {
        let (mut world, mut game) = busy();
        let _hits = is_client.then(|| world.event_reader::<Hit>());
        for _ in 0..9 {
            frame(&mut game, &mut world);
            (0..2 * u8::from(is_client)).for_each(|_| game.graphics(&mut world).unwrap());
        }
        game.checksum(&world).unwrap()
    });
    assert_eq!(server, client);
}

saved! {
    #[component] struct Sample { single: f32, double: f64, size: usize, lists: [Vec<u8>; 2], map: HashMap<u8, u8> }
}
solver! { Game { stores(Sample) } }

fn sum_of(change: impl FnOnce(&mut Sample)) -> u64 {
    let (mut world, game) = fresh!(Game);
    let mut sample = Sample {
        single: 0.0,
        double: f64::NAN,
        size: 7,
        lists: [vec![1], vec![]],
        map: (0..40).zip(1..).collect(),
    };
    change(&mut sample);
    world.spawn(sample);
    game.checksum(&world).unwrap()
}

#[test]
fn nans_and_zeros_count_alike_and_the_order_of_a_map_does_not_count() {
    let plain = sum_of(|_| {});
    assert_eq!(
        sum_of(|it| (it.single, it.double) = (-0.0, -f64::from_bits(0x7ff0_0000_0000_0001))),
        plain
    );
    assert_eq!(
        sum_of(|it| it.map = (0..40).rev().map(|key| (key, key + 1)).collect()),
        plain
    );
    assert_ne!(sum_of(|it| it.map.extend([(1, 3), (2, 2)])), plain);
    assert_ne!(sum_of(|it| it.single = f32::from_bits(1)), plain);
    assert_ne!(sum_of(|it| it.double = f64::INFINITY), plain);
    assert_ne!(sum_of(|it| it.lists.swap(0, 1)), plain);
}

/// It may change between releases, but not between processes or targets.
#[test]
fn the_number_is_pinned() {
    assert_eq!(
        [sum_of(|_| {}), after(|_, _| {})],
        [12_539_502_248_654_080_881, 15_387_023_655_410_095_299]
    );
}

#[test]
fn the_first_difference_between_two_worlds_is_named() {
    use crate::town::{Health, busy, named};
    let [(world, game), (mut other, peer)] = [busy(), busy()];
    let difference = |other: &World| game.first_difference(&world, &peer, other).unwrap();
    assert_eq!(difference(&other), None);
    let bob = named(&other, "bob");
    other.get_mut::<Health>(bob).unwrap().now += 1;
    assert_eq!(
        difference(&other),
        Some(format!("`Health` of {bob:?} differs"))
    );
    assert!(game.first_difference(&world, &peer, &world).is_err());
}
