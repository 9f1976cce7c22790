//! `clone_entity`. The model of the world covers each mix of the options of relations.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, Token, Tokens, panic_of};

#[component]
#[derive(Clone, Debug, PartialEq)]
struct Text(String);

/// Notes how many descendants and links the commands of its hook find.
#[component(on_insert = look_around)]
#[derive(Clone)]
struct Curious;

fn look_around(_: &Curious, entity: Entity, commands: &mut Commands<'_>) {
    commands.queue(move |world| {
        let below = world.descendants(entity).count();
        let links = world.links::<Likes>().targets(entity).count();
        Log::note_in(world, format!("{below}/{links}"));
    });
}

/// Its `clone` panics.
#[component]
struct Fragile;

impl Clone for Fragile {
    fn clone(&self) -> Self {
        panic!("clone")
    }
}

#[relation]
#[derive(Clone, Debug, PartialEq)]
struct Likes(u32);

/// A root that is `Curious`, its child, and its grandchild.
fn family(world: &mut World) -> [Entity; 3] {
    let root = world.spawn(Curious);
    let child = world.spawn_child(root, ()).unwrap();
    let grandchild = world.spawn_child(child, ()).unwrap();
    Log::take(world);
    [root, child, grandchild]
}

fn clone_family(world: &mut World, root: Entity) -> [Entity; 3] {
    let copy = world.clone_entity(root).unwrap();
    let all = Vec::from_iter([copy].into_iter().chain(world.descendants(copy)));
    all.try_into().unwrap()
}

#[test]
fn a_clone_is_a_new_root_with_values_of_its_own() {
    #[entity_kind]
    #[derive(Clone)]
    struct Ship;
    #[component(sparse, on(Ship))]
    #[derive(Clone)]
    #[repr(align(256))]
    struct Aim(Entity);

    let mut world = World::new();
    let fleet = world.spawn(());
    let ship = world.spawn_child(fleet, (Ship, Text("a".into()))).unwrap();
    let crew = ["b", "c"].map(|it| world.spawn_child(ship, Text(it.into())).unwrap());
    world.insert(ship, Aim(crew[0])).unwrap();
    let copies = clone_family(&mut world, ship);
    assert!(world.has::<Ship>(copies[0]) && !world.has::<Parent>(copies[0]));
    assert_eq!(world.get::<Aim>(copies[0]).unwrap().0, crew[0]);
    world.despawn_hierarchy(fleet).unwrap();
    let texts = copies.map(|it| &*world.get::<Text>(it).unwrap().0);
    assert_eq!((texts, world.len()), (["a", "b", "c"], 3));
}

#[test]
fn a_transient_value_is_cloned_or_else_its_default_and_a_cleanup_one_is_left_out() {
    #[component(transient)]
    #[derive(Clone, Default)]
    struct Cache(u32);
    #[component(transient)]
    #[derive(Default)]
    struct Handle(u32);
    #[component(cleanup)]
    struct Lease;
    #[relation(transient)]
    #[derive(Default)]
    struct Wire(u32);

    let mut world = World::new();
    let (lamp, plug) = (world.spawn((Cache(1), Handle(2), Lease)), world.spawn(()));
    world.link(lamp, plug, Wire(3)).unwrap();
    let copy = world.clone_entity(lamp).unwrap();
    assert_eq!(world.get::<Cache>(copy).unwrap().0, 1);
    assert_eq!(world.get::<Handle>(copy).unwrap().0, 0);
    assert_eq!(world.links::<Wire>().get(copy, plug).unwrap().0, 0);
    assert!(!world.has::<Lease>(copy));
    world.despawn(lamp).unwrap();
    let refused = world.clone_entity(lamp);
    assert!(matches!(refused, Err(Error::Despawned { .. })));
}

#[test]
fn a_clone_is_hidden_only_by_what_was_disabled_inside_the_subtree() {
    let mut world = World::new();
    let ([root, child, _], above) = (family(&mut world), world.spawn(()));
    world.set_parent(root, Some(above)).unwrap();
    world.disable(above).unwrap();
    world.disable(child).unwrap();
    let copies = clone_family(&mut world, root);
    let flags = copies.map(|it| world.get(it).map(Disabled::is_own));
    assert_eq!(flags, [None, Some(true), Some(false)]);
}

