//! The components of an actor, and each system's work on one row of them.

use crate::components::components;
use workloads::{Checksum, mixed};

components! {
    Position([f32; 2]), Velocity([f32; 2]), Data(mixed::Data), Health(mixed::Health), Damage(mixed::Damage),
    Role(mixed::Role), Sprite(u8)
}

/// Evaluates `$spawn` for each of `$count` actors, with `$bundle` bound to a tuple of its components.
macro_rules! for_actors {
    ($count:expr, |$bundle:ident| $spawn:expr) => {
        for it in workloads::mixed::actors($count) {
            use workloads::mixed::Cast;
            let (p, v, d) = (Position(it.position), Velocity(it.velocity), Data(it.data));
            let (h, a, r, s) = (
                Health(it.health),
                Damage(it.damage),
                Role(it.role),
                Sprite(it.sprite),
            );
            match it.cast {
                Cast::Fighter => {
                    let $bundle = (p, v, d, h, a, r, s);
                    $spawn;
                }
                Cast::Drifter => {
                    let $bundle = (p, v, d);
                    $spawn;
                }
                Cast::Guard => {
                    let $bundle = (p, h, a, r, s);
                    $spawn;
                }
                Cast::Prop => {
                    let $bundle = (p, s);
                    $spawn;
                }
            }
        }
    };
}
pub(super) use for_actors;

#[inline]
pub fn advance(position: &mut Position, velocity: &Velocity, delta: f32) {
    mixed::advance(&mut position.0, &velocity.0, delta);
}

#[inline]
pub fn count(data: &mut Data, delta: f32) {
    mixed::count(&mut data.0, delta);
}

#[inline]
pub fn turn(position: &Position, velocity: &mut Velocity, data: &mut Data) {
    mixed::turn(&position.0, &mut velocity.0, &mut data.0);
}

#[inline]
pub fn live(health: &mut Health) {
    mixed::live(&mut health.0);
}

#[inline]
pub fn hurt(health: &mut Health, damage: &Damage) {
    mixed::hurt(&mut health.0, &damage.0);
}

#[inline]
pub fn dress(sprite: &mut Sprite, health: &Health, role: &Role) {
    mixed::dress(&mut sprite.0, &health.0, &role.0);
}

pub type MotionRefs<'a> = (&'a Position, &'a Velocity, &'a Data);
pub type HealthRefs<'a> = (&'a Position, &'a Health, &'a Sprite);

pub fn digest_motion((position, velocity, data): MotionRefs) -> Checksum {
    mixed::digest_motion(&position.0, &velocity.0, &data.0)
}

pub fn digest_health((position, health, sprite): HealthRefs) -> Checksum {
    mixed::digest_health(&position.0, &health.0, sprite.0)
}
