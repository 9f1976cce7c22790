//! The two components that hold a matrix, and the rule that gives a world matrix.

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::local::LocalTransform;
use crate::component;

/// A matrix that applies before an entity's [`LocalTransform`]: for stretch, shear or a pivot.
///
/// Children inherit it. On an entity with no `LocalTransform` it does nothing.
#[component]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PostTransformMatrix(pub Mat4);

impl PostTransformMatrix {
    /// Stretches by a factor for each axis.
    pub fn from_scale(scale: Vec3) -> Self {
        Self(Mat4::from_scale(scale))
    }
}

/// Takes points from an entity's own space to the world's.
///
/// On an entity with a [`LocalTransform`], [`Transforms`](super::Transforms) writes it: the parent's
/// matrix · translation · rotation · scale · [`PostTransformMatrix`]. On any other it is yours to
/// write, and the children build on it.
#[component]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

    /// How the entity is turned. It is approximate under shear, and not finite at a scale of zero.
    pub fn rotation(&self) -> Quat {
        super::local::rotation_of(Mat3::from_mat4(self.0) * self.handedness())
    }

    /// The length of each of the entity's axes. In a mirror image all three are negative.
    pub fn scale(&self) -> Vec3 {
        let axes = [self.0.x_axis, self.0.y_axis, self.0.z_axis];
        Vec3::from_array(axes.map(|axis| axis.truncate().length())) * self.handedness()
    }

    /// The entity's -Z axis, with length 1, or zero if its scale is.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        -self.0.z_axis.truncate().normalize_or_zero()
    }

    /// The entity's +X axis, with length 1, or zero if its scale is.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.0.x_axis.truncate().normalize_or_zero()
    }

    /// The entity's +Y axis, with length 1, or zero if its scale is.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.0.y_axis.truncate().normalize_or_zero()
    }

    /// Takes a point from the entity's space to the world's.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        (self.0 * point.extend(1.0)).truncate()
    }

    /// Takes an offset from the entity's space to the world's: it is scaled and turned, but not moved.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        (self.0 * vector.extend(0.0)).truncate()
    }

    /// Takes a point from the world's space to the entity's. With a scale of zero it is not finite.
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        (self.0.inverse() * point.extend(1.0)).truncate()
    }

    fn handedness(&self) -> f32 {
        let mirrored = Mat3::from_mat4(self.0).determinant() < 0.0;
        if mirrored { -1.0 } else { 1.0 }
    }

    /// The pose of a child of this entity. Every path computes it here, so all agree to the last bit.
    #[inline(always)]
    pub(super) fn of_child(
        &self,
        local: &LocalTransform,
        post: Option<&PostTransformMatrix>,
    ) -> Self {
        let parent = &self.0;
        let turn = |v: Vec3| parent.x_axis * v.x + parent.y_axis * v.y + parent.z_axis * v.z;
        let axes = Mat3::from_quat(local.rotation);
        let matrix = Mat4::from_cols(
            turn(axes.x_axis) * local.scale,
            turn(axes.y_axis) * local.scale,
            turn(axes.z_axis) * local.scale,
            turn(local.position) + parent.w_axis,
        );
        Self(post.map_or(matrix, |post| matrix * post.0))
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

impl From<LocalTransform> for LocalToWorld {
    fn from(transform: LocalTransform) -> Self {
        Self(transform.matrix())
    }
}