#[test]
fn links_from_the_subtree_are_copied_in_order_before_the_commands_of_hooks() {
    let mut world = World::new();
    let ([root, _, leaf], other) = (family(&mut world), world.spawn(()));
    world.link(leaf, other, Likes(1)).unwrap();
    world.link(root, other, Likes(2)).unwrap();
    world.link(root, leaf, Likes(3)).unwrap();
    world.link(other, root, Likes(4)).unwrap();
    let [new_root, _, new_leaf] = clone_family(&mut world, root);
    assert_eq!(Log::take(&mut world), "2/2");
    let likes = world.links::<Likes>();
    let targets = [(other, &Likes(2)), (new_leaf, &Likes(3))];
    assert!(likes.targets(new_root).eq(targets));
    let sources = likes.sources(other).map(|(source, _)| source);
    assert!(sources.eq([leaf, root, new_leaf, new_root]));
    assert_eq!(likes.count(), 7);
}

#[test]
fn copied_links_among_entities_with_many_are_found() {
    let mut world = World::new();
    let root = world.spawn(());
    let all = [(); 20].map(|()| world.spawn_child(root, ()).unwrap());
    let ends = || (0..20).flat_map(|a| (0..a).map(move |b| (a, b)));
    ends().for_each(|(a, b)| world.link(all[a], all[b], Likes(b as u32)).unwrap());
    ends().for_each(|(a, b)| world.link(all[b], all[a], Likes(0)).unwrap());
    let copy = world.clone_entity(root).unwrap();
    let all = Vec::from_iter(world.descendants(copy));
    for (a, b) in ends() {
        assert_eq!(world.unlink(all[a], all[b]).unwrap(), Some(Likes(b as u32)));
    }
}

#[test]
fn a_link_that_would_end_another_is_left_out_and_need_not_be_clone() {
    #[relation(one_source)]
    struct Owns;
    #[relation(symmetric, one_target)]
    #[derive(Clone)]
    struct Weds;

    let mut world = World::new();
    let ([root, child, leaf], other) = (family(&mut world), world.spawn(()));
    world.link(root, other, Owns).unwrap();
    world.link(other, root, Weds).unwrap();
    world.link(leaf, child, Weds).unwrap();
    let copies = clone_family(&mut world, root);
    assert_eq!(world.links::<Owns>().source(other).unwrap().0, root);
    let weds = world.links::<Weds>();
    let partners = copies.map(|it| Some(weds.target(it)?.0));
    assert_eq!(partners, [None, Some(copies[2]), Some(copies[1])]);
    assert_eq!(weds.count(), 3);
}

#[test]
fn a_type_that_cannot_be_copied_fails_by_name_before_anything_is_cloned() {
    #[component]
    struct Unique;
    #[relation]
    struct Secret;

    let mut world = World::new();
    let [root, child, leaf] = family(&mut world);
    world.insert(root, Fragile).unwrap();
    world.link(root, child, Likes(1)).unwrap();
    world.link(leaf, root, Secret).unwrap();
    let refuse = |world: &mut World, name| {
        let error = world.clone_entity(root).unwrap_err();
        assert!(matches!(error, Error::NotClone { .. }) && error.to_string().contains(name));
        assert_eq!((world.len(), world.links::<Likes>().count()), (3, 1));
        assert_eq!(Log::take(world), "");
    };
    refuse(&mut world, "Secret");
    world.unlink::<Secret>(leaf, root).unwrap();
    world.insert(leaf, Unique).unwrap();
    refuse(&mut world, "Unique");
}

#[test]
fn a_clone_that_panics_changes_nothing_and_drops_the_copies_so_far() {
    #[component]
    struct Counted(Tokens, #[expect(dead_code, reason = "only dropped")] Token);
    impl Clone for Counted {
        fn clone(&self) -> Self {
            Self(self.0.clone(), self.0.issue())
        }
    }
    let (mut world, tokens) = (World::new(), Tokens::default());
    let [root, child, leaf] = family(&mut world);
    let counted = Counted(tokens.clone(), tokens.issue());
    world.insert(child, counted).unwrap();
    world.insert(leaf, Fragile).unwrap();
    world.link(root, child, Likes(1)).unwrap();
    assert_eq!(panic_of(|| world.clone_entity(root)), "clone");
    assert_eq!((world.len(), world.links::<Likes>().count()), (3, 1));
    assert_eq!((tokens.live(), &*Log::take(&mut world)), (1, ""));
}
