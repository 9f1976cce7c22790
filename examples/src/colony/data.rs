//! The states, components and relations that several parts of the game share.

use ecs::prelude::*;
use ecs::transform::glam::{IVec2, Vec2, ivec2, vec2};
use rand::RngExt;
use serde::{Deserialize, Serialize};

/// Which screen is up.
#[state]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Screen {
    /// The title.
    #[default]
    Menu,
    /// The map. Leaving it despawns all that is on it.
    Play,
}

/// Whether time passes on the map.
#[state(within = Screen::Play)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    /// It does.
    #[default]
    Running,
    /// It does not.
    Paused,
}

/// How large a new game is.
#[configuration]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Map {
    /// How many it starts with.
    pub colonists: u32,
    /// How many there are across and down.
    pub villages: IVec2,
}

impl Map {
    /// The tiles around one village.
    pub const DISTRICT: IVec2 = ivec2(24, 18);

    pub(super) fn for_population(colonists: u32) -> Self {
        let villages = vec2(4.0, 3.0) * (colonists as f32 / 2_000.0).sqrt();
        Self {
            colonists,
            villages: (villages + 0.5).as_ivec2().max(IVec2::ONE),
        }
    }

    /// Its width and height.
    pub fn size(&self) -> IVec2 {
        self.villages * Self::DISTRICT
    }
}

/// What the game spawns. The program brings these, so no save holds them.
#[configuration(transient)]
#[derive(Clone)]
pub struct Prefabs {
    pub(super) bush: Prefab,
    pub(super) colonist: Prefab,
    pub(super) raider: Prefab,
    pub(super) site: Prefab,
    pub(super) tree: Prefab,
    pub(super) village: Prefab,
}

/// Spawns `prefab` at `place`.
pub(super) fn spawn_at(commands: &mut Commands, prefab: &Prefab, place: Vec2) -> Entity {
    let root = commands.spawn_prefab(prefab);
    commands.insert(root, Position(place));
    root
}

/// Where something is.
#[component]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Position(pub Vec2);

impl Position {
    /// The middle of `tile`.
    pub fn on(tile: IVec2) -> Self {
        Self(tile.as_vec2() + 0.5)
    }

    /// The tile that it lies on.
    pub fn tile(self) -> IVec2 {
        self.0.floor().as_ivec2()
    }

    /// A random place that is up to `reach` away along each axis.
    pub(super) fn scattered(self, reach: f32, random: &mut Random) -> Self {
        Self(self.0 + (Vec2::from(random.random::<[f32; 2]>()) * 2.0 - 1.0) * reach)
    }
}

/// All that have a `T`, by place.
#[spatial_index(with(T))]
pub(super) fn places<T: Component>(position: &Position) -> ([f32; 2], ()) {
    (position.0.into(), ())
}

/// Someone who walks.
#[component(requires(Position))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Walker {
    /// Its speed on a meadow.
    pub speed: f32,
    /// Where it heads in this step, as a share of its speed.
    #[serde(default)]
    pub heading: Vec2,
}

/// What a tile is covered with.
#[component]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Terrain {
    /// Houses are built here.
    Meadow,
    /// Bushes grow here.
    Heath,
    /// Trees grow here.
    Forest,
    /// It can be waded through.
    Lake,
}

/// What can be gathered and carried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Good {
    /// From bushes.
    Food,
    /// From trees.
    Wood,
}

/// The goods in a plant, a village's store or a building site.
#[component(requires(Position))]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stock {
    /// How much [`Good::Food`].
    pub food: u32,
    /// How much [`Good::Wood`].
    pub wood: u32,
}

impl Stock {
    pub(super) fn of(&mut self, good: Good) -> &mut u32 {
        match good {
            Good::Food => &mut self.food,
            Good::Wood => &mut self.wood,
        }
    }
}

/// A plant that grows food.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bush;

/// A plant that grows wood.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tree;

/// A store, with houses around it.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Village {
    /// Whether it has a bed and food for one more.
    pub has_room: bool,
}

/// A house that still lacks wood.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Site;

/// Beds for some colonists.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct House;

/// One of the people.
#[component]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Colonist {
    /// The time since its birth.
    pub age: f32,
    /// The time since its last meal.
    pub hunger: f32,
    /// The time for which it has worked at its job.
    pub effort: f32,
}

/// One of those who come to burn houses.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Raider;

/// One unit of a good, which someone carries.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Load(pub Good);

/// What a raider carries.
#[component]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Torch;

/// From a thing to the one who carries it.
#[relation(one_target, one_source, despawn_with_target)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CarriedBy;

/// From a colonist to its village.
#[relation(one_target)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LivesIn;

/// From a house or a site to its village.
#[relation(one_target)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StandsIn;

/// From a walker to its place of work. If that is destroyed, the job ends with it.
#[relation(one_target)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Job {
    /// To pick or to fell, at a plant.
    Gather(Good),
    /// To bring its load to the store.
    Haul,
    /// To take something from the store.
    Fetch(Good),
    /// To bring its load to a site.
    Build,
    /// To burn a house.
    Plunder,
}

/// Whether something that happens `rate` times a second happens in this step.
pub(super) fn happens(rate: f32, time: &Time, random: &mut Random) -> bool {
    random.random::<f32>() < rate * time.delta_secs()
}
