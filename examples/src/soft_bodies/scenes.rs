//! Worlds of bodies, for the program, tests and benchmarks.

use super::{Balloon, Paint};
use crate::color::Color;
use crate::pbd::{Damping, Ground, Stiffness, Topology, rigid_body, rope, soft_body};
use ecs::prelude::*;
use ecs::transform::glam::{Vec2, vec2};
use rand::RngExt;
use std::f32::consts::TAU;

const JELLY: Stiffness = Stiffness::compliant(4e-3);
const JELLY_PAINTS: [Paint; 4] = [
    paint(0xff6b6b),
    paint(0xffb84d),
    paint(0x4ecdc4),
    paint(0x9be564),
];
const CRATE_PAINT: Paint = paint(0x7f9cf5);
const ROPE_PAINT: Paint = paint(0xf1e3c3);
const BALLOON_PAINT: Paint = paint(0xf78fd0);

const fn paint(code: u32) -> Paint {
    Paint(Color::hex(code))
}

/// A floor between two walls, a sloping conveyor belt, a hammock, and a shower of bodies.
pub fn playground(seed: u64) -> World {
    let mut world = World::new();
    world.insert_resource(Damping(0.8));
    world.spawn(Ground::new(vec2(-1.0, 0.0), vec2(0.2, 1.0)).moving(1.5));
    world.spawn(Ground::new(vec2(-7.7, 0.0), Vec2::X));
    world.spawn(Ground::new(vec2(7.7, 0.0), Vec2::NEG_X));
    world.spawn(Ground::new(Vec2::ZERO, Vec2::Y));

    let hammock = string(vec2(-7.0, 5.8), vec2(-3.2, 5.8), 0.9);
    world.spawn((rope(&hammock, &[0, ROPE_EDGES]), ROPE_PAINT));
    let resting = Topology::rectangle(vec2(-5.9, 6.3), vec2(1.5, 1.0)).rotated(0.2);
    world.spawn((soft_body(&resting, JELLY), JELLY_PAINTS[1]));
    for x in [-7.2, -5.2] {
        let rider = Topology::rectangle(vec2(x, 2.2), vec2(1.0, 1.0));
        world.spawn((rigid_body(&rider), CRATE_PAINT));
    }

    // One body to each cell of a grid, so that none overlap.
    let mut random = crate::seeded(seed);
    let sizes = [
        vec2(1.0, 1.0),
        vec2(1.5, 1.0),
        vec2(2.0, 0.5),
        vec2(1.5, 1.5),
        vec2(1.0, 1.5),
    ];
    for cell in 0..16 {
        let (column, row) = (cell % 4, cell / 4);
        let center = vec2(
            -1.8 + 2.4 * column as f32 + 1.1 * (row % 2) as f32,
            1.8 + 2.5 * row as f32,
        );
        let size = sizes[random.random_range(0..sizes.len())];
        let shape =
            Topology::rectangle(center - size / 2.0, size).rotated(random.random_range(-0.5..0.5));
        match cell {
            6 | 12 | 15 => spawn_balloon(&mut world, center, 0.8),
            _ if cell % 5 == 4 || cell == 1 => world.spawn((rigid_body(&shape), CRATE_PAINT)),
            _ => world.spawn((soft_body(&shape, JELLY), JELLY_PAINTS[(column + row) % 4])),
        };
    }
    let streamer = string(vec2(-0.5, 14.0), vec2(7.0, 14.5), 0.5);
    world.spawn((rope(&streamer, &[]), ROPE_PAINT));
    world
}

/// `count` pyramids of `bodies` boxes each, on one floor, too far apart to touch each other.
///
/// `piles(20, 10)` is 200 bodies in 20 separate piles, and `piles(1, 200)` is one big pile.
pub fn piles(count: usize, bodies: usize) -> World {
    const BRICK: Vec2 = vec2(2.0, 1.0);
    const PITCH: Vec2 = vec2(2.3, 1.25);
    let mut world = World::new();
    world.spawn(Ground::new(Vec2::ZERO, Vec2::Y));

    let base = (0..bodies)
        .find(|base| base * (base + 1) / 2 >= bodies)
        .unwrap_or(bodies);
    let spacing = (base + 2) as f32 * PITCH.x;
    for pile in 0..count {
        let corner = vec2((pile as f32 - count as f32 / 2.0) * spacing, 0.15);
        let places = (0..base).flat_map(|row| (0..base - row).map(move |column| (column, row)));
        for (column, row) in places.take(bodies) {
            let place = vec2(column as f32 + row as f32 / 2.0, row as f32);
            let shape = Topology::rectangle(corner + place * PITCH, BRICK);
            world.spawn((
                soft_body(&shape, Stiffness::FULL),
                JELLY_PAINTS[(column + row) % 4],
            ));
        }
    }
    world
}

const ROPE_EDGES: usize = 20;

/// A rope between two places, whose middle hangs `sag` below the straight line.
fn string(from: Vec2, to: Vec2, sag: f32) -> Topology {
    let along = (0..=ROPE_EDGES).map(|point| point as f32 / ROPE_EDGES as f32);
    Topology::rope(along.map(|t| from.lerp(to, t) - Vec2::Y * sag * 4.0 * t * (1.0 - t)))
}

fn spawn_balloon(world: &mut World, center: Vec2, radius: f32) -> Entity {
    let around =
        (0..ROPE_EDGES).map(|point| Vec2::from_angle(TAU * point as f32 / ROPE_EDGES as f32));
    let ring =
        Topology::ring(around.map(|direction| center + direction * radius)).with_density(0.3);
    world.spawn((
        rope(&ring, &[]),
        Balloon::new(&ring.points()),
        BALLOON_PAINT,
    ))
}
