//! A 3D scene of boxes in a hierarchy: a turning cube, planets with moons, and a tower that goes.

mod graphics;
mod layout;
mod raster;

use crate::{canvas::Canvas, color::Color, input::Input};
use ecs::prelude::*;
use ecs::transform::glam::{Quat, Vec3};
use ecs::transform::{LocalTransform, Transforms};
use serde::{Deserialize, Serialize};

solver! {
    /// Moves the local transforms, and then works out the world ones.
    pub Scene {
        needs(Turntable)
        stores(Turning)
        jobs {
            parallel { move_camera, expire },
            turn_cubes,
            orbit,
            end_leases,
            free_pads,
            Transforms,
        }
        group graphics(&mut Canvas) { graphics::Picture }
    }
}

/// The scene and its solver. The seed shades the floor's tiles.
pub fn build(seed: u64) -> Result<(World, Scene), ecs::Error> {
    let mut world = World::new();
    let cubes = world.component_group(Filter::new().all_of::<(Turning, LocalTransform)>());
    layout::spawn_scene(&mut world, seed)?;
    let solver = Scene::new(&mut world, Turntable(cubes))?;
    Ok((world, solver))
}

/// A box around the entity's origin, with these sides.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct BoxShape(pub Vec3);

/// How a [`BoxShape`] looks.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Material {
    /// Its colour in white light.
    pub color: Color,
    /// How much it shines by itself, from 0 to 1.
    pub glow: f32,
}

/// Marks the cube that turns on the spot.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Turning;

/// The entities that are [`Turning`]. The world keeps the group current, through a load too.
#[resource(transient)]
#[derive(Clone, Debug)]
pub struct Turntable(pub ComponentGroup);

/// Turns an entity about its own y axis, in radians a second, and so carries its children round.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Orbit(pub f32);

/// Seconds until an entity is despawned, with all its descendants.
#[component]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lifetime(pub f32);

/// A place to build on. It shines red while it is taken, and green when it is free.
#[component]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pad {
    /// Something holds a [`Lease`] on it.
    Taken,
    /// Nothing does.
    Free,
}

impl Pad {
    fn material(self) -> Material {
        let color = Color::hex(if self == Self::Taken {
            0xff5c6c
        } else {
            0x4de3a0
        });
        Material { color, glow: 0.6 }
    }
}

/// A hold on a [`Pad`]. It outlives its entity's `despawn`, so that a system can give the pad back.
#[component(cleanup)]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Lease(pub Entity);

/// The tenant of a [`Pad`] has gone.
#[event]
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Vacated(#[target] pub Entity);

/// Where the scene is seen from.
#[resource(default)]
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Camera {
    /// How far it has gone round the scene, in radians.
    pub angle: f32,
}

#[system]
fn move_camera(mut camera: ResMut<Camera>, input: Option<Res<Input>>, time: Res<Time>) {
    if let Some(keys) = input {
        camera.angle += (f32::from(keys.right) - f32::from(keys.left)) * 1.5 * time.delta_secs();
    }
}

#[system]
fn turn_cubes(
    mut transforms: Query<&mut LocalTransform>,
    turntable: Res<Turntable>,
    time: Res<Time>,
) {
    let turn = Quat::from_axis_angle(Vec3::new(0.3, 1.0, 0.2).normalize(), time.delta_secs());
    transforms.for_each_in(&turntable.0, |transform| transform.rotate(turn));
}

#[system]
fn orbit(transform: &mut LocalTransform, orbit: &Orbit, time: Res<Time>) {
    transform.rotate_local(Quat::from_rotation_y(orbit.0 * time.delta_secs()));
}

#[system]
fn expire(entity: Entity, lifetime: &mut Lifetime, time: Res<Time>, mut commands: Commands) {
    lifetime.0 -= time.delta_secs();
    if lifetime.0 <= 0.0 {
        commands.despawn_hierarchy(entity);
    }
}

/// Tells the pad of each despawned tenant. Without its lease, the tenant is gone for good.
#[system(with(Despawned))]
fn end_leases(
    tenant: Entity,
    lease: &Lease,
    mut vacated: EventWriter<Vacated>,
    mut commands: Commands,
) {
    vacated.send(Vacated(lease.0));
    commands.remove::<Lease>(tenant);
}

#[system]
fn free_pads(pad: &mut Pad, material: &mut Material, _: Inbox<Vacated>) {
    *pad = Pad::Free;
    *material = pad.material();
}
