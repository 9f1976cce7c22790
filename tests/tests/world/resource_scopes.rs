//! `init_resource` and `resource_scope`.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::panic_of;

#[resource(default)]
#[derive(Clone, Default)]
struct Score(u32);

#[system]
fn bump(mut score: ResMut<Score>) {
    score.0 += 1;
}

solver! { Game { jobs { bump } } }

fn world_with(score: u32) -> World {
    let mut world = World::new();
    world.insert_resource(Score(score));
    world
}

fn score(world: &World) -> Option<u32> {
    world.resource::<Score>().map(|score| score.0)
}

fn is_scope_error<T>(outcome: Result<T, Error>) -> bool {
    matches!(outcome, Err(Error::ResourceScope { resource, .. }) if resource.ends_with("Score"))
}

#[test]
fn init_resource_adds_a_default_and_replaces_nothing() {
    for (mut world, expected) in [(World::new(), 0), (world_with(7), 7)] {
        world.init_resource::<Score>();
        assert_eq!(score(&world), Some(expected));
    }
}

#[test]
fn a_scope_needs_a_resource_that_the_world_can_spare() {
    let mut world = World::new();
    let absent = world.resource_scope(|_, _: &mut Score| ());
    assert!(matches!(absent, Err(Error::MissingResource { .. })));
    let time = world.resource_scope(|_, _: &mut Time| ());
    assert!(matches!(time, Err(Error::ResourceNeeded { .. })));
}

#[test]
fn a_run_inside_the_scope_fails_by_name_and_gets_no_default() {
    let mut world = world_with(7);
    let mut older = Game::new(&mut world).unwrap();
    let scope = |world: &mut World, value: &mut Score| {
        world.init_resource::<Score>();
        let mut younger = Game::new(world).unwrap();
        let outcomes = [
            older.update(world),
            younger.update(world),
            world.run_system::<bump>(()),
        ];
        for text in outcomes.map(|it| it.unwrap_err().to_string()) {
            assert!(text.contains("`bump`") && text.contains("Score`"), "{text}");
        }
        assert_eq!(score(world), None);
        value.0 += 10;
        younger
    };
    let mut younger = world.resource_scope(scope).unwrap();
    older.update(&mut world).unwrap();
    younger.update(&mut world).unwrap();
    assert_eq!(score(&world), Some(19));
}

#[test]
fn the_value_comes_back_after_a_panic_and_counts_as_changed() {
    #[system]
    fn expect_change(score: Res<Score>, expected: In<bool>) {
        assert_eq!(score.is_changed(), *expected);
    }
    let mut world = world_with(7);
    world.run_system::<expect_change>(true).unwrap();
    world.run_system::<expect_change>(false).unwrap();
    panic_of(|| {
        world.resource_scope(|_, score: &mut Score| {
            score.0 += 1;
            panic!("boom")
        })
    });
    world.run_system::<expect_change>(true).unwrap();
    assert_eq!(world.remove_resource::<Score>().unwrap().unwrap().0, 8);
}

#[test]
fn an_insert_inside_the_scope_replaces_the_value_and_is_reported() {
    let mut world = world_with(7);
    let outcome = world.resource_scope(|world, _: &mut Score| {
        world.insert_resource(Score(1));
        world.resource_scope(|_, it: &mut Score| it.0 += 1).unwrap();
        assert!(is_scope_error(world.remove_resource::<Score>()));
    });
    assert!(is_scope_error(outcome));
    assert_eq!(score(&world), Some(2));
}

#[test]
fn snapshots_and_restores_are_refused_unless_the_resource_is_transient() {
    #[resource(transient)]
    struct Socket(u32);
    let mut world = world_with(7);
    world.insert_resource(Socket(3));
    let mut game = Game::new(&mut world).unwrap();
    let snapshot = game.snapshot(&world).unwrap();
    game.update(&mut world).unwrap();
    let scope = |world: &mut World, _: &mut Score| {
        assert!(is_scope_error(game.snapshot(world)));
        assert!(is_scope_error(game.restore(world, &snapshot)));
    };
    world.resource_scope(scope).unwrap();
    assert_eq!(score(&world), Some(8));

    let scope = |world: &mut World, _: &mut Socket| {
        game.snapshot(world).unwrap();
        game.restore(world, &snapshot).unwrap();
    };
    world.resource_scope(scope).unwrap();
    assert_eq!(score(&world), Some(7));
    assert_eq!(world.resource::<Socket>().unwrap().0, 3);
}

#[test]
fn a_swap_of_worlds_is_reported_and_leaves_both_usable() {
    for (mut other, expected) in [(World::new(), 7), (world_with(1), 1)] {
        let mut world = world_with(7);
        let swap = |world: &mut World, _: &mut Score| std::mem::swap(world, &mut other);
        assert!(is_scope_error(world.resource_scope(swap)));
        assert_eq!(score(&world), Some(expected));
        other.run_system::<bump>(()).unwrap();
        assert_eq!(score(&other), Some(1));
    }
}
