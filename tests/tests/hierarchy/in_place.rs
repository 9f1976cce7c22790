//! `set_parent_in_place`.

use crate::stage::{Stage, askew, assert_same_matrix, at, command, parent, walked};
use ecs::Error;
use ecs::prelude::*;
use ecs::transform::glam::{Mat4, Quat, Vec3};
use ecs::transform::{LocalToWorld, LocalTransform, PostTransformMatrix};

fn stretch() -> PostTransformMatrix {
    PostTransformMatrix::from_scale(Vec3::new(1.0, 3.0, 1.0))
}

#[track_caller]
fn assert_kept(stage: &mut Stage, child: Entity, new: Option<Entity>) {
    let before = walked(&stage.world, child);
    stage.world.set_parent_in_place(child, new).unwrap();
    stage.update();
    assert_eq!(parent(&stage.world, child), new);
    assert_same_matrix(stage.pose(child).matrix(), before);
}

#[track_caller]
fn assert_refused(stage: &mut Stage, child: Entity, new: Option<Entity>, words: &str) {
    let state = |world: &World| {
        (
            parent(world, child),
            format!("{:?}", world.get::<LocalTransform>(child)),
        )
    };
    let before = state(&stage.world);
    let text = stage
        .world
        .set_parent_in_place(child, new)
        .unwrap_err()
        .to_string();
    assert!(
        text.contains(words) && text.contains(&format!("{child:?}")),
        "{text}"
    );
    assert_eq!(state(&stage.world), before);
}

#[test]
fn it_keeps_the_pose_of_entities_that_transforms_has_not_seen() {
    let mut stage = Stage::new();
    let (old, new) = (stage.add(None, askew()), stage.add(None, askew().inverse()));
    let child = stage.add(Some(old), (askew(), stretch()));
    assert_kept(&mut stage, child, Some(new));
    assert_kept(&mut stage, child, None);
}

#[test]
fn it_keeps_the_pose_that_moves_since_the_last_run_give() {
    let mut stage = Stage::new();
    let ([old, child], [above, new]) = (stage.chain(), stage.chain());
    stage.update();
    *stage.local(old) = askew();
    stage.local(above).rotate_z(2.0);
    assert_kept(&mut stage, child, Some(new));
}

#[test]
fn it_copes_with_mirrors_extreme_scales_and_parents_without_local_transforms() {
    let mut stage = Stage::new();
    let mirror = PostTransformMatrix::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let parents = [
        stage.add(None, askew().with_scale(-2.0)),
        stage.add(None, (askew(), mirror)),
        stage.add(None, LocalTransform::from_scale(1e-6)),
        stage.add(None, LocalTransform::from_scale(1e6)),
        stage.add(None, LocalTransform::from_scale(1e-30)),
        stage.add(None, LocalTransform::from_scale(-1e30)),
        stage.add(None, LocalToWorld::from(askew())),
        stage.add(None, ()),
    ];
    let child = stage.add(None, askew());
    for new in parents {
        assert_kept(&mut stage, child, Some(new));
    }
}

#[test]
fn what_a_common_ancestor_is_like_does_not_matter() {
    let (far, lost) = (askew().with_position(Vec3::splat(1e30)), at(f32::NAN));
    for ship in [at(1e7), far, askew().with_scale(0.0), lost] {
        let mut stage = Stage::new();
        let ship = stage.add(None, ship);
        let [left, right] = [0.25, 0.75].map(|x| stage.add(Some(ship), at(x)));
        let cup = stage.add(Some(left), at(0.125));
        stage.world.set_parent_in_place(cup, Some(right)).unwrap();
        assert_eq!(*stage.local(cup), at(-0.375));
    }
}

#[test]
fn it_keeps_the_pose_between_two_roots_far_from_the_origin() {
    let mut stage = Stage::new();
    let [old, new] = [1e7, 1e7 + 2.0].map(|x| stage.add(None, at(x)));
    let cup = stage.add(Some(old), at(0.125));
    stage.world.set_parent_in_place(cup, Some(new)).unwrap();
    assert_eq!(*stage.local(cup), at(-1.875));
}

#[test]
fn a_child_with_no_size_keeps_its_place_and_grows_back_as_it_was() {
    let mut stage = Stage::new();
    let new = stage.add(None, askew().inverse().with_scale(1.0));
    let child = stage.add(None, askew().with_scale(0.0));
    assert_kept(&mut stage, child, Some(new));
    stage.local(child).scale = askew().scale;
    assert_same_matrix(walked(&stage.world, child), askew().matrix());

    let point = stage.add(None, askew().with_scale(0.0));
    let inside = stage.add(Some(point), askew());
    assert_kept(&mut stage, inside, Some(new));
}

