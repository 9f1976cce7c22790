//! What change filters see after a restore.

use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};

#[component(transient)]
#[derive(Default)]
struct Cache(u32);
#[component]
#[derive(Clone)]
struct Health(u32);
#[resource(transient)]
struct Drawn(Vec<u32>);

#[system(changed(Health))]
fn draw(health: &Health, mut drawn: ResMut<Drawn>) {
    drawn.0.push(health.0);
}

solver! { Rules { jobs {} } }
solver! { View { needs(&Drawn) jobs { draw } } }

#[test]
fn a_transient_component_that_a_restore_resets_counts_as_added() {
    #[system(added(Cache))]
    fn build(cache: &mut Cache) {
        cache.0 = 7;
    }
    solver! { Game { jobs { build } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let unit = world.spawn(Cache(0));
    game.update(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(world.get::<Cache>(unit).unwrap().0, 7);
}

#[test]
fn a_transient_component_that_a_restore_resets_counts_as_changed() {
    #[system(changed(Cache))]
    fn build(cache: &mut Cache) {
        cache.0 = 7;
    }
    solver! { Game { jobs { build } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let unit = world.spawn(Cache(0));
    game.update(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(world.get::<Cache>(unit).unwrap().0, 7);
}

#[test]
fn a_value_that_a_restore_puts_back_is_changed_for_a_second_solver() {
    let mut world = World::new();
    world.insert_resource(Drawn(Vec::new()));
    let (mut rules, mut view) = (
        Rules::new(&mut world).unwrap(),
        View::new(&mut world).unwrap(),
    );
    let hero = world.spawn(Health(10));
    view.update(&mut world).unwrap();
    let snapshot = rules.snapshot(&world).unwrap();
    world.get_mut::<Health>(hero).unwrap().0 = 3;
    view.update(&mut world).unwrap();
    rules.restore(&mut world, &snapshot).unwrap();
    view.update(&mut world).unwrap();
    assert_eq!(world.resource::<Drawn>().unwrap().0, [10, 3, 10]);
}

#[test]
fn transforms_in_a_second_solver_follow_a_restore() {
    solver! { Scene { jobs { Transforms } } }
    let mut world = World::new();
    let (mut rules, mut scene) = (
        Rules::new(&mut world).unwrap(),
        Scene::new(&mut world).unwrap(),
    );
    let ship = world.spawn(LocalTransform::IDENTITY);
    scene.update(&mut world).unwrap();
    world.get_mut::<LocalTransform>(ship).unwrap().position.x = 5.0;
    let snapshot = rules.snapshot(&world).unwrap();
    scene.update(&mut world).unwrap();
    rules.restore(&mut world, &snapshot).unwrap();
    scene.update(&mut world).unwrap();
    assert_eq!(world.get::<LocalToWorld>(ship).unwrap().position().x, 5.0);
}

#[test]
fn two_solvers_that_are_both_restored_see_no_change_in_either_order() {
    for view_first in [false, true] {
        let mut world = World::new();
        world.insert_resource(Drawn(Vec::new()));
        let (mut rules, mut view) = (
            Rules::new(&mut world).unwrap(),
            View::new(&mut world).unwrap(),
        );
        let hero = world.spawn(Health(10));
        view.update(&mut world).unwrap();
        let (of_rules, of_view) = (
            rules.snapshot(&world).unwrap(),
            view.snapshot(&world).unwrap(),
        );
        world.get_mut::<Health>(hero).unwrap().0 = 3;
        view.update(&mut world).unwrap();
        if view_first {
            view.restore(&mut world, &of_view).unwrap();
            rules.restore(&mut world, &of_rules).unwrap();
        } else {
            rules.restore(&mut world, &of_rules).unwrap();
            view.restore(&mut world, &of_view).unwrap();
        }
        view.update(&mut world).unwrap();
        assert_eq!(world.resource::<Drawn>().unwrap().0, [10, 3]);
    }
}

/// What a second solver is told, as the `Health` of each entity.
#[resource(default, transient)]
#[derive(Default)]
struct Told([Vec<u32>; 3]);

#[system]
fn tell(
    added: Query<&Health, Added<Health>>,
    changed: Query<&Health, Changed<Health>>,
    hidden: Query<&Health, (Changed<Health>, With<Disabled>)>,
    mut told: ResMut<Told>,
) {
    let sorted = |values: Vec<&Health>| ecs_tests::sorted(values.iter().map(|it| it.0));
    told.0 = [
        added.iter().collect(),
        changed.iter().collect(),
        hidden.iter().collect(),
    ]
    .map(sorted);
}

solver! { Mirror { jobs { tell } } }

fn told(world: &mut World, mirror: &mut Mirror) -> [Vec<u32>; 3] {
    mirror.update(world).unwrap();
    world.resource::<Told>().unwrap().0.clone()
}

#[test]
fn a_second_solver_is_told_once_of_just_what_the_restore_changed() {
    let mut world = World::new();
    let (mut rules, mut mirror) = (
        Rules::new(&mut world).unwrap(),
        Mirror::new(&mut world).unwrap(),
    );
    let [_, written, despawned, hidden] = [1, 2, 3, 4].map(|it| world.spawn(Health(it)));
    world.disable(hidden).unwrap();
    told(&mut world, &mut mirror);
    let snapshot = rules.snapshot(&world).unwrap();
    for entity in [written, hidden] {
        world.get_mut::<Health>(entity).unwrap().0 += 10;
    }
    world.despawn(despawned).unwrap();
    told(&mut world, &mut mirror);

    rules.restore(&mut world, &snapshot).unwrap();
    assert_eq!(
        told(&mut world, &mut mirror),
        [vec![3], vec![2, 3], vec![4]]
    );
    assert_eq!(told(&mut world, &mut mirror), [[]; 3]);
    world.enable(hidden).unwrap();
    assert_eq!(told(&mut world, &mut mirror), [vec![4], vec![4], vec![]]);
}

#[test]
fn writes_of_the_host_on_both_sides_of_a_snapshot_are_told_apart() {
    let mut world = World::new();
    let (mut rules, mut mirror) = (
        Rules::new(&mut world).unwrap(),
        Mirror::new(&mut world).unwrap(),
    );
    let hero = world.spawn(Health(1));
    let first = rules.snapshot(&world).unwrap();
    world.get_mut::<Health>(hero).unwrap().0 = 2;
    told(&mut world, &mut mirror);
    let second = rules.snapshot(&world).unwrap();
    for (snapshot, health) in [(&first, 1), (&second, 2)] {
        rules.restore(&mut world, snapshot).unwrap();
        assert_eq!(
            told(&mut world, &mut mirror),
            [vec![], vec![health], vec![]]
        );
    }
}

#[test]
fn a_solver_that_is_younger_than_the_snapshot_is_not_told_of_an_addition_twice() {
    let mut world = World::new();
    let mut rules = Rules::new(&mut world).unwrap();
    let [_, despawned] = [1, 2].map(|it| world.spawn(Health(it)));
    let snapshot = rules.snapshot(&world).unwrap();
    world.despawn(despawned).unwrap();
    let mut mirror = Mirror::new(&mut world).unwrap();
    assert_eq!(told(&mut world, &mut mirror)[0], [1]);
    rules.restore(&mut world, &snapshot).unwrap();
    assert_eq!(told(&mut world, &mut mirror)[0], [2]);
}

#[test]
fn the_reset_of_a_sparse_transient_component_wakes_a_reactive_system() {
    #[component(sparse, transient)]
    #[derive(Default)]
    struct Memo(u32);
    #[system(reactive)]
    fn build(memo: &mut Memo) {
        memo.0 += 7;
    }
    solver! { Game { jobs { build } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let unit = world.spawn(Memo(0));
    game.update(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.restore(&mut world, &snapshot).unwrap();
    (0..2).for_each(|_| game.update(&mut world).unwrap());
    assert_eq!(world.get::<Memo>(unit).unwrap().0, 7);
}
