//! Sizes at which a scan for each call would not end, and a recursion would overflow the stack.

use ecs::prelude::*;

use crate::*;

const MANY: usize = 20_000;

/// Links a hub with many others, and unlinks them in three orders.
fn hub<T: Numbered>(is_source: bool) {
    let (mut world, [hub]) = world_of();
    let others = world.spawn_batch(vec![(); MANY]);
    let ends = |at: usize| {
        if is_source {
            (hub, others[at])
        } else {
            (others[at], hub)
        }
    };
    for at in 0..MANY {
        let (source, target) = ends(at);
        world.link(source, target, T::new(at as u32)).unwrap();
    }
    let mut middle = Vec::from_iter(MANY / 3..MANY / 3 * 2);
    fastrand::Rng::with_seed(1).shuffle(&mut middle);
    for at in (middle.into_iter())
        .chain((MANY / 3 * 2..MANY).rev())
        .chain(0..MANY / 3)
    {
        let (source, target) = ends(at);
        assert_eq!(
            world.unlink::<T>(source, target).unwrap().unwrap().number(),
            at as u32
        );
    }
    assert!(world.links::<T>().is_empty());
}

#[test]
fn a_hub_gains_and_loses_its_links_one_at_a_time() {
    hub::<Needs>(true);
    hub::<Owns>(true);
    hub::<Inside>(false);
    hub::<Knows>(false);
}

#[test]
fn links_between_hubs_are_found_after_any_number_of_compactions() {
    let (mut world, all) = world_of::<60>();
    let mut links = Vec::from_iter((0..3600).map(|it| (it, all[it / 60], all[it % 60])));
    links.retain(|(_, a, b)| a != b);
    let mut random = fastrand::Rng::with_seed(2);
    random.shuffle(&mut links);
    for &(number, a, b) in &links {
        world.link(a, b, Likes(number as u32)).unwrap();
    }
    random.shuffle(&mut links);
    for (number, a, b) in links {
        assert_eq!(world.unlink(a, b).unwrap(), Some(Likes(number as u32)));
        assert_eq!(world.links::<Likes>().get(a, b), None);
    }
}

#[test]
fn an_acyclic_chain_grows_from_either_end_and_nothing_recurses_on_its_depth() {
    for is_reversed in [false, true] {
        let mut world = World::new();
        let chain = world.spawn_batch(vec![(); MANY]);
        // With the short pieces first, each later link has links on both sides to search.
        let mut order = Vec::from_iter(1..MANY);
        if is_reversed {
            order.reverse();
        }
        order.sort_by_key(|at| at % 2 == 0);
        for at in order {
            world.link(chain[at], chain[at - 1], Inside(0)).unwrap();
        }
        assert!(world.link(chain[0], chain[MANY - 1], Inside(0)).is_err());
        world.despawn(chain[0]).unwrap();
        assert!(world.is_empty());
    }
}
