//! `spawn_child`, trees of builders, and `move_child`.

use ecs::Error;
use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform, Transforms};
use ecs_tests::{Log, Token, Tokens, on_every_executor, panic_of};

#[component]
struct Number(u32);

#[component]
struct Holding(#[expect(dead_code, reason = "only dropped")] Token);

#[entity_kind]
struct Ship;

#[component(on(Ship))]
#[derive(Default)]
struct Mast;

/// The const check cannot see that this needs a `Ship`.
#[component(requires(Mast))]
struct Sail;

/// Notes how many ancestors and descendants the commands of its hook find.
#[component(on_insert = look_around)]
struct Curious;

fn look_around(_: &Curious, entity: Entity, commands: &mut Commands<'_>) {
    commands.queue(move |world| {
        let above = world.ancestors(entity).count();
        let below = world.descendants(entity).count();
        Log::note_in(world, format!("{above}/{below}"));
    });
}

fn part(bundle: impl Bundle) -> EntityBuilder {
    EntityBuilder::new().with(bundle)
}

fn numbers(world: &World, root: Entity) -> Vec<u32> {
    let numbers = world.query::<&Number>();
    Vec::from_iter(numbers.iter_many(world.descendants(root)).map(|it| it.0))
}

#[test]
fn a_child_goes_straight_to_its_table_and_its_hooks_find_its_parent() {
    let mut world = World::new();
    let parent = world.spawn(());
    let first = world.spawn_child(parent, Curious).unwrap();
    let second = world.spawn_child(parent, Curious).unwrap();
    assert_eq!(Log::take(&mut world), "1/0 1/0");
    assert!(world.descendants(parent).eq([first, second]));
    let tables = Vec::from_iter(world.tables().map(|it| Vec::from_iter(it.components())));
    assert_eq!(tables, [&[][..], &["Curious", "Parent"], &["Children"]]);
}

#[test]
fn a_child_of_a_disabled_parent_is_hidden_until_that_is_enabled() {
    #[system]
    fn note(number: &Number, new: Query<(), Added<Number>>, mut log: ResMut<Log>) {
        log.note(format!("{} of {}", number.0, new.count()));
    }
    let mut world = World::new();
    let parent = world.spawn(());
    world.disable(parent).unwrap();
    world.run_system::<note>(()).unwrap();
    let child = world.spawn_child(parent, Number(4)).unwrap();
    assert!(!world.get::<Disabled>(child).unwrap().is_own());
    world.run_system::<note>(()).unwrap();
    world.enable(parent).unwrap();
    world.run_system::<note>(()).unwrap();
    assert_eq!(Log::take(&mut world), "4 of 1");
}

#[test]
fn a_refused_child_or_tree_changes_no_table_and_uses_no_id() {
    #[component(cleanup)]
    struct Lease;
    let start = || {
        let mut world = World::new();
        let ids = [world.spawn(()), world.spawn(Lease), world.spawn(())];
        world.despawn(ids[1]).unwrap();
        world.despawn(ids[2]).unwrap();
        (world, ids)
    };
    let ((mut world, [alive, lingering, dead]), tokens) = (start(), Tokens::default());
    let held = || Holding(tokens.issue());
    let refused = world.spawn_child(dead, held());
    assert!(matches!(refused, Err(Error::DeadEntity { .. })));
    let refused = world.spawn_child(lingering, held());
    assert!(matches!(refused, Err(Error::Despawned { .. })));
    let refused = world.spawn_child(alive, (held(), Sail));
    assert!(matches!(refused, Err(Error::WrongKind { .. })));
    assert_eq!(tokens.live(), 0);

    let mut tree = part((held(), Curious)).with_child(part(held()).with_child(part(Sail)));
    let refused = tree.spawn(&mut world);
    assert!(matches!(refused, Err(Error::WrongKind { .. })));
    assert_eq!((tokens.live(), &*Log::take(&mut world)), (2, ""));
    drop(tree);
    assert_eq!(tokens.live(), 0);

    let (mut untouched, _) = start();
    assert_eq!(world.tables().count(), untouched.tables().count());
    assert_eq!(world.spawn(()), untouched.spawn(()));
    assert!(!world.has::<Children>(alive));
}

#[test]
fn a_command_spawns_nothing_under_a_dead_parent_and_gives_its_ids_back() {
    #[system]
    fn doom(entity: Entity, held: &Stock, mut commands: Commands) {
        commands.despawn(entity);
        let child = commands.spawn_child(entity, Holding(held.0.issue()));
        commands.spawn_child(child, Holding(held.0.issue()));
        commands.insert(child, Holding(held.0.issue()));
    }
    #[component]
    struct Stock(Tokens);

    let (mut world, tokens) = (World::new(), Tokens::default());
    for _ in 0..100 {
        let parent = world.spawn(Stock(tokens.clone()));
        assert!(parent.to_bits() >> 32 < 3, "{parent} is in a new slot");
        world.run_system::<doom>(()).unwrap();
        assert_eq!((world.len(), tokens.live()), (0, 0));
    }
}

#[test]
fn a_child_that_comes_before_its_parents_spawn_is_a_failure() {
    #[resource(default)]
    #[derive(Default)]
    struct Promised(Option<Entity>);
    #[system]
    fn promise(mut promised: ResMut<Promised>, mut commands: Commands) {
        promised.0 = Some(commands.spawn(()));
    }
    #[solver_action]
    fn adopt(promised: Res<Promised>, mut commands: Commands) {
        commands.spawn_child(promised.0.unwrap(), ());
    }
    #[system]
    fn hurry(world: &mut World) -> Result<(), ecs::RunError> {
        world.run_system::<adopt>(())
    }
    solver! { Game { jobs { promise.deferred(), hurry } } }
    let mut world = World::new();
    let error = Game::new(&mut world).unwrap().update(&mut world);
    assert!(error.unwrap_err().to_string().contains("came too early"));
    assert_eq!(world.len(), 1);
}

#[test]
fn a_panic_while_a_child_spawns_leaves_both_sides_in_agreement() {
    #[component(on_insert = |_, _, _| panic!("hook"))]
    struct Touchy;
    #[component]
    struct Unmakeable;
    impl Default for Unmakeable {
        fn default() -> Self {
            panic!("default")
        }
    }
    #[component(requires(Unmakeable))]
    struct Needy;

    let mut world = World::new();
    let parent = world.spawn(());
    assert_eq!(panic_of(|| world.spawn_child(parent, Needy)), "default");
    assert!(world.len() == 1 && !world.has::<Children>(parent));
    assert_eq!(panic_of(|| world.spawn_child(parent, Touchy)), "hook");
    assert_eq!((world.len(), world.descendants(parent).count()), (2, 1));
    world.despawn_hierarchy(parent).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_tree_keeps_its_written_order_and_its_hooks_find_all_of_it() {
    let node = |number| part((Number(0), Curious)).with(Number(number));
    let mut tree = node(0)
        .with_child(node(1).with_child(node(2)).with_child(node(3)))
        .with_child(node(4));
    let mut world = World::new();
    let root = tree.spawn(&mut world).unwrap();
    assert_eq!(numbers(&world, root), [1, 2, 3, 4]);
    assert_eq!(Log::take(&mut world), "0/4 1/2 2/0 2/0 1/0");
    assert_eq!(format!("{tree:?}"), "{}");
}

#[test]
fn a_queued_tree_that_is_refused_is_one_failure_and_spawns_nothing() {
    #[system]
    fn build(tokens: In<Tokens>, mut commands: Commands) {
        let root = commands.spawn_builder(part(Holding(tokens.issue())).with_child(part(Sail)));
        commands.spawn_child(root, Holding(tokens.issue()));
    }
    let (mut world, tokens) = (World::new(), Tokens::default());
    let error = world.run_system::<build>(&tokens).unwrap_err();
    assert!(error.failures().len() == 1 && error.to_string().contains("Mast"));
    assert_eq!((world.len(), tokens.live()), (0, 0));
}

#[test]
fn queued_trees_and_children_have_the_same_ids_on_every_executor() {
    #[system(with(Ship))]
    fn launch(ship: Entity, number: &Number, mut commands: Commands) {
        let boat = commands.spawn_builder(part(Number(1)).with_child(part(Number(number.0))));
        commands.set_parent(boat, Some(ship));
        commands.spawn_child(boat, Number(2));
    }
    solver! { Game { jobs { launch } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let ships = world.spawn_batch((0..600).map(|it| (Ship, Number(it))));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        game.update(&mut world).unwrap();
        assert_eq!(numbers(&world, ships[599]), [1, 599, 2]);
        Vec::from_iter(ships.iter().flat_map(|ship| world.descendants(*ship)))
    });
}

#[test]
fn a_deep_tree_is_built_dropped_spawned_and_cloned_on_a_small_stack() {
    const DEPTH: usize = 10_000;
    let chain = || (1..DEPTH).fold(part(()), |below, _| part(()).with_child(below));
    let run = move || {
        drop(chain());
        let mut world = World::new();
        let root = chain().spawn(&mut world).unwrap();
        let copy = world.clone_entity(root).unwrap();
        let leaf = world.descendants(copy).last().unwrap();
        world.ancestors(leaf).count()
    };
    let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(run);
    assert_eq!(thread.unwrap().join().unwrap(), DEPTH - 1);
}

#[test]
fn moving_a_child_keeps_the_others_in_order_and_changes_only_the_list() {
    #[system]
    fn note(
        lists: Query<(), Changed<Children>>,
        parents: Query<(), Changed<Parent>>,
        mut log: ResMut<Log>,
    ) {
        log.note(format!("{}/{}", lists.count(), parents.count()));
    }
    let mut world = World::new();
    let root = world.spawn(());
    let all = [0, 1, 2, 3, 4].map(|it| world.spawn_child(root, Number(it)).unwrap());
    world.despawn(all[1]).unwrap();
    world.run_system::<note>(()).unwrap();
    for (child, index, expected) in [
        (2, 1, [0, 2, 3, 4]),
        (4, 0, [4, 0, 2, 3]),
        (0, usize::MAX, [4, 2, 3, 0]),
    ] {
        world.move_child(all[child], index).unwrap();
        assert_eq!(numbers(&world, root), expected);
        world.run_system::<note>(()).unwrap();
    }
    assert_eq!(Log::take(&mut world), "1/4 0/0 1/0 1/0");
    world.despawn(all[2]).unwrap();
    assert_eq!(numbers(&world, root), [4, 3, 0]);
    let errors = [root, all[1]].map(|it| world.move_child(it, 0).unwrap_err());
    assert!(matches!(
        errors,
        [Error::NoParent { .. }, Error::DeadEntity { .. }]
    ));
}

#[test]
fn transforms_follow_children_that_are_spawned_moved_and_cloned() {
    solver! { Scene { jobs { Transforms } } }
    let at = |x| LocalTransform::from_xyz(x, 0.0, 0.0);
    let mut world = World::new();
    let mut scene = Scene::new(&mut world).unwrap();
    let root = world.spawn(at(100.0));
    let arm = world.spawn_child(root, at(10.0)).unwrap();
    scene.update(&mut world).unwrap();
    world.spawn_child(arm, at(1.0)).unwrap();
    let leg = world.spawn_child(root, at(20.0)).unwrap();
    scene.update(&mut world).unwrap();
    world.move_child(leg, 0).unwrap();
    world.insert(root, at(200.0)).unwrap();
    let copy = world.clone_entity(arm).unwrap();
    scene.update(&mut world).unwrap();

    let all = (world.descendants(root).chain([copy])).chain(world.descendants(copy));
    let matrices = world.query::<&LocalToWorld>();
    let places = matrices.iter_many(all).map(|it| it.matrix().w_axis.x);
    assert_eq!(Vec::from_iter(places), [220.0, 210.0, 211.0, 10.0, 11.0]);
}
