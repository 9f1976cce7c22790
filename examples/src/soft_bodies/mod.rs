//! Soft boxes, rigid boxes, ropes and balloons that fall on each other and on a conveyor belt.
//!
//! The program nests the [`Physics`] schedule of the [`pbd`](crate::pbd) library, and fills its slot
//! with a constraint of its own: the air in a [`Balloon`].

mod balloon;
#[cfg(feature = "draw")]
mod graphics;
mod mouse;
pub mod scenes;

pub use balloon::{Balloon, keep_air};
pub use mouse::{Grab, drag_with_mouse};

use crate::{SCREEN, color::Color, pbd::Physics};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

solver! {
    /// Runs the physics at 60 steps a second, whatever the frame rate.
    pub SoftBodies {
        // Only the group `graphics` names it, and a build may leave that out.
        stores(Paint)
        jobs {
            fixed(60, max_steps = 3) { Physics { constraints { keep_air } } },
        }
        on_jobs_complete { drag_with_mouse }
        #[cfg(feature = "draw")]
        group graphics(&mut crate::canvas::Canvas) { graphics::Picture }
    }
}

/// The scene that the program shows, and its solver.
pub fn build(seed: u64) -> Result<(World, SoftBodies), ecs::Error> {
    let mut world = scenes::playground(seed);
    let solver = SoftBodies::new(&mut world)?;
    Ok((world, solver))
}

/// The colour of a body.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Paint(pub Color);

/// Screen units per metre.
pub const ZOOM: f32 = 60.0;
/// Where the world's origin is on the screen.
const ORIGIN: Vec2 = Vec2::new(SCREEN.x / 2.0, SCREEN.y - 40.0);
const AXES: Vec2 = Vec2::new(ZOOM, -ZOOM);

/// Where a place in the world is on the screen.
pub fn to_screen(place: Vec2) -> Vec2 {
    ORIGIN + place * AXES
}

/// Where a place on the screen is in the world.
pub fn from_screen(place: Vec2) -> Vec2 {
    (place - ORIGIN) / AXES
}
