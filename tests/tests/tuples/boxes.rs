//! The broad phase against brute force, on boxes of every size and on broken ones.

use std::collections::BTreeSet;

use ecs::prelude::*;
use ecs_tests::seeded;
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
        (0..axes).all(|d| self.min[d] <= other.max[d] && other.min[d] <= self.max[d])
    }
}

#[tuple(Block, Block, unordered, bounds = Block::bounds::<N>)]
#[derive(Default)]
struct Among<const N: usize>;

#[tuple(Block, (Block, Wall), bounds = (Block::bounds::<2>, |(wall, _)| wall.bounds()))]
#[derive(Default)]
struct Against;

#[tuple(Block, Block, unordered, bounds = Block::bounds::<2>, key = |block| block.room)]
#[derive(Default)]
struct InRoom;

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
        agrees::<InRoom>(&script, |a, b, all| {
            a < b && all[a].room == all[b].room && all[a].overlaps(&all[b], 2)
        });
    }
}

#[test]
fn a_nan_overlaps_nothing_and_an_infinite_or_enormous_box_overlaps_all() {
    let square = |min, max| Block {
        min: [min; 4],
        max: [max; 4],
        room: 0,
    };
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
