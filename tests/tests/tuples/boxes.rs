//! The broad phase against brute force, on boxes of every size and on broken ones.

use std::collections::BTreeSet;

use ecs::prelude::*;
use ecs_tests::seeded;
use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::*;

#[component]
#[derive(Clone, Copy, Debug)]
struct Block {
    min: [f32; 4],
    max: [f32; 4],
    room: u8,
}

#[component]
struct Wall;

impl Block {
    fn bounds<const N: usize>(&self) -> ([f32; N], [f32; N]) {
        let first = |all: [f32; 4]| std::array::from_fn(|d| all[d]);
        (first(self.min), first(self.max))
    }

    fn overlaps(&self, other: &Self, axes: usize) -> bool {
        let is_whole = |it: &Self, d: usize| it.min[d] <= it.max[d];
        let meet = |d: usize| self.min[d] <= other.max[d] && other.min[d] <= self.max[d];
        (0..axes).all(|d| meet(d) && is_whole(self, d) && is_whole(other, d))
    }
}

#[tuple(Block, Block, unordered, bounds = Block::bounds::<N>)]
#[derive(Default)]
struct Among<const N: usize>;

#[tuple(Block, (Block, Wall), bounds = (Block::bounds::<2>, |(wall, _)| wall.bounds()))]
#[derive(Default)]
struct Against;

#[tuple(Block, Block, unordered, bounds = Block::bounds::<N>, key = |block| block.room)]
#[derive(Default)]
struct InRoom<const N: usize>;

/// Intervals on a lattice, so that many touch exactly, and a few of any size, anywhere, or broken.
fn interval(spread: i32) -> impl Strategy<Value = (f32, f32)> {
    let odd = [f32::NAN, f32::INFINITY, f32::MAX, 1e30, 1e-42, 0.0, 3.0];
    let odd = (proptest::sample::select(odd.to_vec()), any::<bool>())
        .prop_map(|(value, negative)| if negative { -value } else { value });
    let start = (-spread..spread).prop_map(|it| it as f32 * 0.1);
    prop_oneof![
        40 => (start.clone(), 0..12).prop_map(|(at, size)| (at, at + size as f32 * 0.1)),
        4 => (start.clone(), -20..20).prop_map(|(at, size)| (at, at + 2f32.powi(size))),
        4 => start.prop_map(|at| (at + 1e5, at + 1e5 + 1.0)),
        1 => (odd.clone(), odd),
    ]
}

fn block(spread: i32) -> impl Strategy<Value = Block> {
    let axes = proptest::array::uniform4(interval(spread));
    (axes, 0..3u8).prop_map(|(axes, room)| Block {
        min: axes.map(|axis| axis.0),
        max: axes.map(|axis| axis.1),
        room,
    })
}

/// Some blocks, and for each round the ones that move.
type Script = (Vec<Block>, Vec<Vec<(usize, Block)>>);

fn script() -> impl Strategy<Value = Script> {
    proptest::sample::select(vec![8, 40, 600]).prop_flat_map(|spread| {
        let moves = vec((0..1000usize, block(spread)), 0..40);
        (vec(block(spread), 1..120), vec(moves, 6))
    })
}

fn agrees<T: Tuple>((blocks, rounds): &Script, holds: impl Fn(usize, usize, &[Block]) -> bool) {
    let (mut world, mut blocks) = (World::new(), blocks.clone());
    let entities = world.spawn_batch(blocks.clone());
    for wall in entities.iter().step_by(3) {
        world.insert(*wall, Wall).unwrap();
    }
    for moves in rounds {
        for (index, block) in moves {
            let index = index % blocks.len();
            blocks[index] = *block;
            *world.get_mut(entities[index]).unwrap() = *block;
        }
        world.run_system::<recheck<T>>(()).unwrap();
        let mut found = BTreeSet::new();
        let mut pairs = world.pairs::<&T, Entity, Entity>().unwrap();
        pairs.for_each(|_, a, b| assert!(found.insert((a, b)), "a pair is there twice"));
        let all = (0..blocks.len()).flat_map(|a| (0..blocks.len()).map(move |b| (a, b)));
        let expected = all.filter(|(a, b)| a != b && holds(*a, *b, &blocks));
        let expected: BTreeSet<_> = expected.map(|(a, b)| (entities[a], entities[b])).collect();
        assert_eq!(found, expected);
    }
}

fn among<const N: usize>(script: &Script) {
    agrees::<Among<N>>(script, |a, b, all| a < b && all[a].overlaps(&all[b], N));
}

