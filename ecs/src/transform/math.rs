//! Arithmetic that accepts any input, where glam's would overflow, give NaN or assert.
//!
//! Most of it is in `f64`, which has room for the product of any four `f32`s. A quaternion of any length
//! stands for the rotation in its direction, and zero for none. One that is not finite gives NaN.

use glam::{DMat3, DMat4, DQuat, DVec3, Mat3, Quat, Vec3, Vec4, Vec4Swizzles};

#[inline(always)]
fn widen(rotation: Quat) -> DQuat {
    let wide = rotation.as_dquat();
    if wide.length_squared() == 0.0 {
        DQuat::IDENTITY
    } else {
        wide
    }
}

#[inline(always)]
fn narrow(rotation: DQuat) -> Quat {
    (rotation / rotation.length()).as_quat()
}

/// `rotation`, scaled to length 1.
#[inline(always)]
pub(super) fn normalize(rotation: Quat) -> Quat {
    narrow(widen(rotation))
}

/// `inner` and then `outer`, with length 1.
#[inline]
pub(super) fn compose(outer: Quat, inner: Quat) -> Quat {
    narrow(widen(outer) * widen(inner))
}

#[inline]
pub(super) fn rotate(rotation: Quat, vector: DVec3) -> DVec3 {
    let rotation = widen(rotation);
    let across = rotation.xyz().cross(vector);
    let shift = across * rotation.w + rotation.xyz().cross(across);
    vector + shift * (2.0 / rotation.length_squared())
}

/// The rotation that is the fraction `t` of the way along the shorter arc.
pub(super) fn slerp(from: Quat, to: Quat, t: f64) -> Quat {
    let turn = widen(from).conjugate() * widen(to);
    let turn = if turn.w < 0.0 { -turn } else { turn };
    let (sin, cos) = (turn.xyz().length().atan2(turn.w) * t).sin_cos();
    let part = (turn.xyz().normalize_or_zero() * sin).extend(cos);
    narrow(widen(from) * DQuat::from_vec4(part))
}

/// The axes of a rotation. Propagation calls this for each entity, so the usual case stays in `f32`.
#[inline(always)]
pub(super) fn axes_of(rotation: Quat) -> Mat3 {
    #[cold]
    #[inline(never)]
    fn renormalize(rotation: Quat) -> Quat {
        normalize(rotation)
    }

    let is_unit = (rotation.length_squared() - 1.0).abs() <= 8.0 * f32::EPSILON;
    let q = Vec4::from(if is_unit {
        rotation
    } else {
        renormalize(rotation)
    });
    let twice = q + q;
    let squares = q * twice;
    let diagonal = 1.0 - (squares.yzxw() + squares.zxyw());
    // Each lane holds the terms of the two other axes: yz and wx, zx and wy, xy and wz.
    let (products, turns) = (q.yzxw() * twice.zxyw(), q.wwww() * twice);
    let (sums, differences) = (products + turns, products - turns);
    Mat3::from_cols(
        Vec3::new(diagonal.x, sums.z, differences.y),
        Vec3::new(differences.z, diagonal.y, sums.x),
        Vec3::new(sums.y, differences.x, diagonal.z),
    )
}

/// -1 for a mirror image, and otherwise 1.
pub(super) fn handedness(axes: DMat3) -> f64 {
    if axes.determinant() < 0.0 { -1.0 } else { 1.0 }
}

/// The rotation whose axes point nearly as these do, or all the other way in a mirror image.
/// An axis of no length follows from the others.
pub(super) fn rotation_of(axes: DMat3) -> Quat {
    if !axes.is_finite() {
        return Quat::NAN;
    }
    let sign = handedness(axes);
    let given = [0, 1, 2].map(|index| (axes.col(index) * sign).normalize_or_zero());
    let completed = [0, 1, 2].map(|index| {
        let normal = || given[(index + 1) % 3].cross(given[(index + 2) % 3]);
        let own = given[index].try_normalize();
        own.or_else(|| normal().try_normalize())
    });
    if let [Some(x), Some(y), Some(z)] = completed {
        return narrow(DQuat::from_rotation_axes(x, y, z));
    }
    match given.iter().position(|axis| *axis != DVec3::ZERO) {
        Some(index) => narrow(DQuat::from_rotation_arc(DVec3::AXES[index], given[index])),
        None => Quat::IDENTITY,
    }
}

/// `pose` as seen from `space`, or `None` if that has no inverse.
pub(super) fn relative(pose: DMat4, space: DMat4) -> Option<DMat4> {
    // Subtracting the positions first loses nothing when both are far from the origin.
    let shift = DMat4::from_translation(-space.w_axis.truncate());
    Some((shift * space).try_inverse()? * (shift * pose))
}
