//! An entity's pose relative to its parent, and the rule that turns it into a world matrix.

use core::ops::Mul;

use ecs::component;
use glam::{DMat3, DMat4, DVec3, DVec4, Mat4, Quat, Vec3};

use super::math;
use super::matrices::{LocalToWorld, PostTransformMatrix};

/// The pose of an entity relative to its parent, or to the world if it has none.
///
/// A point is scaled, then rotated, then moved. Inserting this also inserts a [`LocalToWorld`]. To
/// stretch along one axis, add a [`PostTransformMatrix`].
///
/// ```
/// use ecs::transform::{LocalTransform, glam::Vec3};
///
/// let ship = LocalTransform::from_xyz(10.0, 0.0, 0.0).with_scale(2.0);
/// assert_eq!(ship.transform_point(Vec3::Y), Vec3::new(10.0, 2.0, 0.0));
/// ```
#[component(requires(LocalToWorld), name = "ecs::LocalTransform")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias("Transform"))]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default)
)]
pub struct LocalTransform {
    /// Where its origin is.
    pub position: Vec3,
    /// How it is turned. Its length does not matter, and zero turns nothing.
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
        Self::from_dmat4(matrix.as_dmat4()).filter(Self::is_finite)
    }

    /// Like [`from_matrix`](Self::from_matrix), but the result may have left the range of `f32`.
    pub(super) fn from_dmat4(matrix: DMat4) -> Option<Self> {
        const TOLERANCE: f64 = 1e-3;
        let axes = DMat3::from_mat4(matrix);
        let length = axes.x_axis.length();
        let unit = axes / length;
        let rigid = (unit.transpose() * unit).abs_diff_eq(DMat3::IDENTITY, 2.0 * TOLERANCE);
        let affine = matrix.row(3).abs_diff_eq(DVec4::W, TOLERANCE);
        (rigid && affine).then(|| Self {
            position: matrix.w_axis.truncate().as_vec3(),
            rotation: math::rotation_of(unit),
            scale: (length * math::handedness(unit)) as f32,
        })
    }

    pub(super) fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite() && self.scale.is_finite()
    }

    /// This transform with another position.
    #[inline]
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// This transform with another rotation.
    #[inline]
    #[must_use]
    pub const fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// This transform with another scale.
    #[inline]
    #[must_use]
    pub const fn with_scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// This transform after [`look_at`](Self::look_at).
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
        self.rotation = math::compose(rotation, self.rotation);
    }

    /// Turns it in place, about its own axes.
    #[inline]
    pub fn rotate_local(&mut self, rotation: Quat) {
        self.rotation = math::compose(self.rotation, rotation);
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
        let arm = self.position.as_dvec3() - pivot.as_dvec3();
        self.position = (pivot.as_dvec3() + math::rotate(rotation, arm)).as_vec3();
        self.rotate(rotation);
    }

    /// Points [`forward`](Self::forward) at `target`, a point in the parent's space. See
    /// [`look_to`](Self::look_to).
    pub fn look_at(&mut self, target: Vec3, up: Vec3) {
        self.face(target.as_dvec3() - self.position.as_dvec3(), up);
    }

    /// Points [`forward`](Self::forward) along `direction`, with its top as near to `up` as it can be.
    ///
    /// A `direction` of zero changes nothing. If `up` is zero or parallel to it, some other top is taken.
    pub fn look_to(&mut self, direction: Vec3, up: Vec3) {
        self.face(direction.as_dvec3(), up);
    }

    fn face(&mut self, direction: DVec3, up: Vec3) {
        let Some(back) = (-direction).try_normalize() else {
            return;
        };
        let side = up.as_dvec3().normalize_or_zero().cross(back);
        let right = if side.length_squared() > 1e-10 {
            side.normalize()
        } else {
            back.any_orthonormal_vector()
        };
        self.rotation = math::rotation_of(DMat3::from_cols(right, back.cross(right), back));
    }

    /// Its -Z axis in the parent's space, with length 1.
    #[inline]
    pub fn forward(&self) -> Vec3 {
        math::rotate(self.rotation, DVec3::NEG_Z).as_vec3()
    }

    /// Its +X axis in the parent's space, with length 1.
    #[inline]
    pub fn right(&self) -> Vec3 {
        math::rotate(self.rotation, DVec3::X).as_vec3()
    }

    /// Its +Y axis in the parent's space, with length 1.
    #[inline]
    pub fn up(&self) -> Vec3 {
        math::rotate(self.rotation, DVec3::Y).as_vec3()
    }

    /// Takes a point from its own space to the parent's.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        (self.position.as_dvec3() + self.offset(point.as_dvec3())).as_vec3()
    }

    /// Takes an offset from its own space to the parent's: it is scaled and turned, but not moved.
    #[inline]
    pub fn transform_vector(&self, vector: Vec3) -> Vec3 {
        self.offset(vector.as_dvec3()).as_vec3()
    }

    #[inline]
    fn offset(&self, vector: DVec3) -> DVec3 {
        math::rotate(self.rotation, vector * f64::from(self.scale))
    }

    /// Takes a point from the parent's space to its own. With a scale of zero it is not finite.
    #[inline]
    pub fn inverse_transform_point(&self, point: Vec3) -> Vec3 {
        let offset = point.as_dvec3() - self.position.as_dvec3();
        (math::rotate(self.rotation.conjugate(), offset) / f64::from(self.scale)).as_vec3()
    }

    /// The transform that undoes this one. With a scale of zero it is not finite.
    #[inline]
    #[must_use]
    pub fn inverse(&self) -> Self {
        Self {
            position: self.inverse_transform_point(Vec3::ZERO),
            rotation: math::normalize(self.rotation.conjugate()),
            scale: self.scale.recip(),
        }
    }

    /// The pose that is the fraction `t` of the way to `other`, turning by the shorter arc.
    #[must_use]
    pub fn lerp(&self, other: Self, t: f32) -> Self {
        let parts = |pose: &Self| pose.position.extend(pose.scale).as_dvec4();
        let mixed = parts(self).lerp(parts(&other), t.into()).as_vec4();
        Self {
            position: mixed.truncate(),
            rotation: math::slerp(self.rotation, other.rotation, t.into()),
            scale: mixed.w,
        }
    }

    /// Translation · rotation · scale.
    #[inline]
    pub fn matrix(&self) -> Mat4 {
        let axes = math::axes_of(self.rotation) * self.scale;
        Mat4::from_mat3_translation(axes, self.position)
    }

    pub(super) fn to_dmat4(self) -> DMat4 {
        let [x, y, z] = DVec3::AXES.map(|axis| self.offset(axis));
        DMat4::from_mat3_translation(DMat3::from_cols(x, y, z), self.position.as_dvec3())
    }
}

/// `parent * child` is the child's pose in the space that `parent` stands in. Its rotation has length 1.
impl Mul for LocalTransform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            position: self.transform_point(child.position),
            rotation: math::compose(self.rotation, child.rotation),
            scale: self.scale * child.scale,
        }
    }
}

impl LocalToWorld {
    /// The pose of a child of this entity. Every path computes it here, so all agree to the last bit.
    #[inline(always)]
    pub(super) fn of_child(
        &self,
        local: &LocalTransform,
        post: Option<&PostTransformMatrix>,
    ) -> Self {
        let parent = &self.0;
        let turn = |v: Vec3| parent.x_axis * v.x + parent.y_axis * v.y + parent.z_axis * v.z;
        let axes = math::axes_of(local.rotation);
        let matrix = Mat4::from_cols(
            turn(axes.x_axis) * local.scale,
            turn(axes.y_axis) * local.scale,
            turn(axes.z_axis) * local.scale,
            turn(local.position) + parent.w_axis,
        );
        Self(post.map_or(matrix, |post| matrix * post.0))
    }
}

impl From<LocalTransform> for LocalToWorld {
    fn from(transform: LocalTransform) -> Self {
        Self(transform.matrix())
    }
}
