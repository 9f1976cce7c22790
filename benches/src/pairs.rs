//! Tuples and contracts.

use crate::executors::{on_each, solved};
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::pairs::{Circle, Crowd, digest, shapes};
use workloads::{Checksum, Contender, Trial};

#[component]
struct Ball(Circle);

#[tuple(
    Ball,
    Ball,
    unordered,
    bounds = |ball| ball.0.bounds(),
    when = |a, b| a.0.depth(&b.0) > 0.0,
    init = |a, b| Self(a.0.depth(&b.0)),
)]
struct Touch(f32);

#[tuple(Ball, Ball, unordered, key = |ball| ball.0.room(), init = |a, b| Self(a.0.depth(&b.0)))]
struct Roommates(f32);

solver! { Touches { jobs { recheck::<Touch> } } }
solver! { Rooms { jobs { recheck::<Roommates> } } }

/// Which option narrows the pairs.
#[derive(Clone, Copy)]
pub enum Narrowing {
    /// Circles that touch.
    Bounds,
    /// Circles in one room.
    Key,
}

/// The frame is a recheck. Before it, off the clock, one circle in `every` moves, if any do.
pub fn rechecked(narrowing: Narrowing, crowd: Crowd, every: Option<usize>) -> Trial<World> {
    let mut world = World::new();
    let balls = world.spawn_batch(crowd.circles().map(Ball));
    macro_rules! trial {
        ($solver:ident, $tuple:ident) => {{
            let mut solver = $solver::new(&mut world).expect("it needs nothing");
            solver.set_executor(Executor::Serial);
            let step = move |world: &mut World| solver.update(world).expect("few are paired");
            Trial::new(world, step, |world| {
                let mut digests = Vec::new();
                let pairs = world.pairs::<&$tuple, &Ball, &Ball>();
                let mut pairs = pairs.expect("few are paired");
                pairs.for_each(|state, a, b| digests.push(digest(state.0, &a.0, &b.0)));
                digests.into_iter().sum()
            })
        }};
    }
    let trial = match narrowing {
        Narrowing::Bounds => trial!(Touches, Touch),
        Narrowing::Key => trial!(Rooms, Roommates),
    };
    let Some(every) = every else { return trial };
    trial.prepared_by(move |world| {
        for ball in balls.iter().step_by(every) {
            let ball = world.get_mut::<Ball>(*ball).expect("all have one");
            ball.0.advance(crowd.side());
        }
    })
}

/// A crowd with no circle that covers it.
pub fn crowd(count: usize) -> Crowd {
    Crowd {
        count,
        covered: false,
    }
}

fn beside_grids(id: &'static str, title: &'static str, crowd: Crowd) -> Row {
    let ours = move || rechecked(Narrowing::Bounds, crowd, Some(1));
    Row::new(id, title)
        .with([Contender::ours("", ours)])
        .with(peers::pairs::grids(crowd))
        .claim(Claim::as_long("ecs", "grid").target(1.5))
        .claim(Claim::as_long("ecs", "Fx grid"))
}

fn scaled(id: &'static str, title: &'static str, narrowing: Narrowing) -> Row {
    let sizes = [
        ("small", 10_000, Some(1)),
        ("large", 100_000, Some(1)),
        ("large, 1% move", 100_000, Some(100)),
        ("large, at rest", 100_000, None),
    ];
    let ours = sizes
        .into_iter()
        .zip(0..)
        .map(|((name, count, every), size)| {
            Contender::ours("", move || rechecked(narrowing, crowd(count), every)).sized(size, name)
        });
    let mut row = Row::new(id, title).with(ours);
    if let Narrowing::Bounds = narrowing {
        let grids = sizes[..2].iter().zip(0..).map(|((name, count, _), size)| {
            let [plain, _] = peers::pairs::grids(crowd(*count));
            plain.sized(size, name)
        });
        row = row
            .with(grids)
            .claim(Claim::as_long("grid large", "grid small"));
    }
    row.claim(Claim::as_long("ecs large", "ecs small").target(15.0))
        .claim(Claim::as_fast("ecs large, 1% move", "ecs large"))
        .claim(Claim::as_fast("ecs large, at rest", "ecs large").target(1000.0))
}

/// Stands for a constraint between two bodies of many points.
#[system]
fn press(mut pairs: Pairs<&mut Touch, &mut Ball, &mut Ball>) {
    pairs.par_for_each(|touch, a, b| {
        for _ in 0..500 {
            touch.0 = (touch.0.abs() + a.0.velocity[0] * b.0.velocity[1])
                .abs()
                .sqrt();
        }
        (a.0.velocity[0], b.0.velocity[1]) = (touch.0 / 2.0, touch.0 / 3.0);
    });
}

solver! { Pressing { on_start { recheck::<Touch> } jobs { press } } }

/// Squares of `side` by `side` circles, in which each touches its four neighbours.
fn piles(id: &'static str, title: &'static str, count: u16, side: u16) -> Row {
    let trial = move |executor| {
        let mut world = World::new();
        world.spawn_batch((0..count * side * side).map(|index| {
            let (x, y) = (index % side, index / side);
            Ball(Circle {
                position: [x, y + y / side].map(f32::from),
                velocity: [0.5; 2],
                radius: 0.6,
            })
        }));
        solved!(Pressing, world, executor, |world: &World| {
            let balls = world.query::<&Ball>().into_iter();
            balls.map(|it| Checksum::of_floats(&it.0.velocity)).sum()
        })
    };
    Row::new(id, title)
        .with(on_each(trial))
        .claim(Claim::as_fast("ecs Parallel", "ecs Serial"))
}

workloads::shapes!(#[contract] trait, #[component(implements(Shape))] struct);

#[system]
fn grow(shape: &mut dyn Shape) {
    shape.grow();
}

solver! { Growing { jobs { grow } } }

fn growing(count: usize, executor: Executor) -> Trial<World> {
    let mut world = World::new();
    for (which, size) in shapes(count) {
        match which {
            0 => world.spawn(Disc(size)),
            1 => world.spawn(Square(size)),
            _ => world.spawn(Star(size)),
        };
    }
    solved!(Growing, world, executor, |world: &World| {
        let shapes = world.query::<Each<&dyn Shape>>().into_iter().flatten();
        shapes.map(|it| Checksum::of_floats(&[it.size()])).sum()
    })
}

pub(crate) fn rows() -> Vec<Row> {
    const SHAPES: usize = 10_000;
    let covered = Crowd {
        covered: true,
        ..crowd(10_000)
    };
    vec![
        beside_grids(
            "pairs-grid",
            "`bounds`, 10,000 moving circles",
            crowd(10_000),
        ),
        beside_grids(
            "pairs-covered",
            "The same, and one that covers them",
            covered,
        ),
        scaled(
            "pairs-bounds",
            "`bounds`, 10,000 and 100,000",
            Narrowing::Bounds,
        ),
        scaled("pairs-key", "`key`, 10,000 and 100,000", Narrowing::Key),
        piles("pairs-piles", "`par_for_each`, 20 piles of 16", 20, 4),
        piles("pairs-one-pile", "`par_for_each`, one pile of 324", 1, 18),
        Row::new("contract", "A job over a contract, 10,000 of three types")
            .with(on_each(|executor| growing(SHAPES, executor)))
            .with(peers::pairs::boxed_shapes(SHAPES))
            .claim(Claim::as_fast("ecs Serial", "Vec mixed").target(1.0))
            .claim(Claim::as_fast("ecs Serial", "Vec by type").target(1.0)),
    ]
}
