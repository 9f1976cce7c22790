//! How things move.

use super::data::*;
use crate::SCREEN;
use ecs::prelude::*;

pub const SHIP_RADIUS: f32 = 14.0;
pub const BULLET_SPEED: f32 = 480.0;
const TURN_RATE: f32 = 4.5;
const THRUST: f32 = 260.0;
const DRAG: f32 = 0.9;
const RELOAD: f32 = 0.13;

#[system]
pub fn steer(
    ship: &mut Ship,
    heading: &mut Heading,
    velocity: &mut Velocity,
    controls: Res<Controls>,
    time: Res<Time>,
) {
    let dt = time.delta_secs();
    ship.shield = (ship.shield - dt).max(0.0);
    heading.0 += controls.turn * TURN_RATE * dt;
    if controls.thrust {
        velocity.0 += heading.direction() * THRUST * dt;
    }
    velocity.0 *= 1.0 - DRAG * dt;
}

#[system]
pub fn fire(
    ship: &mut Ship,
    position: &Position,
    velocity: &Velocity,
    heading: &Heading,
    controls: Res<Controls>,
    time: Res<Time>,
    mut commands: Commands,
) {
    ship.reload = (ship.reload - time.delta_secs()).max(0.0);
    if controls.fire && ship.reload == 0.0 {
        ship.reload = RELOAD;
        let muzzle = Position(position.0 + heading.direction() * SHIP_RADIUS);
        let velocity = Velocity(velocity.0 + heading.direction() * BULLET_SPEED);
        commands.spawn((Bullet, muzzle, velocity, Fuse(0.9)));
    }
}

/// What leaves the screen on one side comes back on the other.
#[system]
pub fn drift(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    position.0 = (position.0 + velocity.0 * time.delta_secs()).rem_euclid(SCREEN);
}

#[system]
pub fn spin(heading: &mut Heading, spin: &Spin, time: Res<Time>) {
    heading.0 += spin.0 * time.delta_secs();
}

#[system]
pub fn burn_out(entity: Entity, fuse: &mut Fuse, time: Res<Time>, mut commands: Commands) {
    fuse.0 -= time.delta_secs();
    if fuse.0 <= 0.0 {
        commands.despawn(entity);
    }
}
