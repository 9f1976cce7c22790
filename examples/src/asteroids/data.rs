//! The game's components, resources and events.

use crate::{SCREEN, color::Color};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// The player.
#[entity_kind]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ship {
    /// Seconds until the gun can fire again.
    pub reload: f32,
    /// Seconds until rocks can hurt it.
    pub shield: f32,
}

/// Something to shoot.
#[entity_kind]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rock {
    /// How big it is.
    pub size: Size,
    /// The distance to each corner, as a share of the radius.
    pub corners: [f32; 11],
}

/// A shot from the ship.
#[entity_kind]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bullet;

/// A harmless piece of an explosion.
#[entity_kind]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Spark(pub Color);

/// Where something is.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Position(pub Vec2);

impl Position {
    /// The shortest way from here to `other`, which may cross an edge of the screen.
    pub fn offset_to(self, other: Position) -> Vec2 {
        (other.0 - self.0 + SCREEN / 2.0).rem_euclid(SCREEN) - SCREEN / 2.0
    }
}

/// How far something moves in a second.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Velocity(pub Vec2);

/// Which way something points, in radians clockwise from the right.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heading(pub f32);

impl Heading {
    /// The heading as a unit vector.
    pub fn direction(self) -> Vec2 {
        Vec2::from_angle(self.0)
    }
}

/// How fast a rock turns, in radians a second.
#[component(on(Rock))]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spin(pub f32);

/// Seconds until a bullet or a spark is gone.
#[component(on(Bullet, Spark))]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Fuse(pub f32);

/// The sizes of rock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Size {
    /// Breaks into two medium rocks.
    Large,
    /// Breaks into two small rocks.
    Medium,
    /// Breaks into nothing.
    Small,
}

impl Size {
    /// How near something must come to hit a rock of this size.
    pub fn radius(self) -> f32 {
        match self {
            Self::Large => 52.0,
            Self::Medium => 28.0,
            Self::Small => 15.0,
        }
    }

    /// The score for breaking it.
    pub fn points(self) -> u32 {
        match self {
            Self::Large => 20,
            Self::Medium => 50,
            Self::Small => 100,
        }
    }

    /// The size of its pieces.
    pub fn smaller(self) -> Option<Self> {
        match self {
            Self::Large => Some(Self::Medium),
            Self::Medium => Some(Self::Small),
            Self::Small => None,
        }
    }
}

/// What the player is looking at.
#[state]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Screen {
    /// Before the first game.
    #[default]
    Title,
    /// In a game.
    Playing,
    /// After the last ship is lost.
    GameOver,
}

/// Whether a game is under way or waits.
#[state(within = Screen::Playing)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// Things move.
    #[default]
    Running,
    /// Nothing moves.
    Paused,
}

/// How the game is going.
#[resource(default)]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Progress {
    /// The points won.
    pub score: u32,
    /// The ships left, with the one in flight.
    pub lives: u32,
    /// How many waves of rocks have come.
    pub wave: u32,
}

/// What the player or the autopilot asks for.
#[resource(default)]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Controls {
    /// From -1 for left to 1 for right.
    pub turn: f32,
    /// Whether the engine burns.
    pub thrust: bool,
    /// Whether the trigger is held. It also starts a game.
    pub fire: bool,
}

/// A bullet has broken a rock.
#[event]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RockBroken {
    /// Where the rock was.
    pub position: Position,
    /// How big it was.
    pub size: Size,
}

/// A rock has hit the ship.
#[event]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct ShipLost {
    /// Where the ship was.
    pub position: Position,
}
