//! The two things that can fly the ship: a keyboard, and an autopilot.

use super::data::*;
use super::motion::BULLET_SPEED;
use crate::input::Input;
use ecs::prelude::*;

#[condition]
pub fn fire_held(controls: Res<Controls>) -> bool {
    controls.fire
}

#[system]
pub fn read_keyboard(input: Option<Res<Input>>, mut controls: ResMut<Controls>) {
    let Some(keys) = input else { return };
    let turn = f32::from(keys.right) - f32::from(keys.left);
    *controls = Controls {
        turn,
        thrust: keys.up,
        fire: keys.space,
    };
}

/// Shoots at the nearest rock, and flies towards it if it is far away.
/// `idle` counts the seconds for which it has had no ship to fly.
#[system]
pub fn autopilot(
    ships: Query<(&Position, &Velocity, &Heading), With<Ship>>,
    rocks: Query<(&Position, &Velocity), With<Rock>>,
    time: Res<Time>,
    mut controls: ResMut<Controls>,
    mut idle: Local<f32>,
) {
    *controls = Controls::default();
    let Ok((position, velocity, heading)) = ships.single() else {
        // Looks at the title or the final score for a moment, and then starts a game.
        *idle += time.delta_secs();
        controls.fire = *idle % 1.0 > 0.75;
        return;
    };
    *idle = 0.0;

    let targets = rocks
        .iter()
        .map(|(at, moving)| (position.offset_to(*at), moving.0 - velocity.0));
    if let Some((offset, drift)) = targets.min_by(|a, b| a.0.length().total_cmp(&b.0.length())) {
        let ahead = offset + drift * offset.length() / BULLET_SPEED;
        let error = heading.direction().angle_to(ahead);
        *controls = Controls {
            turn: (error * 8.0).clamp(-1.0, 1.0),
            thrust: error.abs() < 0.5 && offset.length() > 130.0,
            fire: error.abs() < 1.2,
        };
    }
}
