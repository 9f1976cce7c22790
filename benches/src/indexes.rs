//! Searches for neighbours, and look-ups by value.

use crate::executors::solved;
use ecs::prelude::*;
use harness::{Claim, Row};
use workloads::circles::{Cloud, Forces, NEAREST, Point, RADIUS, digest, tally};
use workloads::{Checksum, Contender, Trial, lookups};

#[component]
struct Position(Point);

#[component]
struct Found(u32);

#[spatial_index]
fn agents(position: &Position) -> ([f32; 3], ()) {
    (position.0, ())
}

#[system]
fn push(position: &mut Position, found: &mut Found, others: Near<agents>) {
    let mut forces = Forces::default();
    for other in others.within(position.0, RADIUS) {
        forces.add(other.offset, other.distance_squared);
    }
    (position.0, found.0) = (forces.moved(position.0), forces.count);
}

#[system]
fn find_nearest(position: &Position, found: &mut Found, others: Near<agents>) {
    let nearest = others.nearest(position.0, NEAREST);
    found.0 = tally(nearest.map(|it| it.distance_squared));
}

solver! { Circles { jobs { push } } }
solver! { Nearest { jobs { find_nearest } } }

/// A trial of `$solver` on the agents of `$cloud`, which are all placed anew before each frame.
macro_rules! searched {
    ($solver:ident, $cloud:expr, $executor:expr) => {{
        let (mut world, mut starts) = (World::new(), $cloud.starts());
        world.spawn_batch(
            $cloud
                .points()
                .into_iter()
                .map(|it| (Position(it), Found(0))),
        );
        solved!($solver, world, $executor, |world: &World| {
            digest(world.query::<&Found>().into_iter().map(|it| it.0))
        })
        .prepared_by(move |world| {
            let positions = world.query_mut::<&mut Position>().into_iter();
            for (position, start) in positions.zip(starts.advance()) {
                position.0 = *start;
            }
        })
    }};
}

fn circles(cloud: Cloud) -> Contender {
    Contender::ours("", move || searched!(Circles, cloud, Executor::Auto))
}

fn nearest(cloud: Cloud, variant: &'static str, executor: Executor) -> Contender {
    Contender::ours(variant, move || searched!(Nearest, cloud, executor))
}

#[component]
struct Tile(lookups::Tile);

#[resource]
struct Moves(Vec<(Entity, lookups::Tile)>);

#[resource(default)]
#[derive(Default)]
struct Met(usize);

#[index]
fn by_tile(tile: &Tile) -> (i32, i32) {
    tile.0
}

#[system]
fn walk(moves: Res<Moves>, mut tiles: Query<&mut Tile>) {
    for &(unit, to) in &moves.0 {
        if let Ok(tile) = tiles.get_mut(unit) {
            tile.0 = to;
        }
    }
}

#[system]
fn meet(moves: Res<Moves>, units: Lookup<by_tile>, mut met: ResMut<Met>) {
    for (_, tile) in &moves.0 {
        met.0 += units.get(tile).count();
    }
}

solver! { Board { needs(Moves) jobs { walk, meet } } }

fn met(world: &World) -> Checksum {
    Checksum::of(world.resource::<Met>().expect("the solver made it").0 as u64)
}

fn looked_up() -> Trial<World> {
    let (mut world, mut moves) = (World::new(), lookups::moves());
    let units = world.spawn_batch(lookups::tiles().map(Tile));
    solved!(Board(Moves(Vec::new())), world, Executor::Auto, met).prepared_by(move |world| {
        let moves = moves().into_iter().map(|(unit, to)| (units[unit], to));
        world.insert_resource(Moves(moves.collect()));
    })
}

pub fn rows() -> Vec<Row> {
    const AGENTS: usize = 64_000;
    let scenes = [
        ("in one cube", Cloud::Cube(AGENTS)),
        ("with a far outlier", Cloud::Outlier(AGENTS)),
        ("in ten far clusters", Cloud::Clusters(AGENTS)),
    ];
    // kiddo is there to check our answers.
    let scenes = scenes
        .into_iter()
        .zip(0..)
        .flat_map(|((name, cloud), size)| {
            [circles(cloud), peers::circles::kiddo(cloud)].map(|it| it.sized(size, name))
        });
    let points = Cloud::Cube(100_000);
    vec![
        Row::new("circles-64k", "Circles, 64,000 agents")
            .with([circles(Cloud::Cube(AGENTS))])
            .with(peers::circles::grids(AGENTS))
            .with(peers::circles::trees(Cloud::Cube(AGENTS)))
            .claim(Claim::as_long("ecs", "grid").target(1.3))
            .claim(Claim::as_long("ecs", "branchless grid"))
            .claim(Claim::as_fast("ecs", "kiddo").target(1.5))
            .claim(Claim::as_fast("ecs", "rstar").target(1.5))
            .claim(Claim::as_fast("ecs", "sorted kiddo")),
        Row::new("circles-640k", "Circles, 640,000 agents")
            .with([circles(Cloud::Cube(10 * AGENTS))])
            .with(peers::circles::grids(10 * AGENTS))
            .claim(Claim::as_long("ecs", "grid").target(1.3))
            .claim(Claim::as_long("ecs", "branchless grid")),
        Row::new("circles-uneven", "Circles, 64,000 agents")
            .with(scenes)
            .claim(Claim::as_long("ecs with a far outlier", "ecs in one cube").target(1.2))
            .claim(Claim::as_long("ecs in ten far clusters", "ecs in one cube").target(1.5)),
        Row::new("nearest", "The 8 nearest for each of 100,000")
            .with([nearest(points, "Auto", Executor::Auto)])
            .with([nearest(points, "Serial", Executor::Serial)])
            .with(peers::circles::nearest(points))
            .claim(Claim::as_fast("ecs Auto", "kiddo").target(1.0))
            .claim(Claim::as_fast("ecs Serial", "kiddo serial").target(1.0))
            .claim(Claim::as_fast("ecs Auto", "sorted kiddo")),
        Row::new("lookup", "`Lookup` over 1,000,000, of which 0.1% change")
            .with([Contender::ours("", looked_up), peers::rebuilt_map()])
            .claim(Claim::as_fast("ecs", "HashMap").target(20.0)),
    ]
}
