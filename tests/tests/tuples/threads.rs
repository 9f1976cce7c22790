//! `Pairs::par_for_each`: the result of `for_each`, on several threads at once.

use ecs::prelude::*;
use ecs_tests::{on_every_executor, seeded};
use proptest::collection::vec;
use proptest::prelude::*;
use rayon::prelude::*;

use crate::{Meeting, on_threads, panics};

/// A number, and those of the nodes that it is joined to.
#[component]
struct Node(usize, Vec<usize>);

/// Depends on the order of all that was mixed into it.
#[component]
struct History(u64);

#[tuple(Node, Node, when = |a, b| a.1.contains(&b.0))]
#[derive(Default)]
struct Edge(u64);

fn mix(a: u64, b: u64) -> u64 {
    (a.rotate_left(17) ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

fn graph(world: &mut World, count: usize, edges: &[(usize, usize)]) -> Vec<Entity> {
    world.spawn_batch((0..count).map(|node| {
        let from_here = edges.iter().filter(|edge| edge.0 == node);
        let joined = from_here.map(|edge| edge.1).collect();
        (Node(node, joined), History(node as u64 + 1))
    }))
}

type EveryWay<'w> = (
    Pairs<'w, &'w mut Edge, &'w mut History, &'w mut History>,
    Pairs<'w, &'w mut Edge, &'w mut History, &'w History>,
    Pairs<'w, &'w Edge, &'w History, &'w mut History>,
    Pairs<'w, &'w mut Edge, &'w History, &'w History>,
);

#[system]
fn stir<const PARALLEL: bool>(mut all: ParamSet<EveryWay>) {
    macro_rules! visit {
        ($pairs:expr, $visit:expr) => {
            if PARALLEL {
                $pairs.par_for_each($visit)
            } else {
                $pairs.for_each($visit)
            }
        };
    }
    visit!(all.p0(), |edge, a, b| (edge.0, a.0, b.0) =
        (a.0, mix(edge.0, b.0), mix(b.0, a.0)));
    visit!(all.p1(), |edge, a, b| (edge.0, a.0) =
        (mix(edge.0, b.0), mix(a.0, b.0)));
    visit!(all.p2(), |edge, a, b| b.0 = mix(mix(b.0, a.0), edge.0));
    visit!(all.p3(), |edge, a, b| edge.0 = mix(mix(edge.0, a.0), b.0));
}

solver! { InOrder { jobs { stir::<false> } } }
solver! { AtOnce { jobs { stir::<true> } } }

/// The histories after some updates, between which pairs go.
fn outcome(edges: &[(usize, usize)], executor: Option<Executor>) -> Vec<u64> {
    let mut world = World::new();
    let nodes = graph(&mut world, 60, edges);
    let (mut in_order, mut at_once) = (
        InOrder::new(&mut world).unwrap(),
        AtOnce::new(&mut world).unwrap(),
    );
    for round in 0..4 {
        match executor {
            Some(executor) => {
                at_once.set_executor(executor);
                at_once.update(&mut world).unwrap();
            }
            None => in_order.update(&mut world).unwrap(),
        }
        match round {
            1 => world.despawn(nodes[7]).unwrap(),
            2 => world.disable(nodes[3]).unwrap(),
            _ => {}
        }
    }
    world
        .query::<&History>()
        .into_iter()
        .map(|it| it.0)
        .collect()
}

proptest! {
    #![proptest_config(seeded(12))]

    /// Edges stay within piles of some size, so there are islands of every number.
    #[test]
    fn par_for_each_gives_the_bits_of_for_each(
        edges in vec((0..60usize, 0..60usize), 0..200),
        pile in proptest::sample::select(vec![2, 6, 45, 60]),
    ) {
        let edges: Vec<_> = edges.into_iter().map(|(a, b)| (a, a / pile * pile + b % pile)).collect();
        let found = on_every_executor(|executor| outcome(&edges, Some(executor)));
        prop_assert_eq!(found, outcome(&edges, None));
    }
}

#[test]
fn a_chain_and_a_star_keep_their_order() {
    let chain: Vec<_> = (1..60).map(|node| (node - 1, node)).collect();
    let star: Vec<_> = (1..60).map(|node| (node, 0)).collect();
    for edges in [chain, star] {
        let found = on_every_executor(|executor| outcome(&edges, Some(executor)));
        assert_eq!(found, outcome(&edges, None));
    }
}

/// Visits `edges`, where the two that start at `meeting` nodes wait for each other.
fn overlap<B: QueryData>(edges: &[(usize, usize)], meeting: [usize; 2]) {
    let (mut world, place) = (World::new(), Meeting::default());
    graph(&mut world, 8, edges);
    on_threads(2, || {
        let pairs = world.pairs::<&Edge, (&Node, &mut History), B>();
        pairs.unwrap().par_for_each(|_, (node, _), _| {
            if meeting.contains(&node.0) {
                place.attend();
            }
        });
    });
    assert_eq!(*place.0.lock().unwrap(), 2);
}

#[test]
fn separate_piles_run_at_once() {
    overlap::<&mut History>(&[(0, 1), (2, 3)], [0, 2]);
}

#[test]
fn a_ground_that_all_only_read_holds_nothing_up() {
    overlap::<&History>(&[(0, 7), (1, 7)], [0, 1]);
}

#[test]
fn distant_pairs_of_one_pile_run_at_once() {
    overlap::<&mut History>(&[(0, 1), (2, 3), (4, 1), (4, 3)], [0, 2]);
}

#[test]
fn the_closure_may_use_rayon_and_its_panic_reaches_the_caller() {
    let mut world = World::new();
    let ring: Vec<_> = (0..40).map(|node| (node, (node + 7) % 40)).collect();
    graph(&mut world, 40, &ring);
    on_threads(2, || {
        let mut pairs = world.pairs::<&mut Edge, &mut History, &mut Node>().unwrap();
        assert!(panics(|| pairs.par_for_each(|_, _, b| assert_ne!(b.0, 20))));
        pairs.par_for_each(|edge, _, _| edge.0 += (0..100u64).into_par_iter().sum::<u64>());
        pairs.for_each(|edge, _, _| assert_eq!(edge.0, 4950));
    });
}

#[test]
fn a_per_entity_job_may_read_pairs_on_every_thread() {
    #[system]
    fn tally(history: &mut History, entity: Entity, mut pairs: Pairs<&Edge, Entity, ()>) {
        history.0 = 0;
        pairs.for_each(|_, a, ()| history.0 += u64::from(a == entity));
    }
    solver! { Tally { jobs { tally } } }

    let degrees = on_every_executor(|executor| {
        let mut world = World::new();
        graph(&mut world, 3, &[(0, 1), (0, 2), (2, 1)]);
        let mut solver = Tally::new(&mut world).unwrap();
        solver.set_executor(executor);
        solver.update(&mut world).unwrap();
        Vec::from_iter(world.query::<&History>().into_iter().map(|it| it.0))
    });
    assert_eq!(degrees, [2, 0, 1]);
}
