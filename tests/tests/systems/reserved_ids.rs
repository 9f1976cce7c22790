//! Commands on an id whose spawn is still queued.

use ecs::prelude::*;

#[component]
struct Ship;
#[component]
struct Painted;
#[resource(default)]
#[derive(Default)]
struct Newest(Option<Entity>);

#[system]
fn launch(mut commands: Commands, mut newest: ResMut<Newest>) {
    newest.0 = Some(commands.spawn(Ship));
}

#[system]
fn paint(mut commands: Commands, newest: Res<Newest>) {
    commands.insert(newest.0.unwrap(), Painted);
}

/// With an entry after it, the second job's commands apply before the deferred ones.
#[system]
fn rest() {}

#[test]
fn a_command_on_an_id_whose_spawn_is_pending_applies_or_is_a_failure() {
    solver! { Game { jobs { launch.deferred(), paint, rest } } }
    let mut world = World::new();
    let outcome = Game::new(&mut world).unwrap().update(&mut world);
    let ship = world.resource::<Newest>().unwrap().0.unwrap();
    assert!(world.has::<Ship>(ship));
    assert!(
        world.has::<Painted>(ship) || outcome.is_err(),
        "the insert was lost in silence"
    );
}

#[test]
fn a_hooks_command_on_an_id_whose_spawn_is_pending_applies_or_is_a_failure() {
    #[component(on_insert = paint_target)]
    struct Painter(Entity);
    fn paint_target(painter: &Painter, _: Entity, commands: &mut Commands) {
        commands.insert(painter.0, Painted);
    }
    #[system]
    fn hire(mut commands: Commands, newest: Res<Newest>) {
        commands.spawn(Painter(newest.0.unwrap()));
    }
    solver! { Game { jobs { launch.deferred(), hire, rest } } }

    let mut world = World::new();
    let outcome = Game::new(&mut world).unwrap().update(&mut world);
    let ship = world.resource::<Newest>().unwrap().0.unwrap();
    assert!(
        world.has::<Painted>(ship) || outcome.is_err(),
        "the insert was lost in silence"
    );
}

fn is_too_early(failure: &ecs::Failure) -> bool {
    matches!(
        failure.error().downcast_ref(),
        Some(ecs::Error::NotSpawned { .. })
    )
}

#[test]
fn every_kind_of_early_command_is_a_failure_in_a_new_slot_and_in_a_used_one() {
    #[system]
    fn meddle(mut commands: Commands, newest: Res<Newest>) {
        let (ship, other) = (newest.0.unwrap(), commands.spawn(()));
        commands.insert(ship, Painted);
        commands.remove::<Ship>(ship);
        commands.set_parent(other, Some(ship));
        commands.despawn(other);
        commands.queue(World::shrink_to_fit);
        commands.despawn(other);
        commands.set_parent(ship, None);
        commands.disable(ship);
        commands.enable(ship);
        commands.despawn(ship);
        commands.despawn_hierarchy(ship);
    }
    solver! { Game { jobs { launch.deferred(), meddle, rest } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    for _ in 0..3 {
        let error = game.update(&mut world).unwrap_err();
        assert_eq!(error.failures().len(), 8, "{error}");
        assert!(error.failures().iter().all(is_too_early), "{error}");
        assert_eq!(world.len(), 1);
        world.clear();
    }
}

#[test]
fn an_id_is_dead_once_its_entity_has_died_or_its_spawn_was_dropped() {
    #[system]
    fn crash() {
        panic!("boom");
    }
    #[system]
    fn replace(mut commands: Commands, newest: Res<Newest>) {
        commands.insert(newest.0.unwrap(), Painted);
        commands.spawn(());
    }
    solver! { Game { jobs { launch.deferred(), crash } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    ecs_tests::panic_of(|| game.update(&mut world));
    world.run_system::<replace>(()).unwrap();

    world.run_system::<launch>(()).unwrap();
    world
        .despawn(world.resource::<Newest>().unwrap().0.unwrap())
        .unwrap();
    world.run_system::<replace>(()).unwrap();
    assert_eq!((world.len(), world.query::<&Painted>().count()), (2, 0));
}
