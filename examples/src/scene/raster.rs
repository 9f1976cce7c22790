//! Boxes to pixels: which face is the nearest at each point of a view.

use super::Material;
use ecs::transform::glam::{Mat4, UVec2, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};

/// One side of a box, in the world: the points `corner + s·u + t·v`, for `s` and `t` from 0 to 1.
pub struct Face {
    pub corner: Vec3,
    pub u: Vec3,
    pub v: Vec3,
    pub normal: Vec3,
    pub material: Material,
}

impl Face {
    /// The sides of a unit cube around the origin, once `matrix` has placed it.
    pub fn of_cube(matrix: Mat4, material: Material) -> impl Iterator<Item = Self> {
        let [x, y, z] = Vec3::AXES;
        let sides = [(x, y), (y, z), (z, x), (y, x), (z, y), (x, z)];
        sides.into_iter().map(move |(u, v)| {
            let corner = matrix.transform_point3((u.cross(v) - u - v) / 2.0);
            let (u, v) = (matrix.transform_vector3(u), matrix.transform_vector3(v));
            Self {
                corner,
                u,
                v,
                normal: u.cross(v).normalize_or_zero(),
                material,
            }
        })
    }
}

/// What one point of a view shows.
#[derive(Clone, Copy)]
pub struct Sample {
    /// From 0 at the near plane to 1 at the far one.
    pub depth: f32,
    /// The index of the face, or one that no face has.
    pub face: u32,
}

/// A depth buffer that also remembers which face won.
#[derive(Default)]
pub struct View {
    size: UVec2,
    to_samples: Mat4,
    samples: Vec<Sample>,
}

impl View {
    /// Looks at `faces` through `projection`. One that reaches behind the camera is left out.
    pub fn render(&mut self, faces: &[Face], projection: Mat4, size: UVec2) {
        let half = size.as_vec2() / 2.0;
        let viewport = Mat4::from_translation(half.extend(0.0))
            * Mat4::from_scale(Vec3::new(half.x, -half.y, 1.0));
        (self.size, self.to_samples) = (size, viewport * projection);
        self.samples.clear();
        self.samples.resize(
            size.element_product() as usize,
            Sample {
                depth: 1.0,
                face: u32::MAX,
            },
        );

        for (index, &Face { corner, u, v, .. }) in (0..).zip(faces) {
            let corners = [corner, corner + v, corner + u + v, corner + u]
                .map(|at| self.to_samples * at.extend(1.0));
            if corners.iter().all(|corner| corner.w > 0.0) {
                self.fill(corners.map(|corner| corner.xyz() / corner.w), index);
            }
        }
    }

    /// Turns a place in the world into a column, a row and a depth.
    pub fn to_samples(&self) -> Mat4 {
        self.to_samples
    }

    /// The sample in a column and a row, if the view reaches that far.
    pub fn get(&self, at: UVec2) -> Option<Sample> {
        at.cmplt(self.size)
            .all()
            .then(|| self.samples[(at.y * self.size.x + at.x) as usize])
    }

    /// Fills a flat, convex quadrilateral row by row, unless it faces away.
    fn fill(&mut self, corners: [Vec3; 4], face: u32) {
        let [a, b, c, d] = corners;
        let plane = (c - a).cross(d - b);
        if plane.z <= 0.0 {
            return;
        }
        let slope = -plane.xy() / plane.z;
        // The samples whose centres lie between two coordinates.
        let covered = |from: f32, to: f32, count: u32| {
            (from.round() as u32).min(count)..(to.round() as u32).min(count)
        };

        for row in covered(
            a.min(b).min(c).min(d).y,
            a.max(b).max(c).max(d).y,
            self.size.y,
        ) {
            let y = row as f32 + 0.5;
            let (mut left, mut right) = (f32::INFINITY, f32::NEG_INFINITY);
            for (from, to) in [(a, b), (b, c), (c, d), (d, a)] {
                if (from.y < y) != (to.y < y) {
                    let x = from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for column in covered(left, right, self.size.x) {
                let depth = a.z + slope.dot(Vec2::new(column as f32 + 0.5, y) - a.xy());
                let sample = &mut self.samples[(row * self.size.x + column) as usize];
                if depth < sample.depth {
                    *sample = Sample { depth, face };
                }
            }
        }
    }
}
