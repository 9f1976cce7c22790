//! The data of links: drops, panics and unusual layouts.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use ecs::prelude::*;
use ecs_tests::{Token, Tokens, panic_of};

use crate::*;

/// Its `Drop` panics if the flag is set.
#[relation(one_target, acyclic, despawn_with_target)]
struct Fragile(
    #[expect(dead_code, reason = "it is only dropped")] Token,
    bool,
);

impl Drop for Fragile {
    fn drop(&mut self) {
        assert!(!self.1, "it broke");
    }
}

#[test]
fn data_is_dropped_once_and_as_soon_as_its_link_ends() {
    let (tokens, (mut world, all)) = (Tokens::default(), world_of::<20>());
    let link = |world: &mut World, a: usize, b: usize| {
        let is_linked = world
            .link(all[a], all[b], Fragile(tokens.issue(), false))
            .is_ok();
        (is_linked, tokens.live())
    };
    (1..20).for_each(|source| assert_eq!(link(&mut world, source, 0), (true, source)));
    assert_eq!(link(&mut world, 5, 0), (true, 19));
    assert_eq!(link(&mut world, 5, 6), (true, 19));
    assert_eq!(link(&mut world, 6, 5), (false, 19));
    assert_eq!(link(&mut world, 6, 6), (false, 19));
    let taken = world.unlink::<Fragile>(all[9], all[0]).unwrap();
    assert_eq!(tokens.live(), 19);
    drop(taken);
    world.despawn(all[10]).unwrap();
    assert_eq!(tokens.live(), 17);
    drop(world);
    assert_eq!(tokens.live(), 0);
}

#[test]
fn a_drop_that_panics_leaves_the_links_consistent_and_drops_nothing_twice() {
    type Change = fn(&mut World, [Entity; 8], Fragile);
    let changes: [Change; 5] = [
        |world, all, new| world.link(all[3], all[0], new).unwrap(),
        |world, all, new| world.link(all[3], all[1], new).unwrap(),
        |world, all, _| world.despawn(all[3]).unwrap(),
        |world, all, _| world.despawn(all[0]).unwrap(),
        |world, _, _| world.clear(),
    ];
    for change in changes {
        let (tokens, (mut world, all)) = (Tokens::default(), world_of());
        for source in 1..8 {
            (world.link(all[source], all[0], Fragile(tokens.issue(), source == 3))).unwrap();
        }
        let new = Fragile(tokens.issue(), false);
        assert_eq!(panic_of(|| change(&mut world, all, new)), "it broke");

        let listed = pairs::<Fragile>(&mut world);
        assert_eq!(
            [tokens.live(), world.links::<Fragile>().count()],
            [listed.len(); 2]
        );
        assert!(
            listed
                .iter()
                .map(|it| it.0)
                .eq(sources::<Fragile>(&world, all[0]))
        );
        world.despawn(all[0]).unwrap();
        assert_eq!(tokens.live(), 0);
    }
}

#[test]
fn over_aligned_data_stays_aligned_through_growth_compaction_and_restores() {
    #[relation]
    #[derive(Clone)]
    #[repr(align(512))]
    struct Wide(usize);

    let (mut world, all) = world_of::<40>();
    let mut idle = Idle::new(&mut world).unwrap();
    (1..40).for_each(|at| world.link(all[0], all[at], Wide(at)).unwrap());
    for at in (1..40).step_by(2) {
        assert_eq!(
            world.unlink::<Wide>(all[0], all[at]).unwrap().unwrap().0,
            at
        );
    }
    let snapshot = idle.snapshot(&world).unwrap();
    for _ in 0..2 {
        let data = || world.links::<Wide>().targets(all[0]).map(|it| it.1);
        assert!(data().map(|it| it.0).eq((2..40).step_by(2)));
        assert!(data().all(|it| std::ptr::from_ref(it).addr() % 512 == 0));
        idle.restore(&mut world, &snapshot).unwrap();
    }
}

#[test]
fn data_of_no_size_is_dropped_once_too() {
    static DROPS: AtomicUsize = AtomicUsize::new(0);

    #[relation]
    struct Nothing;

    impl Drop for Nothing {
        fn drop(&mut self) {
            DROPS.fetch_add(1, SeqCst);
        }
    }

    let (mut world, all) = world_of::<11>();
    (1..11).for_each(|at| world.link(all[0], all[at], Nothing).unwrap());
    (1..5).for_each(|at| world.despawn(all[at]).unwrap());
    assert_eq!(DROPS.load(SeqCst), 4);
    assert_eq!(targets::<Nothing>(&world, all[0]), all[5..]);
    drop(world);
    assert_eq!(DROPS.load(SeqCst), 10);
}
