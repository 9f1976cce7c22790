//! The methods of `LocalTransform` and `LocalToWorld`.

use crate::stage::{askew, assert_near, assert_same_matrix, at};
use ecs::transform::glam::{Mat4, Quat, Vec3};
use ecs::transform::{LocalToWorld, LocalTransform};
use std::f32::consts::FRAC_PI_2;

const POINT: Vec3 = Vec3::new(0.3, 4.0, -1.0);

#[test]
fn a_transform_and_its_matrix_agree() {
    for local in [askew(), askew().with_scale(-0.5)] {
        let world = LocalToWorld::from(local);
        assert_near(world.transform_point(POINT), local.transform_point(POINT));
        assert_near(world.transform_vector(POINT), local.transform_vector(POINT));
        assert_near(
            world.inverse_transform_point(POINT),
            local.inverse_transform_point(POINT),
        );
        assert_near(world.rotation() * POINT, local.rotation * POINT);
        assert_near(world.scale(), Vec3::splat(local.scale));
        let sign = local.scale.signum();
        assert_near(world.forward(), local.forward() * sign);
        assert_near(world.right(), local.right() * sign);
        assert_near(world.up(), local.up() * sign);
        let back = LocalTransform::from_matrix(world.matrix()).unwrap();
        assert_same_matrix(back.matrix(), local.matrix());
    }
}

#[test]
fn products_and_inverses_are_those_of_the_matrices() {
    let (a, b) = (askew(), at(2.0).with_rotation(Quat::from_rotation_x(1.0)));
    assert_same_matrix((a * b).matrix(), a.matrix() * b.matrix());
    assert_same_matrix(a.inverse().matrix(), a.matrix().inverse());
}

#[test]
fn a_matrix_that_no_transform_gives_is_refused() {
    let (mut sheared, mut projecting) = (Mat4::IDENTITY, Mat4::IDENTITY);
    sheared.y_axis.x = 0.01;
    projecting.z_axis.w = -1.0;
    let (stretched, flat) = (
        Mat4::from_scale(Vec3::new(1.0, 1.01, 1.0)),
        LocalTransform::from_scale(0.0).matrix(),
    );
    for matrix in [
        sheared,
        projecting,
        stretched,
        flat,
        at(f32::INFINITY).matrix(),
        Mat4::NAN,
    ] {
        assert_eq!(LocalTransform::from_matrix(matrix), None, "{matrix}");
    }
}

#[test]
fn rotate_uses_the_parents_axes_and_rotate_local_its_own() {
    let mut facing_left = LocalTransform::IDENTITY;
    facing_left.rotate_y(FRAC_PI_2);
    assert_near(facing_left.forward(), Vec3::NEG_X);
    let (mut outer, mut own) = (facing_left, facing_left);
    outer.rotate_x(FRAC_PI_2);
    own.rotate_local(Quat::from_rotation_x(FRAC_PI_2));
    assert_near(outer.forward(), Vec3::NEG_X);
    assert_near(own.forward(), Vec3::Y);
}

#[test]
fn rotate_around_swings_and_turns() {
    let mut local = at(1.0);
    local.translate(Vec3::X * 2.0);
    local.rotate_around(Vec3::X, Quat::from_rotation_z(FRAC_PI_2));
    assert_near(local.position, [1.0, 2.0, 0.0]);
    assert_near(local.right(), Vec3::Y);
}

#[test]
fn many_small_turns_do_not_change_the_size() {
    let mut local = askew();
    (0..100_000).for_each(|_| local.rotate_z(0.013));
    assert!((local.rotation.length() - 1.0).abs() < 1e-6);
}

#[test]
fn look_at_faces_the_target_and_stays_upright() {
    let local = at(1.0).looking_at(Vec3::new(4.0, 0.0, 4.0), Vec3::new(0.0, 9.0, 0.0));
    assert_near(local.forward(), [0.6, 0.0, 0.8]);
    assert_near(local.up(), Vec3::Y);
}

#[test]
fn look_at_gives_a_rotation_even_with_no_direction_or_no_top() {
    assert_eq!(askew().looking_at(askew().position, Vec3::Y), askew());
    for up in [POINT, -POINT, Vec3::ZERO] {
        assert_near(at(0.0).looking_at(POINT, up).forward(), POINT.normalize());
    }
}

#[test]
fn lerp_goes_part_of_the_way_in_all_three() {
    let end = at(4.0)
        .with_scale(5.0)
        .with_rotation(Quat::from_rotation_y(2.0));
    let expected = at(1.0)
        .with_scale(2.0)
        .with_rotation(Quat::from_rotation_y(0.5));
    assert_same_matrix(
        LocalTransform::IDENTITY.lerp(end, 0.25).matrix(),
        expected.matrix(),
    );
}
