//! `insert_if_new`, the smaller commands, names, the placeholder, and helpers of queries.

use std::num::ParseIntError;

use ecs::prelude::*;
use ecs::{Error, Name};
use ecs_tests::{Log, Token, Tokens, on_every_executor};

#[component]
#[derive(Debug, PartialEq)]
struct Health(u32);

#[component(sparse, on_insert = |_, _, commands| commands.queue(|it| Log::note_in(it, "held")))]
struct Holding(u32, #[expect(dead_code, reason = "only dropped")] Token);

#[system]
fn note_changes(changed: Query<(), Changed<Health>>, mut log: ResMut<Log>) {
    log.note(changed.count());
}

#[test]
fn insert_if_new_adds_what_is_lacking_and_drops_the_rest_unseen() {
    let (mut world, tokens) = (World::new(), Tokens::default());
    let both = |value| (Health(value), Holding(value, tokens.issue()));
    let all = [
        world.spawn(()),
        world.spawn(Health(1)),
        world.spawn(both(1).1),
        world.spawn(both(1)),
    ];
    world.run_system::<note_changes>(()).unwrap();
    Log::take(&mut world);
    for entity in all {
        world.insert_if_new(entity, both(2)).unwrap();
    }
    let values = world.query::<(&Health, &Holding)>();
    let values = Vec::from_iter(values.iter_many(all).map(|(a, b)| [a.0, b.0]));
    assert_eq!(values, [[2, 2], [1, 2], [2, 1], [1, 1]]);
    assert_eq!((tokens.live(), &*Log::take(&mut world)), (4, "held held"));
    world.run_system::<note_changes>(()).unwrap();
    assert_eq!(Log::take(&mut world), "2");
}

#[test]
fn insert_if_new_refuses_what_insert_refuses() {
    #[entity_kind]
    struct Ship;
    #[component(on(Ship))]
    struct Mast;

    let (mut world, tokens) = (World::new(), Tokens::default());
    let (ship, raft) = (world.spawn(Ship), world.spawn(Health(1)));
    let refused = world.insert_if_new(ship, Ship);
    assert!(matches!(refused, Err(Error::Reserved { .. })));
    let refused = world.insert_if_new(raft, (Health(2), Holding(0, tokens.issue()), Mast));
    assert!(matches!(refused, Err(Error::WrongKind { .. })));
    assert!(tokens.live() == 0 && world.components_of(raft).count() == 1);
}

#[test]
fn a_queued_batch_gives_its_ids_in_order_and_later_commands_find_them() {
    #[system]
    fn fill(mut ids: InMut<Vec<Entity>>, mut commands: Commands) {
        *ids = commands.spawn_batch((0..3).map(Health));
        commands.remove::<Health>(ids[1]);
        ids.iter()
            .for_each(|it| commands.insert_if_new(*it, Health(9)));
    }
    let (mut world, mut ids) = (World::new(), Vec::new());
    world.run_system::<fill>(&mut ids).unwrap();
    let health = world.query::<&Health>();
    assert!(health.iter_many(&ids).map(|it| it.0).eq([0, 9, 2]));
}

#[test]
fn a_command_removes_a_resource_unless_it_is_needed() {
    #[resource]
    struct Weather;
    #[system]
    fn clear(mut commands: Commands) {
        commands.remove_resource::<Weather>();
    }
    solver! { Game { needs(Weather) jobs { clear } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world, Weather).unwrap();
    let error = game.update(&mut world).unwrap_err();
    let error = error.failures()[0].error().downcast_ref();
    assert!(matches!(error, Some(Error::ResourceNeeded { .. })));
    drop(game);
    for _ in 0..2 {
        world.run_system::<clear>(()).unwrap();
        assert!(world.resource::<Weather>().is_none());
    }
}

#[test]
fn the_err_of_try_queue_is_a_failure_of_its_system_and_stops_nothing() {
    #[system]
    fn attempt(mut commands: Commands) {
        commands.try_queue(|_| "many".parse::<u32>().map(drop));
        commands.try_queue(|world| world.despawn(Entity::PLACEHOLDER));
        let entity = commands.spawn(());
        commands.try_queue(move |world| world.insert(entity, Health(1)));
    }
    solver! { Game { jobs { attempt } } }
    let mut world = World::new();
    let by_solver = Game::new(&mut world).unwrap().update(&mut world);
    for outcome in [by_solver, world.run_system::<attempt>(())] {
        let error = outcome.unwrap_err();
        let [first, second] = error.failures() else {
            panic!("{error}")
        };
        assert!(first.system() == "attempt" && first.error().is::<ParseIntError>());
        let text = "`attempt` failed: Entity(PLACEHOLDER) is not alive (`despawn`)";
        assert_eq!(second.to_string(), text);
    }
    assert_eq!(world.query::<&Health>().count(), 2);
}

#[test]
fn the_err_of_a_hooks_try_queue_reaches_the_host_or_the_system() {
    #[component(on_insert = |_, _, commands| commands.try_queue(|_| Err("no")))]
    struct Sour;
    #[system]
    fn spawn(mut commands: Commands) {
        commands.spawn(Sour);
    }
    let mut world = World::new();
    world.spawn(Sour);
    let failures = world.take_hook_failures();
    assert_eq!(format!("{failures:?}"), "[`try_queue` failed: no]");
    let error = world.run_system::<spawn>(()).unwrap_err();
    assert_eq!(error.to_string(), "`spawn` failed: no");
}

#[test]
fn a_failure_shows_the_name_that_its_entity_had() {
    #[system(with(Health))]
    fn perish(entity: Entity, mut commands: Commands) -> Result<(), &'static str> {
        commands.despawn(entity);
        Err("gone")
    }
    solver! { Game { jobs { perish } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let named = world.spawn((Health(0), Name::new("Ann\n")));
        let nameless = world.spawn(Health(0));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let error = game.update(&mut world).unwrap_err();
        let texts = [
            format!("`perish` failed on \"Ann\\n\", {named:?}: gone"),
            format!("`perish` failed on {nameless:?}: gone"),
        ];
        assert!(error.failures().iter().map(|it| it.to_string()).eq(texts));
        assert_eq!(error.failures()[0].entity_name(), Some("Ann\n"));
    });
}

#[test]
fn the_placeholder_is_dead_to_every_call() {
    #[relation]
    struct Knows;
    const NOBODY: Entity = Entity::PLACEHOLDER;
    #[system]
    fn poke(entity: Entity, _: &Health, mut commands: Commands) {
        commands.insert_if_new(NOBODY, Health(1));
        commands.spawn_child(NOBODY, ());
        commands.set_parent(entity, Some(NOBODY));
        commands.link(entity, NOBODY, Knows);
        commands.despawn_hierarchy(NOBODY);
    }
    let mut world = World::new();
    let entity = world.spawn(Health(1));
    let outcomes = [
        world.insert(NOBODY, Health(1)),
        world.insert_if_new(NOBODY, Health(1)),
        world.remove::<Health>(NOBODY),
        world.despawn(NOBODY),
        world.disable(NOBODY),
        world.move_child(NOBODY, 0),
        world.link(NOBODY, entity, Knows),
        world.spawn_child(NOBODY, ()).map(drop),
        world.clone_entity(NOBODY).map(drop),
    ];
    for outcome in outcomes {
        assert!(matches!(outcome, Err(Error::DeadEntity { .. })));
    }
    world.run_system::<poke>(()).unwrap();
    assert!(world.len() == 1 && !world.contains(NOBODY) && !world.has::<Holding>(NOBODY));
    assert!(!world.query::<()>().contains(NOBODY));
    assert_eq!(world.links::<Knows>().targets(NOBODY).count(), 0);
    assert_eq!(Entity::from_bits(NOBODY.to_bits()), Some(NOBODY));
}

#[test]
fn iter_many_follows_its_list_and_skips_what_does_not_match() {
    let mut world = World::new();
    let [a, b, dead, hidden] = [1, 2, 3, 4].map(|it| world.spawn(Health(it)));
    let bare = world.spawn(());
    world.despawn(dead).unwrap();
    world.disable(hidden).unwrap();
    let health = world.query_mut::<&mut Health>();
    let found = health.iter_many([b, dead, a, bare, hidden, b]);
    assert!(found.eq([&Health(2), &Health(1), &Health(2)]));
}

#[test]
fn set_if_neq_counts_as_a_change_only_if_the_value_differs() {
    let mut world = World::new();
    let hero = world.spawn(Health(1));
    world.run_system::<note_changes>(()).unwrap();
    for (value, differs) in [(1, false), (2, true)] {
        let mut query = world.query_mut::<Mut<Health>>();
        let mut health = query.get_mut(hero).unwrap();
        assert_eq!(health.set_if_neq(Health(value)), differs);
        assert_eq!(health.0, value);
        world.run_system::<note_changes>(()).unwrap();
    }
    assert_eq!(Log::take(&mut world), "1 0 1");
}

#[test]
fn a_flip_of_is_own_is_a_change_that_filters_and_indexes_see() {
    #[index]
    fn by_cause(disabled: &Disabled) -> bool {
        disabled.is_own()
    }
    #[system]
    fn note(changed: Query<(), Changed<Disabled>>, mut log: ResMut<Log>) {
        log.note(changed.count());
    }
    let mut world = World::new();
    let parent = world.spawn(());
    let child = world.spawn_child(parent, ()).unwrap();
    world.disable(parent).unwrap();
    for own in [false, true, true, false, false] {
        match own {
            true => world.disable(child).unwrap(),
            false => world.enable(child).unwrap(),
        }
        assert!(world.lookup::<by_cause>().get(&own).any(|it| it == child));
        world.run_system::<note>(()).unwrap();
    }
    assert_eq!(Log::take(&mut world), "2 1 0 1 0");
}

#[test]
fn extend_spawns_an_entity_for_each_bundle() {
    #[component]
    struct Number(u8);

    let mut world: World = [Number(1)].into_iter().collect();
    world.extend([Number(2), Number(3)]);
    assert!(world.query::<&Number>().iter().map(|it| it.0).eq([1, 2, 3]));
}