fn in_rooms<const N: usize>(script: &Script) {
    agrees::<InRoom<N>>(script, |a, b, all| {
        a < b && all[a].room == all[b].room && all[a].overlaps(&all[b], N)
    });
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn exactly_the_overlapping_boxes_are_paired_in_any_number_of_axes(script in script()) {
        among::<1>(&script);
        among::<2>(&script);
        among::<3>(&script);
        among::<4>(&script);
    }

    #[test]
    fn different_sides_are_paired_exactly_where_they_overlap(script in script()) {
        agrees::<Against>(&script, |a, b, all| b % 3 == 0 && all[a].overlaps(&all[b], 2));
    }

    #[test]
    fn boxes_with_keys_need_both_to_agree(script in script()) {
        in_rooms::<2>(&script);
    }
}

/// A long thin box. Most lie along the first axis in one close stack, and the rest stand across that
/// stack or beside it.
fn slat(rng: &mut Rng) -> Block {
    let mut min = [(); 4].map(|()| rng.i32(0..3) as f32 * 0.05);
    let long = [1, 1, 2].get(rng.usize(..30)).copied().unwrap_or(0);
    match long {
        0 => min[1] = rng.i32(0..400) as f32 * 0.1,
        _ => min[0] = rng.i32(-300..1000) as f32,
    }
    let mut max = min.map(|it| it + 0.05);
    max[long] += [1000.0, 600.0, 20.0][rng.usize(..3)];
    let room = rng.u8(..2);
    Block { min, max, room }
}

/// Slats that rest, of which a few move, of which most move, and that rest again.
fn crowded(seed: u64) -> Script {
    let mut rng = Rng::with_seed(seed);
    let slats = (0..400).map(|_| slat(&mut rng)).collect();
    let mut moves = |count| Vec::from_iter((0..count).map(|_| (rng.usize(..), slat(&mut rng))));
    (slats, [0, 0, 12, 500, 0, 1].map(&mut moves).into())
}

#[test]
fn crowded_slats_and_uprights_are_paired_exactly_where_they_overlap() {
    among::<2>(&crowded(1));
    among::<3>(&crowded(2));
    agrees::<Against>(&crowded(3), |a, b, all| {
        b % 3 == 0 && all[a].overlaps(&all[b], 2)
    });
}

#[test]
fn crowded_slats_with_keys_need_both_to_agree() {
    in_rooms::<2>(&crowded(4));
    in_rooms::<3>(&crowded(5));
}

fn square(min: f32, max: f32) -> Block {
    Block {
        min: [min; 4],
        max: [max; 4],
        room: 0,
    }
}

fn pairs_among(blocks: [Block; 2]) -> usize {
    let mut world = World::new();
    world.spawn_batch(blocks);
    world.run_system::<recheck<Among<2>>>(()).unwrap();
    world.pairs::<&Among<2>, (), ()>().unwrap().count()
}

#[test]
fn a_box_whose_min_is_above_its_max_on_any_axis_overlaps_nothing() {
    let (around, mut flipped) = (square(-5.0, 5.0), square(-1.0, 1.0));
    flipped.min[1] = 2.0;
    let empty = square(f32::INFINITY, f32::NEG_INFINITY);
    let everywhere = square(f32::NEG_INFINITY, f32::INFINITY);
    for hollow in [square(1.0, -1.0), flipped, empty] {
        for other in [around, everywhere, hollow] {
            assert_eq!(pairs_among([hollow, other]), 0);
            assert_eq!(pairs_among([other, hollow]), 0);
        }
    }
}

#[test]
fn a_point_is_not_empty() {
    let point = square(1.0, 1.0);
    assert_eq!(pairs_among([point, square(-5.0, 5.0)]), 1);
    assert_eq!(pairs_among([point, point]), 1);
}

#[test]
fn a_nan_overlaps_nothing_and_an_infinite_or_enormous_box_overlaps_all() {
    let mut world = World::new();
    world.spawn_batch((0..100).map(|at| square(at as f32, at as f32 + 1.5)));
    let odd = world.spawn(square(-9.0, -8.0));
    for (min, max, more) in [
        (f32::NEG_INFINITY, f32::INFINITY, 100),
        (f32::NAN, f32::INFINITY, 0),
        (f32::MIN, f32::MAX, 100),
        (0.0, f32::NAN, 0),
        (f32::INFINITY, f32::INFINITY, 0),
    ] {
        *world.get_mut(odd).unwrap() = square(min, max);
        world.run_system::<recheck<Among<2>>>(()).unwrap();
        assert_eq!(
            world.pairs::<&Among<2>, (), ()>().unwrap().count(),
            99 + more
        );
    }
}
