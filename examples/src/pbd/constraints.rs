//! The constraints inside one body. Each moves points at once, so the next sees the result.

use super::{EPSILON, Points};
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// How strictly a constraint is kept.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Stiffness {
    /// The share of each correction that is applied, from 0 to 1.
    pub factor: f32,
    /// The inverse of a spring constant, which means the same at any substep count. 0 is rigid.
    pub compliance: f32,
}

impl Stiffness {
    /// As stiff as the method can be.
    pub const FULL: Self = Self::compliant(0.0);

    /// A spring with this compliance.
    pub const fn compliant(compliance: f32) -> Self {
        Self {
            factor: 1.0,
            compliance,
        }
    }

    /// The compliance as it acts in a substep of `h` seconds, where it adds to the inverse masses.
    pub fn slack(self, h: f32) -> f32 {
        self.compliance / (h * h)
    }
}

/// Holds a point at a target.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pin {
    /// The point's index.
    pub point: usize,
    /// Where it should be.
    pub target: Vec2,
}

/// Keeps two points a set distance apart.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EdgeLength {
    /// The points' indices.
    pub ends: [usize; 2],
    /// The distance at rest.
    pub length: f32,
}

/// Keeps the area between three points.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TriangleArea {
    /// The points' indices.
    pub corners: [usize; 3],
    /// The [`double_area`] at rest.
    pub double_area: f32,
}

/// Twice the area of a triangle: positive if its corners run anticlockwise.
pub fn double_area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a)
}

impl Points {
    /// Puts pinned points on their targets.
    pub fn solve_hard_pins(&mut self, pins: &[Pin]) {
        for pin in pins {
            self.position[pin.point] = pin.target;
        }
    }

    /// Pulls pinned points towards their targets.
    pub fn solve_soft_pins(&mut self, pins: &[Pin], stiffness: Stiffness, h: f32) {
        for pin in pins {
            let (position, w) = (&mut self.position[pin.point], self.inverse_mass[pin.point]);
            if w > 0.0 {
                *position +=
                    stiffness.factor * w / (w + stiffness.slack(h)) * (pin.target - *position);
            }
        }
    }

    /// Moves the ends of each edge towards its length at rest.
    pub fn solve_edge_lengths(&mut self, edges: &[EdgeLength], stiffness: Stiffness, h: f32) {
        let (p, w, slack) = (
            &mut self.position[..],
            &self.inverse_mass[..],
            stiffness.slack(h),
        );
        for &EdgeLength {
            ends: [a, b],
            length,
        } in edges
        {
            let along = p[b] - p[a];
            let (distance, weight) = (along.length(), w[a] + w[b] + slack);
            if distance < EPSILON || weight < EPSILON {
                continue;
            }
            let shift = stiffness.factor * (distance - length) / (weight * distance) * along;
            p[a] += w[a] * shift;
            p[b] -= w[b] * shift;
        }
    }

    /// Moves the corners of each triangle towards its area at rest.
    pub fn solve_triangle_areas(
        &mut self,
        triangles: &[TriangleArea],
        stiffness: Stiffness,
        h: f32,
    ) {
        let (p, w, slack) = (
            &mut self.position[..],
            &self.inverse_mass[..],
            stiffness.slack(h),
        );
        for triangle in triangles {
            let [a, b, c] = triangle.corners;
            let error = double_area([p[a], p[b], p[c]]) - triangle.double_area;
            let (ga, gb, gc) = (
                (p[c] - p[b]).perp(),
                (p[a] - p[c]).perp(),
                (p[b] - p[a]).perp(),
            );
            let weight = w[a] * ga.length_squared()
                + w[b] * gb.length_squared()
                + w[c] * gc.length_squared()
                + slack;
            if weight < EPSILON {
                continue;
            }
            let scale = stiffness.factor * error / weight;
            p[a] -= scale * w[a] * ga;
            p[b] -= scale * w[b] * gb;
            p[c] -= scale * w[c] * gc;
        }
    }

    /// Moves every point towards the rigid copy of the rest shape that fits the body best.
    ///
    /// `offsets` are the points at rest, from their centre of mass. No point may be immovable.
    pub fn match_shape(&mut self, offsets: &[Vec2], factor: f32) {
        let center = self.center_of_mass();
        let mut turn = Vec2::ZERO;
        for ((position, w), rest) in self.position.iter().zip(&self.inverse_mass).zip(offsets) {
            let now = position - center;
            turn += Vec2::new(rest.dot(now), rest.perp_dot(now)) / w;
        }
        let turn = if turn.length() < EPSILON {
            Vec2::X
        } else {
            turn.normalize()
        };
        for (position, &rest) in self.position.iter_mut().zip(offsets) {
            *position += factor * (center + turn.rotate(rest) - *position);
        }
    }
}
