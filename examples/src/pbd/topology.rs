//! The shape of a body at rest, from which its masses and constraints are measured.

use super::{EdgeLength, Outline, Points, TriangleArea, double_area};
use ecs::transform::glam::{UVec2, Vec2};
use std::collections::BTreeMap;

/// The side of the cells that a box is cut into.
const CELL: f32 = 0.5;

/// Points joined by triangles, or for a rope by edges alone.
#[derive(Clone, Debug)]
pub struct Topology {
    positions: Vec<Vec2>,
    triangles: Vec<[usize; 3]>,
    edges: Vec<[usize; 2]>,
    external_edges: Vec<[usize; 2]>,
    density: f32,
}

impl Topology {
    /// A mesh of triangles, each of which lists three of the `positions` by index.
    pub fn mesh(positions: Vec<Vec2>, triangles: Vec<[usize; 3]>) -> Self {
        let mut uses = BTreeMap::new();
        for (a, b) in triangles
            .iter()
            .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)])
        {
            *uses.entry([a.min(b), a.max(b)]).or_insert(0) += 1;
        }
        let edges: Vec<_> = uses.keys().copied().collect();
        let external_edges = edges
            .iter()
            .copied()
            .filter(|edge| uses[edge] == 1)
            .collect();
        Self {
            positions,
            triangles,
            edges,
            external_edges,
            density: 1.0,
        }
    }

    /// An upright box of square cells, each cut in two. `size` is rounded to whole cells of 0.5.
    pub fn rectangle(lower_left: Vec2, size: Vec2) -> Self {
        let cells = (size / CELL).round().as_uvec2().max(UVec2::ONE);
        let grid =
            |size: UVec2| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)));
        let positions = grid(cells + 1)
            .map(|at| lower_left + at.as_vec2() * CELL)
            .collect();
        let triangles = grid(cells).flat_map(|at| {
            let corner = |right, up| ((at.y + up) * (cells.x + 1) + at.x + right) as usize;
            [
                [corner(0, 0), corner(1, 0), corner(1, 1)],
                [corner(0, 0), corner(1, 1), corner(0, 1)],
            ]
        });
        Self::mesh(positions, triangles.collect())
    }

    /// A rope through `positions`.
    pub fn rope(positions: impl IntoIterator<Item = Vec2>) -> Self {
        let positions: Vec<_> = positions.into_iter().collect();
        let edges: Vec<_> = (1..positions.len()).map(|end| [end - 1, end]).collect();
        Self {
            positions,
            triangles: Vec::new(),
            external_edges: edges.clone(),
            edges,
            density: 1.0,
        }
    }

    /// A rope through `positions` whose ends are joined.
    pub fn ring(positions: impl IntoIterator<Item = Vec2>) -> Self {
        let mut ring = Self::rope(positions);
        if let Some(&[_, last]) = ring.edges.last() {
            ring.edges.push([last, 0]);
            ring.external_edges.push([last, 0]);
        }
        ring
    }

    /// Turns the shape anticlockwise about its middle.
    pub fn rotated(mut self, radians: f32) -> Self {
        let middle = self.positions.iter().sum::<Vec2>() / self.positions.len() as f32;
        let turn = Vec2::from_angle(radians);
        for position in &mut self.positions {
            *position = middle + turn.rotate(*position - middle);
        }
        self
    }

    /// Sets the mass per unit of area, or for a rope per unit of length. It is 1 at first.
    pub fn with_density(self, density: f32) -> Self {
        Self { density, ..self }
    }

    /// The points at rest. Each triangle, or each edge of a rope, shares its mass among its own.
    pub fn points(&self) -> Points {
        let mut masses = vec![0.0; self.positions.len()];
        let mut share = |among: &[usize], size: f32| {
            for &point in among {
                masses[point] += self.density * size / among.len() as f32;
            }
        };
        if self.triangles.is_empty() {
            self.edge_lengths()
                .iter()
                .for_each(|edge| share(&edge.ends, edge.length));
        }
        for triangle in self.triangle_areas() {
            share(&triangle.corners, triangle.double_area.abs() / 2.0);
        }
        let inverse_masses = masses
            .into_iter()
            .map(|mass| if mass > 0.0 { 1.0 / mass } else { 0.0 });
        Points::new(self.positions.iter().copied().zip(inverse_masses))
    }

    /// The corners of every triangle.
    pub fn triangles(&self) -> &[[usize; 3]] {
        &self.triangles
    }

    /// Every edge, once, with its length.
    pub fn edge_lengths(&self) -> Vec<EdgeLength> {
        let measure = |&[a, b]: &[usize; 2]| EdgeLength {
            ends: [a, b],
            length: self.positions[a].distance(self.positions[b]),
        };
        self.edges.iter().map(measure).collect()
    }

    /// Every triangle, with its area.
    pub fn triangle_areas(&self) -> Vec<TriangleArea> {
        let measure = |&corners: &[usize; 3]| TriangleArea {
            corners,
            double_area: double_area(corners.map(|corner| self.positions[corner])),
        };
        self.triangles.iter().map(measure).collect()
    }

    /// The edges and points that other bodies can touch.
    pub fn outline(&self) -> Outline {
        Outline::new(self.external_edges.clone())
    }
}
