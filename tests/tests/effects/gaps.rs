//! What is indexed by id works when ids lie far apart.

use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};
use ecs_tests::{on_every_executor, sorted};

use crate::{Blue, Number, Red, Trail};

/// Leaves some entities with a `Number`, in ascending order of ids that are thousands apart.
fn scatter(world: &mut World) -> Vec<Entity> {
    #[system(any_of(Red, Blue))]
    fn burst(red: Option<&Red>, mut commands: Commands) {
        for number in 0..red.map_or(0, |_| 2100) {
            commands.spawn(Number(number));
        }
    }
    world.spawn(Red);
    let idle = world.spawn_batch((0..31).map(|_| Blue));
    world.run_system::<burst>(()).unwrap();
    let all = Vec::from_iter(
        world
            .query::<(Entity, &Number)>()
            .iter()
            .map(|(id, it)| (id, it.0)),
    );
    let (kept, rest): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.1.is_power_of_two());
    for entity in rest.into_iter().map(|it| it.0).chain(idle) {
        world.despawn(entity).unwrap();
    }
    let kept = sorted(kept.into_iter().map(|it| it.0));
    assert_eq!(kept.len(), 12);
    assert!((kept[11].to_bits() - kept[0].to_bits()) >> 32 > 50_000);
    kept
}

#[test]
fn entered_and_left_report_ids_that_lie_far_apart() {
    #[system]
    fn watch(entered: Entered<With<Number>>, left: Left<With<Number>>, mut trail: ResMut<Trail>) {
        trail
            .0
            .extend(entered.read().chain(left.read()).map(Entity::to_bits));
    }
    on_every_route!(watch, |world, run| {
        run(world).unwrap();
        let all = scatter(world);
        let bits = Vec::from_iter(all.iter().map(|it| it.to_bits()));
        run(world).unwrap();
        assert_eq!(Trail::take(world), bits);
        all[8..].iter().for_each(|it| world.despawn(*it).unwrap());
        run(world).unwrap();
        assert_eq!(Trail::take(world), bits[8..]);
    });
}

#[test]
fn sparse_components_on_ids_that_lie_far_apart_survive_shrinking_and_a_restore() {
    #[component(sparse)]
    #[derive(Clone)]
    struct Mark(Entity);
    solver! { Idle { jobs {} } }
    let mut world = World::new();
    let mut idle = Idle::new(&mut world).unwrap();
    let all = scatter(&mut world);
    let marked = |world: &World| {
        let found = sorted(world.query::<&Mark>().iter().map(|it| it.0));
        let has_own = |id: &&Entity| world.get::<Mark>(**id).is_some_and(|it| it.0 == **id);
        assert!(all.iter().filter(has_own).eq(&found));
        found
    };
    all.iter()
        .for_each(|it| world.insert(*it, Mark(*it)).unwrap());
    let snapshot = idle.snapshot(&world).unwrap();
    all[3..10]
        .iter()
        .for_each(|it| world.remove::<Mark>(*it).unwrap());
    world.despawn(all[11]).unwrap();
    world.shrink_to_fit();
    assert_eq!(marked(&world), [all[0], all[1], all[2], all[10]]);
    idle.restore(&mut world, &snapshot).unwrap();
    assert_eq!(marked(&world), all);
}

#[test]
fn tuples_pair_ids_that_lie_far_apart() {
    #[component]
    struct Meetings(u64);
    #[tuple(Meetings, Meetings)]
    #[derive(Default)]
    struct Acquaintance;
    #[system]
    fn meet(mut pairs: Pairs<&Acquaintance, &mut Meetings, &mut Meetings>) {
        pairs.par_for_each(|_, a, b| (a.0, b.0) = (a.0 + 1, b.0 + 1));
    }
    on_every_route!(meet, |world, run| {
        let all = scatter(world);
        all.iter()
            .for_each(|it| world.insert(*it, Meetings(0)).unwrap());
        run(world).unwrap();
        world.despawn(all[10]).unwrap();
        run(world).unwrap();
        assert!(
            world
                .query::<&Meetings>()
                .iter()
                .map(|it| it.0)
                .eq([22 + 20; 11])
        );
    });
}

#[test]
fn transforms_follow_a_hierarchy_of_ids_that_lie_far_apart() {
    solver! { Scene { jobs { Transforms } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let mut scene = start!(Scene, &mut world, executor);
        let all = scatter(&mut world);
        for (index, entity) in all.iter().enumerate() {
            world
                .insert(*entity, LocalTransform::from_xyz(1.0, 0.0, 0.0))
                .unwrap();
            world
                .set_parent(*entity, all.get(index + 1).copied())
                .unwrap();
        }
        let x = |world: &World| world.get::<LocalToWorld>(all[0]).unwrap().position().x;
        scene.update(&mut world).unwrap();
        assert_eq!(x(&world), 12.0);
        world.despawn(all[9]).unwrap();
        scene.update(&mut world).unwrap();
        assert_eq!(x(&world), 9.0);
    });
}
