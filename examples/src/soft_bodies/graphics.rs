//! Drawing the bodies from their vertex buffers.

use super::{Balloon, Grab, Paint, ZOOM, to_screen};
use crate::canvas::{Canvas, Shape};
use crate::color::Color;
use crate::pbd::{Collider, Edges, Ground, HardPins, Mesh, Points, Rigid, Rope, Vertices};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;

const SKY: Color = Color::hex(0x1a1f33);
const STONE: Color = Color::hex(0x2d3452);
const STONE_EDGE: Color = Color::hex(0x59638f);
const BELT: Color = Color::hex(0xffd166);
/// Further than the screen reaches, in metres.
const FAR: f32 = 20.0;

schedule! {
    /// Everything on the screen, from the back to the front.
    pub Picture(&mut Canvas) {
        draw_sky, draw_meshes, draw_balloons, draw_ropes, draw_pins, draw_grounds, draw_grab, draw_caption,
    }
}

#[solver_action]
fn draw_sky(mut canvas: InMut<Canvas>) {
    canvas.clear(SKY, SKY);
}

#[solver_action]
fn draw_meshes(
    mesh: &Mesh,
    vertices: &Vertices,
    collider: &Collider,
    edges: Option<&Edges>,
    rigid: Option<&Rigid>,
    paint: &Paint,
    mut canvas: InMut<Canvas>,
) {
    let inside = if rigid.is_some() {
        paint.0.mix(SKY, 0.25)
    } else {
        paint.0.mix(SKY, 0.6)
    };
    let triangles = mesh
        .triangles
        .iter()
        .map(|corners| Shape::polygon(on_screen(vertices, corners)));
    canvas.fill(&triangles.collect(), inside);
    if let Some(Edges { edges, .. }) = edges {
        let springs = edges
            .iter()
            .map(|edge| Shape::line(on_screen(vertices, &edge.ends)));
        canvas.stroke(&springs.collect(), 1.5, paint.0.mix(SKY, 0.2));
    }
    draw_skin(&mut canvas, vertices, collider, paint.0);
}

#[solver_action(with(Balloon))]
fn draw_balloons(vertices: &Vertices, paint: &Paint, mut canvas: InMut<Canvas>) {
    canvas.fill(
        &Shape::polygon(vertices.0.iter().copied().map(to_screen)),
        paint.0.mix(SKY, 0.7),
    );
}

#[solver_action(with(Rope))]
fn draw_ropes(vertices: &Vertices, collider: &Collider, paint: &Paint, mut canvas: InMut<Canvas>) {
    draw_skin(&mut canvas, vertices, collider, paint.0);
}

#[solver_action]
fn draw_pins(pins: &HardPins, mut canvas: InMut<Canvas>) {
    for pin in &pins.0 {
        draw_peg(&mut canvas, pin.target);
    }
}

#[solver_action]
fn draw_grab(grab: &Grab, points: &Points, mut canvas: InMut<Canvas>) {
    draw_peg(&mut canvas, points.position[grab.0.point]);
}

/// Paints all the surfaces and then all the solids, which hide the parts that are buried.
#[solver_action]
fn draw_grounds(grounds: Query<&Ground>, time: Res<Time>, mut canvas: InMut<Canvas>) {
    let slab = |Ground { line, .. }: &Ground, from: f32, to: f32, top: f32, bottom: f32| {
        let corners = [(from, top), (to, top), (to, bottom), (from, bottom)];
        let place = |(along, depth): (f32, f32)| {
            line.origin - line.normal.perp() * along - line.normal * depth
        };
        Shape::polygon(corners.map(place).map(to_screen))
    };
    for ground in &grounds {
        canvas.fill(&slab(ground, -FAR, FAR, 0.0, FAR), STONE_EDGE);
        let speed = ground.line.velocity.perp_dot(ground.line.normal);
        if speed != 0.0 {
            let shift = (speed * time.elapsed().as_secs_f32()).rem_euclid(0.8);
            let starts = (-25..25).map(|stripe| stripe as f32 * 0.8 + shift);
            canvas.fill(
                &starts
                    .map(|start| slab(ground, start, start + 0.4, 0.0, 0.2))
                    .collect(),
                BELT,
            );
        }
    }
    for ground in &grounds {
        canvas.fill(&slab(ground, -FAR, FAR, 0.12, FAR), STONE);
    }
}

#[solver_action]
fn draw_caption(bodies: Query<&Points>, mut canvas: InMut<Canvas>) {
    let points: usize = bodies.iter().map(|points| points.position.len()).sum();
    let detail = format!("{} entities, {points} points", bodies.count());
    canvas.caption("soft bodies", &detail, Color::WHITE);
}

/// The capsules that other bodies touch, a little thinner so that neighbours stay distinct.
fn draw_skin(canvas: &mut Canvas, vertices: &Vertices, collider: &Collider, color: Color) {
    let edges = collider
        .outline
        .edges
        .iter()
        .map(|ends| Shape::line(on_screen(vertices, ends)));
    canvas.stroke(&edges.collect(), 2.0 * collider.radius * ZOOM - 2.0, color);
}

fn draw_peg(canvas: &mut Canvas, place: Vec2) {
    let peg = Shape::circle(to_screen(place), 7.0);
    canvas.fill(&peg, SKY);
    canvas.stroke(&peg, 3.0, Color::WHITE);
}

/// A body that has not been through a frame yet has no vertices, and is not drawn.
fn on_screen(vertices: &Vertices, indices: &[usize]) -> impl Iterator<Item = Vec2> {
    indices
        .iter()
        .filter_map(|&index| vertices.0.get(index).copied())
        .map(to_screen)
}
