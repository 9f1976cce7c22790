//! Every operation on degenerate and extreme transforms, against plain arithmetic in `f64`.

use crate::stage::{Stage, askew, assert_near, assert_same_matrix, at};
use ecs::transform::glam::{DMat4, DVec3, Mat4, Quat, Vec3};
use ecs::transform::{LocalToWorld, LocalTransform, PostTransformMatrix};

const SCALES: [f32; 9] = [0.0, 1e-36, -1e-20, 1e-8, 1.0, -3.0, 1e15, -1e25, 1e36];
const LENGTHS: [f32; 6] = [1.0, 1.001, -2.0, 1e-30, 1e30, 0.0];
const POINT: Vec3 = Vec3::new(0.3, 0.4, -1.0);

/// Each transform, with the rotation of length 1 that it stands for.
fn extremes() -> impl Iterator<Item = (LocalTransform, Quat)> {
    SCALES.into_iter().flat_map(|scale| {
        LENGTHS.into_iter().flat_map(move |length| {
            [0.0, 1e-30, 1.0, 1e7, 1e38].map(|distance| {
                let local = LocalTransform {
                    position: askew().position * distance,
                    rotation: askew().rotation * length,
                    scale,
                };
                let is_zero = length == 0.0;
                (
                    local,
                    if is_zero {
                        Quat::IDENTITY
                    } else {
                        askew().rotation
                    },
                )
            })
        })
    })
}

fn exact(local: LocalTransform, unit: Quat) -> DMat4 {
    let (scale, position) = (DVec3::splat(local.scale.into()), local.position.as_dvec3());
    DMat4::from_scale_rotation_translation(scale, unit.as_dquat(), position)
}

/// Asks nothing where `f32` cannot hold the answer.
#[track_caller]
fn assert_close(actual: Vec3, expected: DVec3) {
    if expected.as_vec3().is_finite() {
        let tolerance = 1e-5 * expected.length() + 1e-43;
        let error = actual.as_dvec3().distance(expected);
        assert!(error <= tolerance, "{actual} is not {expected}");
    }
}

#[track_caller]
fn assert_same_rotation(actual: Quat, expected: Quat) {
    assert!(
        (actual.length() - 1.0).abs() < 1e-6,
        "{actual} is not of length 1"
    );
    for axis in Vec3::AXES {
        assert_near(actual * axis, expected * axis);
    }
}

#[test]
fn points_and_directions_are_right_in_both_components() {
    for (local, unit) in extremes() {
        let (world, exact) = (LocalToWorld::from(local), exact(local, unit));
        let vector = exact.transform_vector3(POINT.as_dvec3());
        assert_close(local.transform_vector(POINT), vector);
        assert_close(world.transform_vector(POINT), vector);
        let point = exact.transform_point3(POINT.as_dvec3());
        assert_close(local.transform_point(POINT), point);
        assert_close(world.transform_point(POINT), point);

        let sign = if local.scale == 0.0 {
            0.0
        } else {
            local.scale.signum()
        };
        for (own, in_world, axis) in [
            (local.right(), world.right(), Vec3::X),
            (local.up(), world.up(), Vec3::Y),
            (local.forward(), world.forward(), Vec3::NEG_Z),
        ] {
            assert_near(own, unit * axis);
            assert_near(in_world, unit * axis * sign);
        }
    }
}

#[test]
fn inverses_are_right_unless_the_scale_is_zero() {
    for (local, unit) in extremes() {
        let (world, inverse) = (LocalToWorld::from(local), local.inverse());
        assert_same_rotation(inverse.rotation, unit.inverse());
        for point in [POINT, local.position, -local.position] {
            let results = [
                local.inverse_transform_point(point),
                world.inverse_transform_point(point),
            ];
            let offset = point.as_dvec3() - local.position.as_dvec3();
            let expected = unit.inverse().as_dquat() * offset / f64::from(local.scale);
            for result in results {
                assert_close(result, expected);
                assert!(local.scale != 0.0 || !result.is_finite());
            }
        }
    }
}

#[test]
fn a_matrix_comes_apart_into_what_it_was_made_of() {
    for (local, unit) in extremes() {
        let world = LocalToWorld::from(local);
        assert_eq!(world.position(), local.position);
        assert_close(world.scale(), DVec3::splat(local.scale.into()));
        let back = LocalTransform::from_matrix(world.matrix());
        if local.scale == 0.0 {
            assert_eq!((world.rotation(), back), (Quat::IDENTITY, None));
            continue;
        }
        let back = back.unwrap();
        assert_same_rotation(world.rotation(), unit);
        assert_same_rotation(back.rotation, unit);
        assert!((back.scale / local.scale - 1.0).abs() < 1e-5);
    }
}

#[test]
fn a_flattened_pose_still_has_a_rotation() {
    for flags in 0..8 {
        let scale = Vec3::from_array([1, 2, 4].map(|bit| if flags & bit == 0 { 0.0 } else { 2.0 }));
        let world = LocalToWorld(askew().matrix() * PostTransformMatrix::from_scale(scale).0);
        let rebuilt = Mat4::from_scale_rotation_translation(
            world.scale(),
            world.rotation(),
            world.position(),
        );
        assert_same_matrix(rebuilt, world.matrix());
    }
    let line = PostTransformMatrix::from_scale(Vec3::X).0 * askew().matrix();
    assert!(LocalToWorld(line).rotation().is_normalized());
}

