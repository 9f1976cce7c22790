//! What stands where. The floor is 10 metres square, with a corner at the origin.

use super::{BoxShape, Lease, Lifetime, Material, Orbit, Pad, Turning};
use crate::color::Color;
use ecs::prelude::*;
use ecs::transform::glam::{Mat4, Quat, Vec3, vec3};
use ecs::transform::{LocalTransform, PostTransformMatrix};
use rand::RngExt;

type Result<T> = std::result::Result<T, ecs::Error>;

const CENTER: Vec3 = vec3(5.0, 1.0, 5.0);

pub(super) fn spawn_scene(world: &mut World, seed: u64) -> Result<()> {
    spawn_floor(world, seed)?;
    let gold = Material {
        color: Color::hex(0xffb627),
        glow: 0.2,
    };
    world.spawn((at(CENTER), BoxShape(Vec3::splat(1.15)), gold, Turning));

    // Three levels: planets go round the cube, moons round the planets, and pebbles round the moons.
    let sky = world.spawn(at(CENTER + Vec3::Y * 0.3));
    for (color, phase, moon_phase) in [
        (0x3fa7ff, 0.2, 1.0),
        (0xff6b6b, 2.3, 2.2),
        (0x2fd6b5, 4.4, 1.9),
    ] {
        let planet = spawn_satellite(world, sky, 0.5, phase, color)?;
        let moon = spawn_satellite(world, planet, 1.6, moon_phase, 0xf4f1ff)?;
        spawn_satellite(world, moon, 3.5, 2.0, 0xc792ff)?;
    }

    let doomed = spawn_tower(world, vec3(1.0, 0.0, 9.0))?;
    world.insert(doomed, Lifetime(1.5))?;
    spawn_tower(world, vec3(9.0, 0.0, 1.0))?;
    Ok(())
}

fn spawn_floor(world: &mut World, seed: u64) -> Result<()> {
    let mut random = crate::seeded(seed);
    let floor = world.spawn((
        at(vec3(5.0, -0.4, 5.0)),
        BoxShape(vec3(10.3, 0.5, 10.3)),
        matte(0x3b4470),
    ));
    for tile in 0..100 {
        let (x, z) = (tile % 10, tile / 10);
        let shade = 0.35 * ((x + z) % 2) as f32 + random.random_range(0.0..0.25);
        let color = Color::hex(0x8f9bcc).mix(Color::hex(0x66719f), shade);
        let place = at(vec3(x as f32 - 4.5, 0.3, z as f32 - 4.5));
        spawn_child(
            world,
            floor,
            (
                place,
                BoxShape(vec3(0.97, 0.2, 0.97)),
                Material { color, glow: 0.0 },
            ),
        )?;
    }
    Ok(())
}

/// Spawns a cube on the end of an arm that turns about `parent`, and returns the cube.
///
/// The lengths are the same at every level. Each cube's scale shrinks all that hangs from it.
fn spawn_satellite(
    world: &mut World,
    parent: Entity,
    speed: f32,
    phase: f32,
    color: u32,
) -> Result<Entity> {
    const RADIUS: f32 = 2.8;
    let rotation = Quat::from_rotation_y(phase) * Quat::from_rotation_z(0.16);
    let pivot = spawn_child(
        world,
        parent,
        (LocalTransform::from_rotation(rotation), Orbit(speed)),
    )?;

    // A local transform scales evenly, so a post-transform stretches the arm's unit cube.
    let stretch = PostTransformMatrix(Mat4::from_scale(vec3(RADIUS, 0.07, 0.07)));
    let middle = at(Vec3::X * RADIUS / 2.0);
    spawn_child(
        world,
        pivot,
        (middle, stretch, BoxShape(Vec3::ONE), matte(0xe8d9b0)),
    )?;

    let place = at(Vec3::X * RADIUS).with_scale(0.42);
    spawn_child(
        world,
        pivot,
        (place, BoxShape(Vec3::splat(1.9)), matte(color)),
    )
}

/// Spawns a pad, and on it a chain of blocks in which each is the child of the one below.
fn spawn_tower(world: &mut World, place: Vec3) -> Result<Entity> {
    let pad = world.spawn((
        at(place),
        BoxShape(vec3(1.5, 0.16, 1.5)),
        Pad::Taken,
        Pad::Taken.material(),
    ));
    let tower = world.spawn((at(place - Vec3::Y * 0.22), Lease(pad)));
    let mut below = tower;
    for storey in 0..9 {
        let color = Color::hex(0x7a5cff).mix(Color::hex(0xffc2ec), storey as f32 / 8.0);
        let step = LocalTransform {
            position: Vec3::Y * 0.55,
            rotation: Quat::from_rotation_y(0.2),
            scale: 0.9,
        };
        let block = (
            step,
            BoxShape(vec3(1.2, 0.55, 1.2)),
            Material { color, glow: 0.0 },
        );
        below = spawn_child(world, below, block)?;
    }
    Ok(tower)
}

fn spawn_child(world: &mut World, parent: Entity, bundle: impl Bundle) -> Result<Entity> {
    let child = world.spawn(bundle);
    world.set_parent(child, Some(parent))?;
    Ok(child)
}

fn at(position: Vec3) -> LocalTransform {
    LocalTransform::from_position(position)
}

fn matte(color: u32) -> Material {
    Material {
        color: Color::hex(color),
        glow: 0.0,
    }
}
