//! Too many pairs, panics in a tuple's own code, and snapshots that cannot hold a state.

use std::sync::Arc;

use ecs::Error;
use ecs::prelude::*;

use crate::panics;

#[component]
#[derive(Clone)]
struct Node(u32);

#[tuple(Node, Node, unordered, max_pairs = 3)]
#[derive(Default)]
struct Few(u32);

#[system]
fn visit(mut pairs: Pairs<&mut Few, (), ()>, _: Commands) {
    pairs.for_each(|few, (), ()| few.0 += 1);
}

solver! { Game { jobs { visit, recheck::<Few> } } }

fn nodes(world: &mut World, count: u32) -> Vec<Entity> {
    world.spawn_batch((0..count).map(Node))
}

fn count<T: Tuple>(world: &mut World) -> usize {
    world.pairs::<&T, (), ()>().unwrap().count()
}

#[test]
fn passing_max_pairs_fails_once_in_each_update_and_the_pairs_stay() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let first = nodes(&mut world, 3)[0];
    game.update(&mut world).unwrap();
    world.spawn(Node(3));
    for _ in 0..2 {
        let error = game.update(&mut world).unwrap_err();
        assert_eq!(error.failures().len(), 1);
        let text = error.to_string();
        assert!(
            text.contains("Few") && text.contains("`key` or `bounds`"),
            "{text}"
        );
    }
    let refused = world.pairs::<&Few, (), ()>();
    assert!(matches!(
        refused,
        Err(Error::TooManyPairs { max_pairs: 3, .. })
    ));

    world.despawn(first).unwrap();
    game.update(&mut world).unwrap();
    let mut visits = Vec::new();
    let mut pairs = world.pairs::<&Few, (), ()>().unwrap();
    pairs.for_each(|few, (), ()| visits.push(few.0));
    assert_eq!(visits, [4, 1, 1]);
}

#[test]
fn billions_of_pairs_are_refused_before_any_is_made() {
    #[tuple(Node, Node, init = |_, _| panic!("a pair was made"))]
    struct All;

    let mut world = World::new();
    nodes(&mut world, 100_000);
    let refused = world.pairs::<&All, (), ()>();
    assert!(matches!(
        refused,
        Err(Error::TooManyPairs {
            max_pairs: 10_000_000,
            ..
        })
    ));
}

#[test]
fn a_refused_recheck_gains_its_pairs_once_they_fit() {
    #[tuple(Node, Node, unordered, max_pairs = 1, bounds = |it| ([it.0 as f32], [it.0 as f32 + 1.0]))]
    #[derive(Default)]
    struct Next;

    let mut world = World::new();
    let last = nodes(&mut world, 3)[2];
    assert!(world.run_system::<recheck<Next>>(()).is_err());
    assert!(world.run_system::<recheck<Next>>(()).is_err());
    assert_eq!(count::<Next>(&mut world), 0);
    world.get_mut::<Node>(last).unwrap().0 = 9;
    world.run_system::<recheck<Next>>(()).unwrap();
    assert_eq!(count::<Next>(&mut world), 1);
}

#[test]
fn a_refused_recheck_keeps_the_pairs_that_hold_and_ends_the_others() {
    #[tuple(Node, Node, unordered, max_pairs = 3, key = |it| it.0 / 10, when = |_, b| b.0 != 29, init = |a, _| Self(a.0))]
    struct Mates(u32);

    let mut world = World::new();
    let all = world.spawn_batch([0, 1, 10, 11, 20, 21, 30, 40, 50, 60].map(Node));
    world.run_system::<recheck<Mates>>(()).unwrap();
    let write = |world: &mut World, values: [u32; 10]| {
        for (entity, value) in all.iter().zip(values) {
            world.get_mut::<Node>(*entity).unwrap().0 = value;
        }
    };
    write(&mut world, [2, 3, 10, 70, 20, 29, 30, 30, 30, 30]);
    assert!(world.run_system::<recheck<Mates>>(()).is_err());
    assert_eq!(world.tuples().next().unwrap().count(), 1);

    write(&mut world, [2, 3, 12, 13, 20, 29, 30, 40, 50, 60]);
    // The refusal still stands when this run starts, since writes count only in the recheck.
    assert!(world.run_system::<recheck<Mates>>(()).is_err());
    let mut states = Vec::new();
    let mut pairs = world.pairs::<&Mates, (), ()>().unwrap();
    pairs.for_each(|mates, (), ()| states.push(mates.0));
    assert_eq!(states, [0, 12]);
}

const BOMB: u32 = 99;

fn defused<T>(node: &Node, result: T) -> T {
    assert_ne!(node.0, BOMB);
    result
}