#[test]
fn turns_and_products_give_rotations_of_length_one() {
    for (local, unit) in extremes() {
        let after = |change: &dyn Fn(&mut LocalTransform)| {
            let mut local = local;
            change(&mut local);
            local
        };
        let turn = local.rotation;
        assert_same_rotation(after(&|it| it.rotate(turn)).rotation, unit * unit);
        assert_same_rotation(after(&|it| it.rotate_local(turn)).rotation, unit * unit);
        assert_same_rotation(
            after(&|it| it.rotate_y(1.0)).rotation,
            Quat::from_rotation_y(1.0) * unit,
        );
        assert_same_rotation((local * local).rotation, unit * unit);
        assert_close(
            (local * at(1.0)).position,
            exact(local, unit).transform_point3(DVec3::X),
        );

        let pivot = -local.position.as_dvec3();
        let swung = after(&|it| it.rotate_around(pivot.as_vec3(), turn));
        assert_close(swung.position, pivot - unit.as_dquat() * (2.0 * pivot));
    }
}

#[test]
fn a_product_of_many_transforms_has_a_rotation_of_unit_length() {
    let turn = LocalTransform::from_rotation(Quat::from_axis_angle(POINT.normalize(), 0.01));
    let pose = (0..100_000).fold(LocalTransform::IDENTITY, |pose, _| pose * turn);
    assert!((pose.rotation.length() - 1.0).abs() < 1e-6);
}

#[test]
fn lerp_reaches_both_ends_and_the_middle() {
    for (local, unit) in extremes() {
        let opposite = LocalTransform {
            position: -local.position,
            rotation: -local.rotation,
            scale: -local.scale,
        };
        let middle = local.lerp(opposite, 0.5);
        assert_eq!((middle.position, middle.scale), (Vec3::ZERO, 0.0));
        assert_same_rotation(middle.rotation, unit);
        for end in [local.lerp(at(1.0), 0.0), at(1.0).lerp(local, 1.0)] {
            assert_eq!((end.position, end.scale), (local.position, local.scale));
            assert_same_rotation(end.rotation, unit);
        }
    }
}

#[test]
fn looking_works_at_any_distance_and_with_any_top() {
    let sizes = [1e-40, 1e-25, 1.0, 1e25, 3e38];
    for direction in [POINT, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        for size in sizes {
            let start = LocalTransform::from_position(-direction * size);
            for up in [
                Vec3::ZERO,
                direction,
                -direction,
                direction + 1e-5,
                Vec3::NAN,
            ] {
                let local = start.looking_at(direction * size, up);
                assert_near(local.rotation * Vec3::NEG_Z, direction.normalize());
            }
            let mut local = start;
            local.look_to(direction * size, Vec3::X * size);
            assert_near(local.up(), Vec3::X.reject_from(direction).normalize());
        }
    }
}

#[test]
fn propagation_agrees_with_the_transforms_own_methods() {
    let mut stage = Stage::new();
    let pairs = Vec::from_iter(extremes().map(|(local, unit)| {
        let parent = stage.add(None, local);
        (
            stage.add(Some(parent), LocalTransform::from_position(POINT)),
            exact(local, unit),
        )
    }));
    stage.update();
    for (child, exact) in pairs {
        let pose = stage.pose(child);
        assert_close(pose.position(), exact.transform_point3(POINT.as_dvec3()));
        assert_close(pose.transform_vector(Vec3::X), exact.x_axis.truncate());
        assert_eq!(stage.world.compute_local_to_world(child), Some(pose));
    }
}

#[test]
fn a_term_that_overflows_does_not_spoil_a_point_that_fits() {
    let local = at(-3e38).with_scale(2.0);
    let (point, expected) = (Vec3::X * 3e38, Vec3::X * 3e38);
    assert_eq!(local.transform_point(point), expected);
    assert_eq!(LocalToWorld::from(local).transform_point(point), expected);
}

#[test]
fn a_rotation_that_is_not_finite_gives_nan_and_no_panic() {
    for bad in [f32::NAN, f32::INFINITY] {
        let mut local = askew().with_rotation(Quat::from_xyzw(bad, 0.0, 0.0, 1.0));
        let mut stage = Stage::new();
        let entity = stage.add(None, local);
        stage.update();
        let world = stage.pose(entity);
        assert!(world.rotation().is_nan() && world.scale().is_nan());
        assert!(world.inverse_transform_point(POINT).is_nan() && local.forward().is_nan());
        assert_eq!(LocalTransform::from_matrix(local.matrix()), None);
        for result in [
            local * local,
            local.inverse(),
            local.lerp(askew(), 0.5),
            askew().lerp(at(0.0), bad),
        ] {
            assert!(result.rotation.is_nan());
        }
        local.rotate_x(1.0);
        assert!(local.rotation.is_nan());
        assert_near(
            local
                .looking_at(local.position + Vec3::X, Vec3::Y)
                .forward(),
            Vec3::X,
        );
    }
}
