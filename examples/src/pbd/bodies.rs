//! The kinds of entity, the stock implementer of each contract, and bundles of them.

use super::contracts::*;
use super::{EdgeLength, Line, Outline, Pin, Points, Stiffness, Topology, TriangleArea};
use ecs::prelude::*;
use ecs::transform::glam::Vec2;
use serde::{Deserialize, Serialize};

/// A body made of triangles.
#[entity_kind]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mesh {
    /// The corners of each triangle.
    pub triangles: Vec<[usize; 3]>,
}

/// A body made of edges alone.
#[entity_kind]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rope;

/// A floor, a wall or a conveyor belt.
#[entity_kind(implements(LineCollideWithPoint))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ground {
    /// Its surface.
    pub line: Line,
    /// Its coefficient of friction.
    pub friction: f32,
}

impl Ground {
    /// A still ground through `origin`, with free space towards `normal`.
    pub fn new(origin: Vec2, normal: Vec2) -> Self {
        let line = Line {
            origin,
            normal: normal.normalize(),
            velocity: Vec2::ZERO,
        };
        Self {
            line,
            friction: 1.0,
        }
    }

    /// Makes it a conveyor belt. On a floor, a positive `speed` carries things to the right.
    pub fn moving(mut self, speed: f32) -> Self {
        self.line.velocity = -self.line.normal.perp() * speed;
        self
    }
}

impl LineCollideWithPoint for Ground {
    fn line(&self) -> Line {
        self.line
    }
    fn friction(&self) -> f32 {
        self.friction
    }
}

/// Lets a body fall.
#[component(on(Mesh, Rope), implements(PositionBasedDynamics))]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Dynamics {
    /// Added to gravity.
    pub acceleration: Vec2,
    /// Added to the world's damping.
    pub damping: f32,
}

impl PositionBasedDynamics for Dynamics {
    fn acceleration(&self) -> Vec2 {
        self.acceleration
    }
    fn damping(&self) -> f32 {
        self.damping
    }
}

/// Nails points in place.
#[component(on(Mesh, Rope), implements(PositionHardConstraints))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct HardPins(pub Vec<Pin>);

impl HardPins {
    /// Pins the points with these `indices` where they are, and makes them immovable.
    pub fn new(points: &mut Points, indices: &[usize]) -> Self {
        let pin = |&point: &usize| {
            points.inverse_mass[point] = 0.0;
            Pin {
                point,
                target: points.position[point],
            }
        };
        Self(indices.iter().map(pin).collect())
    }
}

impl PositionHardConstraints for HardPins {
    fn pins(&self) -> &[Pin] {
        &self.0
    }
}

/// Ties points to targets with springs.
#[component(on(Mesh, Rope), implements(PositionSoftConstraints))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SoftPins {
    /// The points and their targets.
    pub pins: Vec<Pin>,
    /// How hard they are pulled.
    pub stiffness: Stiffness,
}

impl PositionSoftConstraints for SoftPins {
    fn pins(&self) -> &[Pin] {
        &self.pins
    }
    fn stiffness(&self) -> Stiffness {
        self.stiffness
    }
}

/// Keeps the length of each edge.
#[component(on(Mesh, Rope), implements(EdgeLengthConstraints))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edges {
    /// The edges and their lengths.
    pub edges: Vec<EdgeLength>,
    /// How strictly the lengths are kept.
    pub stiffness: Stiffness,
}

impl Edges {
    /// Every edge of `shape`, fully stiff.
    pub fn new(shape: &Topology) -> Self {
        Self {
            edges: shape.edge_lengths(),
            stiffness: Stiffness::FULL,
        }
    }
}

impl EdgeLengthConstraints for Edges {
    fn edges(&self) -> &[EdgeLength] {
        &self.edges
    }
    fn stiffness(&self) -> Stiffness {
        self.stiffness
    }
}