/// A node makes one of the tuple's closures panic, first when it is new and then when it has pairs.
fn recovers<T: Tuple>() {
    let mut world = World::new();
    nodes(&mut world, 3);
    let bomb = world.spawn(Node(BOMB));
    for _ in 0..2 {
        assert!(panics(|| world.run_system::<recheck<T>>(())));
        world.get_mut::<Node>(bomb).unwrap().0 = 3;
        world.run_system::<recheck<T>>(()).unwrap();
        assert_eq!(count::<T>(&mut world), 6);
        world.insert(bomb, Node(BOMB)).unwrap();
    }
    assert!(panics(|| world.run_system::<recheck<T>>(())));
    world.despawn(bomb).unwrap();
    world.run_system::<recheck<T>>(()).unwrap();
    assert_eq!(count::<T>(&mut world), 3);
}

#[test]
fn a_panic_in_any_closure_leaves_the_world_usable_and_loses_no_pair() {
    #[tuple(Node, Node, unordered, when = |_, b| defused(b, true))]
    #[derive(Default)]
    struct InWhen;
    #[tuple(Node, Node, unordered, init = |_, b| defused(b, Self { _owned: Box::new(0) }))]
    struct InInit {
        _owned: Box<u8>,
    }
    #[tuple(Node, Node, unordered, key = |it| defused(it, 0))]
    #[derive(Default)]
    struct InKey;
    #[tuple(Node, Node, unordered, bounds = |it| defused(it, ([0.0], [0.0])))]
    #[derive(Default)]
    struct InBounds;

    recovers::<InWhen>();
    recovers::<InInit>();
    recovers::<InKey>();
    recovers::<InBounds>();
}

#[test]
fn each_state_is_dropped_once_even_if_a_drop_panics() {
    #[component]
    struct Token(Arc<()>, bool);
    #[tuple(Token, Node, init = |token, node| Self { _token: token.0.clone(), armed: token.1 && node.0 == 1 })]
    #[repr(align(256))]
    struct Held {
        _token: Arc<()>,
        armed: bool,
    }
    impl Drop for Held {
        fn drop(&mut self) {
            assert!(!self.armed);
        }
    }

    let (mut world, token) = (World::new(), Arc::new(()));
    let armed = world.spawn(Token(token.clone(), true));
    world.spawn(Token(token.clone(), false));
    nodes(&mut world, 3);
    assert_eq!(count::<Held>(&mut world), 6);
    world.despawn(armed).unwrap();
    assert!(panics(|| count::<Held>(&mut world)));
    let mut pairs = world.pairs::<&Held, (), ()>().unwrap();
    pairs.for_each(|held, (), ()| assert!(std::ptr::from_ref(held).is_aligned()));
    assert_eq!((pairs.count(), Arc::strong_count(&token)), (3, 5));
    drop(world);
    assert_eq!(Arc::strong_count(&token), 1);
}

#[test]
fn pairs_are_right_after_a_long_time_in_which_nobody_asked() {
    #[tuple(Node, Node, unordered, init = |a, b| Self(a.0 + b.0))]
    struct Sum(u32);

    let mut world = World::new();
    let all = nodes(&mut world, 3);
    assert_eq!(count::<Sum>(&mut world), 3);
    world.despawn(all[0]).unwrap();
    world.insert(all[1], Node(10)).unwrap();
    for _ in 0..70_000 {
        let passing = world.spawn(Node(7));
        world.despawn(passing).unwrap();
    }
    let mut pairs = world.pairs::<&Sum, (), ()>().unwrap();
    assert_eq!(pairs.count(), 1);
    assert_eq!(pairs.get(all[1], all[2]).unwrap().0.0, 12);
}

#[test]
fn a_tuple_that_is_not_clone_fails_a_snapshot_by_name() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    nodes(&mut world, 2);
    game.update(&mut world).unwrap();
    let error = game.snapshot(&world).unwrap_err().to_string();
    assert!(error.contains("Few"), "{error}");
}

#[test]
fn a_transient_tuple_comes_back_as_its_default_and_a_younger_one_starts_anew() {
    #[tuple(Node, Node, unordered, transient, init = |_, _| Self(5))]
    #[derive(Default)]
    struct Cache(u32);
    #[tuple(Node, Node, unordered)]
    #[derive(Default)]
    struct Younger;
    solver! { Caching { jobs { recheck::<Cache> } } }

    let mut world = World::new();
    let mut game = Caching::new(&mut world).unwrap();
    let both = nodes(&mut world, 2);
    game.update(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    nodes(&mut world, 2);
    assert_eq!(count::<Younger>(&mut world), 6);
    game.restore(&mut world, &snapshot).unwrap();
    assert_eq!(count::<Younger>(&mut world), 1);
    let mut pairs = world.pairs::<&Cache, (), ()>().unwrap();
    assert_eq!(pairs.count(), 1);
    assert_eq!(pairs.get(both[0], both[1]).unwrap().0.0, 0);
}
