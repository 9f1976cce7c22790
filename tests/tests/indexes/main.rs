//! Finding entities by key and by place: `docs/indexes.md`.

/// A solver of this type for `world`, on an executor.
macro_rules! start {
    ($solver:ident, $world:expr, $executor:expr) => {{
        let mut solver = $solver::new($world).unwrap();
        solver.set_executor($executor);
        solver
    }};
}

mod freshness;
mod history;
mod idle_frames;
mod lookups;
mod panics;
mod plans;
mod readers;
mod searches;
mod spaces;
mod terms;
mod threads;

use std::sync::Mutex;

use ecs::prelude::*;
use ecs_tests::sorted;

/// Tests keep their tiles below this, so that they can look up every key.
const TILES: i32 = 40;

#[component]
#[derive(Clone, Copy, Default)]
struct Tile(i32);

#[component]
#[derive(Clone)]
struct Red;

#[component(sparse)]
#[derive(Clone)]
struct Rare;

#[index]
fn by_tile(tile: &Tile) -> i32 {
    tile.0
}

#[spatial_index]
fn on_line(tile: &Tile) -> ([f32; 2], i32) {
    ([tile.0 as f32, 0.0], tile.0)
}

/// Entities in ascending order, each with its tile.
type Contents = Vec<(Entity, i32)>;

/// All that a `Lookup` of tiles holds.
macro_rules! keys {
    ($lookup:expr) => {{
        let (lookup, mut all) = (&$lookup, Vec::new());
        for key in 0..crate::TILES {
            all.extend(lookup.get(&key).map(|entity| (entity, key)));
        }
        ecs_tests::sorted(all)
    }};
}

/// All that a `Near` of tiles holds.
macro_rules! points {
    ($near:expr) => {
        ecs_tests::sorted($near.within([0.0; 2], f32::INFINITY).map(|it| {
            assert_eq!(it.point[0], *it.value as f32);
            (it.entity, *it.value)
        }))
    };
}

use {keys, points};

/// What both indexes must hold.
fn scan(world: &World) -> Contents {
    let tiles = world.query::<(Entity, &Tile)>();
    sorted(tiles.iter().map(|(entity, tile)| (entity, tile.0)))
}

/// What both indexes tell the host.
fn ask(world: &mut World) -> Contents {
    let contents = keys!(world.lookup::<by_tile>());
    assert_eq!(points!(world.near::<on_line>()), contents);
    contents
}

/// What readers have found. They only read it, so it orders none of them.
#[resource(default, transient)]
#[derive(Default)]
struct Seen(Mutex<Vec<Contents>>);

impl Seen {
    fn note(&self, lookup: &Lookup<by_tile>, near: &Near<on_line>) {
        let contents = keys!(*lookup);
        assert_eq!(points!(near), contents);
        self.0.lock().unwrap().push(contents);
    }

    fn take(world: &World) -> Vec<Contents> {
        std::mem::take(&mut world.resource::<Self>().unwrap().0.lock().unwrap())
    }

    /// The same without the entities, and in one list.
    fn take_tiles(world: &World) -> Vec<i32> {
        Vec::from_iter(Self::take(world).concat().iter().map(|it| it.1))
    }
}

#[system]
fn look(lookup: Lookup<by_tile>, near: Near<on_line>, seen: Res<Seen>) {
    seen.note(&lookup, &near);
}

#[system]
fn step(tile: &mut Tile) {
    tile.0 = (tile.0 + 1) % TILES;
}

#[resource(default)]
#[derive(Clone, Default)]
struct Open(bool);

#[condition]
fn is_open(open: Res<Open>) -> bool {
    open.0
}

/// Spawns tiles in two tables.
fn crowd(world: &mut World, count: i32) -> Vec<Entity> {
    let tile = |number: i32| Tile(number * 7 % TILES);
    let mut all = world.spawn_batch((0..count / 2).map(tile));
    all.extend(world.spawn_batch((count / 2..count).map(|it| (tile(it), Red))));
    all
}
