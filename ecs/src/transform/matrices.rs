//! The two components that hold a matrix.

use ecs::component;
use glam::{DMat3, DMat4, Mat4, Quat, Vec3, Vec4};

use super::math;

/// A matrix that applies before an entity's [`LocalTransform`](super::LocalTransform): for stretch,
/// shear or a pivot.
///
/// Children inherit it. On an entity with no `LocalTransform` it does nothing.
#[component(name = "ecs::PostTransformMatrix")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias("NonUniformScale"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PostTransformMatrix(pub Mat4);

impl PostTransformMatrix {
    /// Stretches by a factor for each axis.
    pub fn from_scale(scale: Vec3) -> Self {
        Self(Mat4::from_diagonal(scale.extend(1.0)))
    }
}

/// Takes points from an entity's own space to the world's.
///
/// On an entity with a [`LocalTransform`], [`Transforms`](super::Transforms) writes it: the parent's
/// matrix · translation · rotation · scale · [`PostTransformMatrix`]. On any other it is yours to
/// write, and the children build on it. An entity without one passes its parent's on to its children.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::transform::{LocalTransform, glam::Vec3};
///
/// let mut world = World::new();
/// let ship = world.spawn(LocalTransform::from_xyz(10.0, 0.0, 0.0));
/// let pose = world.compute_local_to_world(ship).unwrap();
/// assert_eq!(pose.position(), Vec3::new(10.0, 0.0, 0.0));
/// ```
///
/// [`LocalTransform`]: super::LocalTransform
#[component(name = "ecs::LocalToWorld")]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(alias("GlobalTransform", "WorldTransform"))]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct LocalToWorld(pub Mat4);

impl LocalToWorld {
    /// The pose of the world itself.
    pub const IDENTITY: Self = Self(Mat4::IDENTITY);

    /// The whole matrix.
    #[inline]
    pub const fn matrix(&self) -> Mat4 {
        self.0
    }

    /// Where the entity's origin is.
    #[inline]
    pub fn position(&self) -> Vec3 {
        self.0.w_axis.truncate()
    }

    /// How the entity is turned. It is approximate under shear, and the identity at a scale of zero.
    pub fn rotation(&self) -> Quat {
        math::rotation_of(self.axes())
    }

    /// The length of each of the entity's axes. In a mirror image all three are negative.
    pub fn scale(&self) -> Vec3 {
        let axes = self.axes();
        let lengths = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.length() as f32);
        Vec3::from_array(lengths) * math::handedness(axes) as f32
    }

    /// The entity's -Z axis, with length 1, or zero if its scale is.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        -self.axes().z_axis.normalize_or_zero().as_vec3()
    }

    /// The entity's +X axis, with length 1, or zero if its scale is.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.axes().x_axis.normalize_or_zero().as_vec3()
    }

    /// The entity's +Y axis, with length 1, or zero if its scale is.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.axes().y_axis.normalize_or_zero().as_vec3()
    }

    /// Takes a point from the entity's space to the world's.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.apply(point.extend(1.0))
    }

    /// Takes an offset from the entity's space to the world's: it is scaled and turned, but not moved.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.apply(vector.extend(0.0))
    }

    /// Takes a point from the world's space to the entity's. With a scale of zero it is not finite.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        let point = DMat4::from_translation(point.as_dvec3());
        math::relative(point, self.0.as_dmat4())
            .map_or(Vec3::NAN, |point| point.w_axis.truncate().as_vec3())
    }

    #[inline]
    fn axes(&self) -> DMat3 {
        DMat3::from_mat4(self.0.as_dmat4())
    }

    #[inline]
    fn apply(&self, vector: Vec4) -> Vec3 {
        let result = (self.0 * vector).truncate();
        if result.is_finite() {
            return result;
        }
        // A term may overflow although the sum does not.
        (self.0.as_dmat4() * vector.as_dvec4()).truncate().as_vec3()
    }

    /// Like `==`, but a NaN is the same as any other. Its bits may differ from one path to another.
    #[inline(always)]
    pub(super) fn is_same(&self, other: &Self) -> bool {
        let same = |a: Vec4, b: Vec4| a.cmpeq(b) | (a.is_nan_mask() & b.is_nan_mask());
        let (a, b) = (&self.0, &other.0);
        same(a.w_axis, b.w_axis).all()
            && (same(a.x_axis, b.x_axis) & same(a.y_axis, b.y_axis) & same(a.z_axis, b.z_axis))
                .all()
    }
}

impl From<Mat4> for LocalToWorld {
    fn from(matrix: Mat4) -> Self {
        Self(matrix)
    }
}
