//! The constraints between a body and a ground, and between two bodies.

use super::{Bounds, EPSILON, Points};
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// The edge of an endless, solid half of the plane.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Any point on it.
    pub origin: Vec2,
    /// A unit vector towards free space.
    pub normal: Vec2,
    /// How fast the surface slides along itself, as a conveyor belt does.
    pub velocity: Vec2,
}

/// How two things touch.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Touch {
    /// The distance that they keep: the sum of their collision radii.
    pub distance: f32,
    /// The coefficient of friction.
    pub friction: f32,
}

impl Touch {
    /// The part of `slip` that friction takes back, at a contact that was `depth` deep.
    fn grip(self, slip: Vec2, normal: Vec2, depth: f32) -> Vec2 {
        let sideways = slip - slip.dot(normal) * normal;
        let length = sideways.length();
        if length < EPSILON {
            Vec2::ZERO
        } else {
            sideways * (self.friction * depth / length).min(1.0)
        }
    }
}

/// The part of a body that other bodies can touch.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    /// The edges that are not between two triangles.
    pub edges: Vec<[usize; 2]>,
    /// Their ends, each once, in rising order.
    pub points: Vec<usize>,
}

impl Outline {
    /// The outline that these edges make.
    pub fn new(edges: Vec<[usize; 2]>) -> Self {
        let mut points = edges.as_flattened().to_vec();
        points.sort_unstable();
        points.dedup();
        Self { edges, points }
    }
}

/// A point of one body and an edge of another that are near enough to touch in this frame.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Candidate {
    point: usize,
    edge: [usize; 2],
}

/// What the search for candidates needs to know about a body.
#[derive(Clone, Copy)]
pub struct Hull<'a> {
    /// Its points.
    pub points: &'a Points,
    /// Its bounds in this frame.
    pub bounds: &'a Bounds,
    /// Its outline.
    pub outline: &'a Outline,
}

impl Hull<'_> {
    /// Replaces `found` with the points of this body that are near an edge of `other`.
    pub fn find_candidates(self, other: Hull<'_>, found: &mut Vec<Candidate>) {
        found.clear();
        for &point in &self.outline.points {
            let reach = Bounds::around(&[self.points.position[point]], self.bounds.margin);
            if !reach.overlaps(other.bounds) {
                continue;
            }
            for &edge in &other.outline.edges {
                let ends = edge.map(|end| other.points.position[end]);
                if reach.overlaps(&Bounds::around(&ends, other.bounds.margin)) {
                    found.push(Candidate { point, edge });
                }
            }
        }
    }
}

impl Points {
    /// Pushes the points out of the solid side of `line`, in a substep of `h` seconds.
    pub fn collide_with_line(&mut self, line: Line, touch: Touch, h: f32) {
        let paths = self.position.iter_mut().zip(&self.previous);
        for ((position, previous), &w) in paths.zip(&self.inverse_mass) {
            let depth = touch.distance - (*position - line.origin).dot(line.normal);
            if depth > 0.0 && w > 0.0 {
                *position += depth * line.normal;
                *position -=
                    touch.grip(*position - previous - line.velocity * h, line.normal, depth);
            }
        }
    }

    /// Pushes points of this body and edges of `other` apart, where they are too near.
    pub fn collide_with_edges(
        &mut self,
        other: &mut Points,
        candidates: &[Candidate],
        touch: Touch,
    ) {
        for &Candidate {
            point,
            edge: [a, b],
        } in candidates
        {
            let (p, pa, pb) = (self.position[point], other.position[a], other.position[b]);
            let edge = pb - pa;
            let span = edge.length_squared();
            // The nearest place on the edge is `s` parts of `a` and `t` parts of `b`.
            let t = if span < EPSILON {
                0.0
            } else {
                ((p - pa).dot(edge) / span).clamp(0.0, 1.0)
            };
            let s = 1.0 - t;
            let apart = p - (s * pa + t * pb);
            let distance = apart.length();
            let depth = touch.distance - distance;
            if depth <= 0.0 || distance < EPSILON {
                continue;
            }
            let (w, wa, wb) = (
                self.inverse_mass[point],
                other.inverse_mass[a],
                other.inverse_mass[b],
            );
            let weight = w + s * s * wa + t * t * wb;
            if weight < EPSILON {
                continue;
            }
            let normal = apart / distance;
            let slip = (p - self.previous[point])
                - s * (pa - other.previous[a])
                - t * (pb - other.previous[b]);
            let push = (depth * normal - touch.grip(slip, normal, depth)) / weight;
            self.position[point] += w * push;
            other.position[a] -= s * wa * push;
            other.position[b] -= t * wb * push;
        }
    }
}