/// Keeps the area of each triangle.
#[component(on(Mesh), implements(TriangleAreaConstraints))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Areas {
    /// The triangles and their areas.
    pub triangles: Vec<TriangleArea>,
    /// How strictly the areas are kept.
    pub stiffness: Stiffness,
}

impl TriangleAreaConstraints for Areas {
    fn triangles(&self) -> &[TriangleArea] {
        &self.triangles
    }
    fn stiffness(&self) -> Stiffness {
        self.stiffness
    }
}

/// Keeps the shape of the whole body.
#[component(on(Mesh), implements(ShapeMatchingConstraint))]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rigid {
    /// Each point at rest, from the centre of mass.
    pub offsets: Vec<Vec2>,
    /// The share of each correction that is applied, from 0 to 1.
    pub factor: f32,
}

impl Rigid {
    /// Keeps the shape that `points` have now.
    pub fn new(points: &Points) -> Self {
        let center = points.center_of_mass();
        let offsets = points
            .position
            .iter()
            .map(|position| position - center)
            .collect();
        Self {
            offsets,
            factor: 1.0,
        }
    }
}

impl ShapeMatchingConstraint for Rigid {
    fn offsets(&self) -> &[Vec2] {
        &self.offsets
    }
    fn factor(&self) -> f32 {
        self.factor
    }
}

/// Lets a body touch grounds and other bodies: one component behind two contracts.
#[component(
    on(Mesh, Rope),
    implements(PointCollideWithLine, CapsuleCollideWithCapsule)
)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Collider {
    /// How far the body's skin is from its points and edges.
    pub radius: f32,
    /// Its coefficient of friction.
    pub friction: f32,
    /// What other bodies can touch.
    pub outline: Outline,
}

impl Collider {
    /// A skin of 0.1 around `shape`, with a friction of 1.
    pub fn new(shape: &Topology) -> Self {
        Self {
            radius: 0.1,
            friction: 1.0,
            outline: shape.outline(),
        }
    }
}

impl PointCollideWithLine for Collider {
    fn radius(&self) -> f32 {
        self.radius
    }
    fn friction(&self) -> f32 {
        self.friction
    }
}

impl CapsuleCollideWithCapsule for Collider {
    fn radius(&self) -> f32 {
        self.radius
    }
    fn friction(&self) -> f32 {
        self.friction
    }
    fn outline(&self) -> &Outline {
        &self.outline
    }
}

/// What every body has, whatever holds it together.
#[derive(Bundle)]
pub struct Body {
    /// Its state.
    pub points: Points,
    /// What makes it fall.
    pub dynamics: Dynamics,
    /// What makes it collide.
    pub collider: Collider,
}

impl Body {
    /// A body at rest in `shape`.
    pub fn new(shape: &Topology) -> Self {
        Self {
            points: shape.points(),
            dynamics: Dynamics::default(),
            collider: Collider::new(shape),
        }
    }
}

/// A mesh that keeps its area, and whose edges give as much as `stiffness` lets them.
pub fn soft_body(shape: &Topology, stiffness: Stiffness) -> (Mesh, Body, Edges, Areas) {
    let mesh = Mesh {
        triangles: shape.triangles().to_vec(),
    };
    let areas = Areas {
        triangles: shape.triangle_areas(),
        stiffness: Stiffness::FULL,
    };
    (
        mesh,
        Body::new(shape),
        Edges {
            stiffness,
            ..Edges::new(shape)
        },
        areas,
    )
}

/// A mesh that keeps its shape.
pub fn rigid_body(shape: &Topology) -> (Mesh, Body, Rigid) {
    let mesh = Mesh {
        triangles: shape.triangles().to_vec(),
    };
    let body = Body::new(shape);
    let rigid = Rigid::new(&body.points);
    (mesh, body, rigid)
}

/// A rope that hangs from the points with the indices `pinned`.
pub fn rope(shape: &Topology, pinned: &[usize]) -> (Rope, Body, Edges, HardPins) {
    let mut body = Body::new(shape);
    let pins = HardPins::new(&mut body.points, pinned);
    (Rope, body, Edges::new(shape), pins)
}
