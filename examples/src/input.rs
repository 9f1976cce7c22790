//! The keyboard and mouse, as systems see them.

use ecs::prelude::*;
use ecs::transform::glam::Vec2;

/// What the player holds down in this frame.
///
/// A host with a window sets it before each update. Without a window it is absent, so systems take
/// it as `Option<Res<Input>>`. It belongs to the host, so it is not saved.
#[configuration(transient)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// The left arrow, or A.
    pub left: bool,
    /// The right arrow, or D.
    pub right: bool,
    /// The up arrow, or W.
    pub up: bool,
    /// The space bar.
    pub space: bool,
    /// The key P.
    pub pause: bool,
    /// Where the mouse is, in [screen units](crate::SCREEN), while its left button is down.
    pub drag: Option<Vec2>,
}

/// Whether a host supplies [`Input`].
#[condition]
pub fn has_keyboard(input: Option<Res<Input>>) -> bool {
    input.is_some()
}

/// Whether the space bar is down.
#[condition]
pub fn space_held(input: Option<Res<Input>>) -> bool {
    input.is_some_and(|it| it.space)
}

/// Whether the key P is down.
#[condition]
pub fn pause_held(input: Option<Res<Input>>) -> bool {
    input.is_some_and(|it| it.pause)
}