#[test]
fn all_below_a_group_stay_where_they_are_or_none_is_changed() {
    let mut stage = Stage::new();
    let [old, new] = [at(3.0), askew()].map(|it| stage.add(None, it));
    let group = stage.add(Some(old), ());
    let inner = stage.add(Some(group), ());
    let [near, far] = [group, inner].map(|it| stage.add(Some(it), askew()));
    let members = [near, far, stage.add(Some(far), at(1.0))];
    let before = members.map(|it| walked(&stage.world, it));
    stage.world.set_parent_in_place(group, Some(new)).unwrap();
    stage.update();
    for (member, before) in members.into_iter().zip(before) {
        assert_same_matrix(stage.pose(member).matrix(), before);
    }

    for (sick, sound) in [(near, far), (far, near)] {
        (*stage.local(sick), *stage.local(sound)) = (at(f32::NAN), at(1.0));
        assert_refused(&mut stage, group, None, "not finite");
        assert_eq!(*stage.local(sound), at(1.0));
    }
}

#[test]
fn it_moves_between_parents_that_share_a_stretch() {
    let mut stage = Stage::new();
    let root = stage.add(None, (askew(), stretch()));
    let (new, child) = (
        stage.add(Some(root), askew()),
        stage.add(Some(root), at(2.0)),
    );
    assert_kept(&mut stage, child, Some(new));
}

#[test]
fn a_child_with_no_local_transform_is_only_attached() {
    let mut stage = Stage::new();
    let (new, child) = (
        stage.add(None, askew()),
        stage.add(None, LocalToWorld::from(at(4.0))),
    );
    assert_kept(&mut stage, child, Some(new));
    assert!(!stage.world.has::<LocalTransform>(child));
}

#[test]
fn shear_is_refused_into_and_out_of_a_stretched_parent() {
    let mut stage = Stage::new();
    let stretched = stage.add(None, (at(0.0), stretch()));
    let turned = LocalTransform::from_rotation(Quat::from_rotation_z(0.5));
    let (outside, inside) = (stage.add(None, turned), stage.add(Some(stretched), turned));
    assert_refused(&mut stage, outside, Some(stretched), "shear");
    assert_refused(&mut stage, inside, None, "shear");
    stage
        .world
        .set_parent_in_place(inside, Some(stretched))
        .unwrap();
    assert_eq!(*stage.local(inside), turned);
}

#[test]
fn a_parent_with_no_size_a_nan_and_a_cycle_are_refused() {
    let mut stage = Stage::new();
    let [root, child] = stage.chain();
    let point = stage.add(None, askew().with_scale(0.0));
    let flat = stage.add(
        None,
        LocalToWorld(Mat4::from_scale(Vec3::new(1.0, 0.0, 1.0))),
    );
    let lost = stage.add(None, at(f32::NAN));
    assert_refused(
        &mut stage,
        child,
        Some(point),
        "the new parent has a scale of zero",
    );
    assert_refused(
        &mut stage,
        child,
        Some(flat),
        "the new parent has a scale of zero",
    );
    let speck = stage.add(None, LocalTransform::from_scale(1e-40));
    assert_refused(&mut stage, child, Some(speck), "range of `f32`");
    assert_refused(&mut stage, child, Some(lost), "not finite");
    assert_refused(&mut stage, lost, Some(root), "not finite");
    assert_refused(&mut stage, root, Some(child), "cycle");
}

#[test]
fn through_commands_a_refusal_is_a_failure_and_a_dead_parent_is_not() {
    let mut stage = Stage::new();
    let (new, child) = (stage.add(None, at(10.0)), stage.add(None, at(1.0)));
    let (point, dead) = (
        stage.add(None, LocalTransform::from_scale(0.0)),
        stage.add(None, ()),
    );
    stage.world.despawn(dead).unwrap();
    let direct = stage.world.set_parent_in_place(child, Some(dead));
    assert!(matches!(direct, Err(Error::DeadEntity { .. })));

    let result = command(&mut stage.world, move |commands| {
        for parent in [new, point, dead] {
            commands.set_parent_in_place(child, Some(parent));
        }
    });
    let error = result.unwrap_err();
    let [failure] = error.failures() else {
        panic!("{error}")
    };
    assert!(matches!(
        failure.error().downcast_ref(),
        Some(Error::PoseNotKept { .. })
    ));
    assert_eq!(
        (parent(&stage.world, child), *stage.local(child)),
        (Some(new), at(-9.0))
    );
}
