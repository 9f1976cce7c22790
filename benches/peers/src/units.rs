//! The components that the peers save and hash.

#[cfg(feature = "scenes")]
use bevy_ecs::{component::Component, reflect::ReflectComponent};
#[cfg(feature = "scenes")]
use bevy_reflect::{Reflect, ReflectDeserialize, ReflectSerialize};
use serde::{Deserialize, Serialize};
use workloads::Checksum;
use workloads::saves::Unit;

// Bevy is told of `Clone` and serde, so that it need not walk the fields by reflection. It writes a type's
// path with each value, so the path is short.
macro_rules! components {
    ($($name:ident { $($field:ident: $ty:ty),* })*) => {$(
        #[derive(Clone, Serialize, Deserialize)]
        #[cfg_attr(
            feature = "scenes",
            derive(Component, Reflect),
            reflect(Component, Clone, Serialize, Deserialize),
            type_path = "game"
        )]
        pub struct $name { $(pub $field: $ty),* }
    )*};
}

components! {
    Position { x: f32, y: f32, z: f32 }
    Velocity { x: f32, y: f32, z: f32 }
    Health { now: u32, max: u32 }
}

pub type PartRefs<'a> = (&'a Position, &'a Velocity, &'a Health);

pub fn parts(unit: Unit) -> (Position, Velocity, Health) {
    let ([x, y, z], [u, v, w], [now, max]) = (unit.position, unit.velocity, unit.health);
    (
        Position { x, y, z },
        Velocity { x: u, y: v, z: w },
        Health { now, max },
    )
}

pub fn digest((position, velocity, health): PartRefs) -> Checksum {
    Unit {
        position: [position.x, position.y, position.z],
        velocity: [velocity.x, velocity.y, velocity.z],
        health: [health.now, health.max],
    }
    .checksum()
}
