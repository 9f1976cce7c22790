//! bevy_transform: the three systems of its plugin, with no `App` around them.

use crate::Threads;
use crate::bevy::App;
use bevy_ecs::prelude::*;
use bevy_math::Quat;
use bevy_transform::prelude::*;
use bevy_transform::systems::{
    StaticTransformOptimizations, mark_dirty_trees, propagate_parent_transforms,
    sync_simple_transforms,
};
use workloads::trees::{Activity, Edit, Shape, digest, poses};
use workloads::{Checksum, Contender, Trial};

fn checksum(app: &mut App) -> Checksum {
    let mut matrices = app.world.query::<&GlobalTransform>();
    let matrices = matrices.iter(&app.world).map(GlobalTransform::to_matrix);
    matrices.map(|it| digest(it.to_cols_array())).sum()
}

fn trial(shape: Shape, activity: Activity, executor: Threads, marking: bool) -> Trial<App> {
    let mut world = World::new();
    world.insert_resource(if marking {
        StaticTransformOptimizations::Enabled
    } else {
        StaticTransformOptimizations::Disabled
    });
    let transforms = poses().map(|(position, rotation)| {
        Transform::from_translation(position.into()).with_rotation(Quat::from_array(rotation))
    });
    let nodes: Vec<_> = world.spawn_batch(transforms).collect();
    for (node, parent) in shape.links() {
        world.entity_mut(nodes[node]).insert(ChildOf(nodes[parent]));
    }
    let systems = (
        mark_dirty_trees,
        propagate_parent_transforms,
        sync_simple_transforms,
    );
    let mut frames = activity.frames();
    Trial::new(
        App::new(world, executor, systems.chain()),
        App::update,
        checksum,
    )
    .prepared_by(move |app| {
        app.world.clear_trackers();
        for (node, edit) in frames() {
            let mut node = app.world.entity_mut(nodes[node]);
            match edit {
                Edit::Lift(by) => {
                    node.get_mut::<Transform>()
                        .expect("all have one")
                        .translation
                        .y += by
                }
                Edit::Attach(parent) => _ = node.insert(ChildOf(nodes[parent])),
            }
        }
    })
}

/// Propagates transforms through `shape`, with and without the marking of trees that changed, on both
/// executors. The propagation itself always uses the pool.
pub fn transforms(shape: Shape, activity: Activity) -> Vec<Contender> {
    let contender = |variant, executor, marking| {
        Contender::peer("bevy_transform", variant, move || {
            trial(shape, activity, executor, marking)
        })
    };
    vec![
        contender("marking", Threads::Off, true),
        contender("no marking", Threads::Off, false),
        contender("marking, threads", Threads::On, true),
        contender("no marking, threads", Threads::On, false),
    ]
}
