//! Founding villages, their houses, and the raids on them.

use super::census::History;
use super::combat::{Defender, Health};
use super::data::*;
use super::land::{Ground, lattice};
use super::life::{HUNGRY, OLD};
use ecs::prelude::*;
use ecs::transform::glam::{IVec2, Vec2};
use rand::RngExt;

/// The beds in a house, and the wood that it takes.
const BEDS: usize = 9;
const WOOD: u32 = 4;
/// The most houses in a village, and the most that it builds at a time.
const HOUSES: usize = 20;
const SITES: usize = 7;
/// How far a house stands from the store, at least and at most.
const LANE: f32 = 2.0;
const OUTSKIRTS: f32 = 5.0;
/// The raiders in a band, and how far away they gather.
const BAND: u32 = 16;
const HORIZON: f32 = 11.0;

#[index(any_of(Site, House))]
pub fn plots(position: &Position) -> IVec2 {
    position.tile()
}

#[system]
pub fn found_villages(
    map: Res<Map>,
    prefabs: Res<Prefabs>,
    mut random: Random,
    mut commands: Commands,
) {
    let mut homes = Vec::new();
    for district in lattice(map.villages) {
        let middle = Position::on(district * Map::DISTRICT + Map::DISTRICT / 2);
        let place = Position::on(middle.scattered(3.0, &mut random).tile());
        homes.push((spawn_at(&mut commands, &prefabs.village, place.0), place));
    }
    for (village, place) in homes.into_iter().cycle().take(map.colonists as usize) {
        let place = place.scattered(OUTSKIRTS, &mut random).0;
        let colonist = spawn_at(&mut commands, &prefabs.colonist, place);
        commands.link(colonist, village, LivesIn);
    }
}

/// The first colonists are of all ages.
#[system]
pub fn settle(colonist: &mut Colonist, mut random: Random) {
    colonist.age = random.random_range(0.0..OLD * 0.9);
    colonist.hunger = random.random_range(0.0..HUNGRY);
}

#[system(with(Village))]
pub fn spoil(stock: &mut Stock) {
    stock.food -= stock.food / 50;
    stock.wood -= stock.wood / 20;
}

#[system(with(Site))]
pub fn finish_houses(
    me: Entity,
    stock: &Stock,
    mut history: Reduce<History>,
    mut commands: Commands,
) {
    if stock.wood >= WOOD {
        commands.remove::<Site>(me);
        commands.insert(me, (House, Defender, Health(30)));
        history.built += 1;
    }
}

#[system]
pub fn plan_houses(
    me: Entity,
    village: &mut Village,
    position: &Position,
    store: &Stock,
    residents: Links<&LivesIn>,
    buildings: Links<&StandsIn>,
    houses: Query<&House>,
    plots: Lookup<plots>,
    ground: Ground,
    prefabs: Res<Prefabs>,
    mut random: Random,
    mut commands: Commands,
) {
    let all = || buildings.sources(me).map(|(it, _)| it);
    let (planned, built) = (all().count(), houses.iter_many(all()).count());
    village.has_room = store.food > 0 && residents.sources(me).count() < built * BEDS;

    let mut tiles = (0..10).map(|_| position.scattered(OUTSKIRTS, &mut random).tile());
    let is_free = |tile: &IVec2| {
        (LANE..OUTSKIRTS).contains(&Position::on(*tile).0.distance(position.0))
            && ground.at(*tile) == Some(Terrain::Meadow)
            && plots.get(tile).len() == 0
    };
    if planned < HOUSES.min(built + SITES)
        && let Some(tile) = tiles.find(is_free)
    {
        let site = spawn_at(&mut commands, &prefabs.site, Position::on(tile).0);
        commands.link(site, me, StandsIn);
    }
}

/// A full store draws a band of raiders now and then.
#[system(with(Village))]
pub fn raid(
    store: &Stock,
    position: &Position,
    prefabs: Res<Prefabs>,
    time: Res<Time>,
    mut random: Random,
    mut commands: Commands,
) {
    if store.food > 50 && happens(0.04, &time, &mut random) {
        let way = (position.scattered(1.0, &mut random).0 - position.0).normalize_or(Vec2::X);
        let camp = Position(position.0 + way * HORIZON);
        for _ in 0..BAND {
            let place = camp.scattered(1.5, &mut random).0;
            spawn_at(&mut commands, &prefabs.raider, place);
        }
    }
}
