//! An entity's pose relative to its parent.

use core::ops::Mul;

use glam::{Mat3, Mat4, Quat, Vec3};

use super::matrices::LocalToWorld;
use crate::component;

/// The pose of an entity relative to its parent, or to the world if it has none.
///
/// A point is scaled, then rotated, then moved. Inserting this also inserts a [`LocalToWorld`]. To
/// stretch along one axis, add a [`PostTransformMatrix`](super::PostTransformMatrix).
#[component(requires(LocalToWorld))]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalTransform {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned. It must have length 1.
    pub rotation: Quat,
    /// Its size, the same along each axis.
    pub scale: f32,
}

impl Default for LocalTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl LocalTransform {
    /// The pose of the parent itself.
    pub const IDENTITY: Self = Self {
        position: Vec3::ZERO,
        rotation: Quat::IDENTITY,
        scale: 1.0,
    };

    /// At `position`, not turned, and of size 1.
    #[inline]
    pub const fn from_position(position: Vec3) -> Self {
        Self::IDENTITY.with_position(position)
    }

    /// At this position, not turned, and of size 1.
    #[inline]
    pub const fn from_xyz(x: f32, y: f32, z: f32) -> Self {
        Self::from_position(Vec3::new(x, y, z))
    }

    /// At the origin, turned, and of size 1.
    #[inline]
    pub const fn from_rotation(rotation: Quat) -> Self {
        Self::IDENTITY.with_rotation(rotation)
    }

    /// At the origin, not turned, and of this size.
    #[inline]
    pub const fn from_scale(scale: f32) -> Self {
        Self::IDENTITY.with_scale(scale)
    }

    /// The transform that `matrix` is, to one part in a thousand. A mirror gives a negative scale.
    ///
    /// Gives `None` if it shears, stretches, projects, has a scale of zero, or is not finite.
    pub fn from_matrix(matrix: Mat4) -> Option<Self> {
        const TOLERANCE: f32 = 1e-3;
        let axes = Mat3::from_mat4(matrix);
        let length = axes.x_axis.length();
        let handedness = (axes / length).determinant().signum();
        let unit = axes / (length * handedness);
        let rigid = (unit.transpose() * unit).abs_diff_eq(Mat3::IDENTITY, 2.0 * TOLERANCE);
        let affine = matrix.row(3).abs_diff_eq(glam::Vec4::W, TOLERANCE);
        (rigid && affine && matrix.is_finite()).then(|| Self {
            position: matrix.w_axis.truncate(),
            rotation: rotation_of(unit),
            scale: length * handedness,
        })
    }

    /// The same, at another position.
    #[inline]
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// The same, with another rotation.
    #[inline]
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The same, with another scale.
    #[inline]
    #[must_use]
    pub const fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// The same, after [`look_at`](Self::look_at).
    #[must_use]
    pub fn looking_at(mut self, target: Vec3, up: Vec3) -> Self {
        self.look_at(target, up);
        self
    }

    /// Moves it by `offset`, in the parent's space.
    #[inline]
    pub fn translate(&mut self, offset: Vec3) {
        self.position += offset;
    }

    /// Turns it in place, about the parent's axes. The result is normalised, so it never drifts.
    #[inline]
    pub fn rotate(&mut self, rotation: Quat) {
        self.rotation = (rotation * self.rotation).normalize();
    }

    /// Turns it in place, about its own axes.
    #[inline]
    pub fn rotate_local(&mut self, rotation: Quat) {
        self.rotation = (self.rotation * rotation).normalize();
    }

    /// Turns it in place, about the parent's X axis.
    #[inline]
    pub fn rotate_x(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_x(radians));
    }

    /// Turns it in place, about the parent's Y axis.
    #[inline]
    pub fn rotate_y(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_y(radians));
    }

    /// Turns it in place, about the parent's Z axis.
    #[inline]
    pub fn rotate_z(&mut self, radians: f32) {
        self.rotate(Quat::from_rotation_z(radians));
    }

    /// Swings it around `pivot`, a point in the parent's space, and turns it with the swing.
    #[inline]
    pub fn rotate_around(&mut self, pivot: Vec3, rotation: Quat) {
        self.position = pivot + rotation * (self.position - pivot);
        self.rotate(rotation);
    }

    /// Points [`forward`](Self::forward) at `target`, a point in the parent's space. See
    /// [`look_to`](Self::look_to).
    pub fn look_at(&mut self, target: Vec3, up: Vec3) {
        self.look_to(target - self.position, up);
    }

    /// Points [`forward`](Self::forward) along `direction`, with its top as near to `up` as it can be.
    ///
    /// A `direction` of zero changes nothing. If `up` is zero or parallel to it, some other top is taken.
    pub fn look_to(&mut self, direction: Vec3, up: Vec3) {
        let Some(back) = (-direction).try_normalize() else {
            return;
        };
        let side = up.normalize_or_zero().cross(back);
        let right = if side.length_squared() > 1e-10 {
            side.reject_from_normalized(back).normalize()
        } else {
            back.any_orthonormal_vector()
        };
        self.rotation = rotation_of(Mat3::from_cols(right, back.cross(right), back));
    }

    /// Its -Z axis in the parent's space, with length 1.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Its +X axis in the parent's space, with length 1.
    #[inline]
    pub fn right(&self) -> Vec3 {
        self.rotation * Vec3::X
    }

    /// Its +Y axis in the parent's space, with length 1.
    #[inline]
    pub fn up(&self) -> Vec3 {
        self.rotation * Vec3::Y
    }

    /// Takes a point from its own space to the parent's.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + self.transform_vector(point)
    }

    /// Takes an offset from its own space to the parent's: it is scaled and turned, but not moved.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.rotation * (vector * self.scale)
    }

    /// Takes a point from the parent's space to its own. With a scale of zero it is not finite.
    #[inline]
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position) / self.scale
    }

    /// The transform that undoes this one. With a scale of zero it is not finite.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self {
            position: self.inverse_transform_point(Vec3::ZERO),
            rotation: self.rotation.inverse(),
            scale: self.scale.recip(),
        }
    }

    /// The pose that is the fraction `t` of the way to `other`, turning by the shorter arc.
    #[must_use]
    pub fn lerp(&self, other: Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            rotation: self.rotation.slerp(other.rotation, t),
            scale: self.scale + (other.scale - self.scale) * t,
        }
    }

    /// Translation · rotation · scale.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(Vec3::splat(self.scale), self.rotation, self.position)
    }
}

/// `parent * child` is the child's pose in the space that `parent` stands in.
impl Mul for LocalTransform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            position: self.transform_point(child.position),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}

/// The rotation whose axes are nearly these.
pub(super) fn rotation_of(axes: Mat3) -> Quat {
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(Vec3::normalize);
    Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize()
}
