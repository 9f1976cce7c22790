//! Outlines to fill or stroke.

use ecs::transform::glam::Vec2;
use tiny_skia::{Path, PathBuilder};

/// Any number of lines, polygons and circles. Collect several shapes to paint them as one.
///
/// A shape with too few points, or with one that is not finite, paints nothing.
pub struct Shape(Option<Path>);

impl Shape {
    /// An open line through `points`.
    pub fn line(points: impl IntoIterator<Item = Vec2>) -> Self {
        Self(trace(points).finish())
    }

    /// A closed line through `points`.
    pub fn polygon(points: impl IntoIterator<Item = Vec2>) -> Self {
        let mut path = trace(points);
        path.close();
        Self(path.finish())
    }

    /// A circle.
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self(PathBuilder::from_circle(center.x, center.y, radius))
    }

    /// An upright rectangle between two opposite corners.
    pub fn rectangle(a: Vec2, b: Vec2) -> Self {
        Self::polygon([a, Vec2::new(b.x, a.y), b, Vec2::new(a.x, b.y)])
    }

    pub(super) fn path(&self) -> Option<&Path> {
        self.0.as_ref()
    }
}

impl FromIterator<Shape> for Shape {
    fn from_iter<I: IntoIterator<Item = Shape>>(shapes: I) -> Self {
        let mut all = PathBuilder::new();
        for path in shapes.into_iter().filter_map(|shape| shape.0) {
            all.push_path(&path);
        }
        Self(all.finish())
    }
}

fn trace(points: impl IntoIterator<Item = Vec2>) -> PathBuilder {
    let mut path = PathBuilder::new();
    for Vec2 { x, y } in points {
        if path.is_empty() {
            path.move_to(x, y);
        } else {
            path.line_to(x, y);
        }
    }
    path
}
