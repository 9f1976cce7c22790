//! The tiles, and the plants on them.

use super::data::*;
use ecs::prelude::*;
use ecs::transform::glam::{IVec2, ivec2};
use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

/// How many tiles a region has on average.
const REGION: i32 = 22;
/// How far the meadow around a village reaches.
const CLEARING: f32 = 5.5;
/// The most that a plant bears.
const RIPE: u32 = 4;

/// The middle of a stretch of land. Each tile gets the terrain of the nearest.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Region(Terrain);

#[spatial_index]
pub fn regions(position: &Position, region: &Region) -> ([f32; 2], Terrain) {
    (position.0.into(), region.0)
}

#[index(with(Terrain))]
fn tiles(position: &Position) -> IVec2 {
    position.tile()
}

/// Finds the terrain of a tile.
#[derive(SystemParam)]
pub struct Ground<'w> {
    tiles: Lookup<'w, tiles>,
    terrains: Query<'w, &'w Terrain>,
}

impl Ground<'_> {
    /// It is `None` off the map.
    pub fn at(&self, tile: IVec2) -> Option<Terrain> {
        let entities = self.tiles.get(&tile);
        self.terrains.iter_many(entities).next().copied()
    }
}

/// Each point from the origin to below `size`, row by row.
pub fn lattice(size: IVec2) -> impl Iterator<Item = IVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec2(x, y)))
}

#[system]
pub fn scatter_regions(map: Res<Map>, mut random: Random, mut commands: Commands) {
    use Terrain::*;
    const MIX: [Terrain; 9] = [
        Meadow, Meadow, Heath, Heath, Heath, Forest, Forest, Forest, Lake,
    ];
    for tile in lattice(map.size()) {
        if random.random_range(0..REGION) == 0 {
            let terrain = *MIX.choose(&mut random).expect("there are some");
            let scope = DespawnOnExit(Screen::Play);
            commands.spawn((Region(terrain), Position::on(tile), scope));
        }
    }
}

#[system]
pub fn lay_tiles(
    map: Res<Map>,
    regions: Near<regions>,
    villages: Near<places<Village>>,
    mut random: Random,
    mut commands: Commands,
) {
    for position in lattice(map.size()).map(Position::on) {
        // Looking from a little aside frays the borders.
        let from = position.scattered(0.7, &mut random).0.into();
        let region = regions.nearest_within(from, f32::INFINITY);
        let region = region.filter(|_| villages.nearest_within(from, CLEARING).is_none());
        let terrain = region.map_or(Terrain::Meadow, |it| *it.value);
        commands.spawn((terrain, position, DespawnOnExit(Screen::Play)));
    }
}

#[system]
pub fn grow_plants(
    terrain: &Terrain,
    position: &Position,
    prefabs: Res<Prefabs>,
    mut random: Random,
    mut commands: Commands,
) {
    let plant = match terrain {
        Terrain::Heath if random.random_bool(0.4) => &prefabs.bush,
        Terrain::Forest if random.random_bool(0.6) => &prefabs.tree,
        _ => return,
    };
    spawn_at(&mut commands, plant, position.scattered(0.2, &mut random).0);
}

#[system(any_of(Bush, Tree))]
pub fn regrow(stock: &mut Stock, is_tree: Has<Tree>, time: Res<Time>, mut random: Random) {
    let (good, rate) = match *is_tree {
        true => (Good::Wood, 0.1),
        false => (Good::Food, 0.4),
    };
    if *stock.of(good) < RIPE && happens(rate, &time, &mut random) {
        *stock.of(good) += 1;
    }
}
