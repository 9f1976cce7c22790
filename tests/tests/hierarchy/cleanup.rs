//! Cleanup components and `Despawned`.

use crate::stage::{bare_chain, command, sorted};
use ecs::Error;
use ecs::prelude::*;

#[component(cleanup)]
#[derive(Debug, PartialEq)]
struct Handle(u32);

#[component(cleanup, sparse)]
struct Ticket;

#[component]
struct Health;

#[component(sparse)]
struct Stunned;

#[entity_kind]
struct Ship;

fn lingering(world: &mut World, bundle: impl Bundle) -> Entity {
    let entity = world.spawn(bundle);
    world.despawn(entity).unwrap();
    entity
}

#[test]
fn an_entity_lingers_with_only_its_cleanup_components_and_despawned() {
    let mut world = World::new();
    let entity = lingering(&mut world, (Ship, Health, Stunned, Handle(7), Ticket));
    assert!(
        world.contains(entity) && world.has::<Despawned>(entity) && world.has::<Ticket>(entity)
    );
    assert_eq!((world.len(), world.get(entity)), (1, Some(&Handle(7))));
    assert_eq!(world.components_of(entity).count(), 3);
}

#[test]
fn it_lingers_outside_its_hierarchy() {
    let mut world = World::new();
    let [root, middle, leaf] = bare_chain(&mut world);
    world.insert(middle, Handle(1)).unwrap();
    world.despawn(middle).unwrap();
    assert!(world.contains(middle));
    assert_eq!(
        world.query::<&Parent>().count() + world.query::<&Children>().count(),
        0
    );
    for result in [
        world.set_parent(middle, Some(root)),
        world.set_parent(leaf, Some(middle)),
        world.disable(middle),
    ] {
        assert!(matches!(result, Err(Error::Despawned { .. })));
    }
}

#[test]
fn it_refuses_insert_and_ignores_a_second_despawn() {
    let mut world = World::new();
    let entity = lingering(&mut world, Handle(1));
    for result in [
        world.insert(entity, Health),
        world.insert(entity, Stunned),
        world.insert(entity, Handle(2)),
    ] {
        assert!(matches!(result, Err(Error::Despawned { .. })));
    }
    command(&mut world, move |commands| commands.insert(entity, Health)).unwrap();
    world.despawn(entity).unwrap();
    world.despawn_hierarchy(entity).unwrap();
    world.remove::<Health>(entity).unwrap();
    assert_eq!(
        (world.get(entity), world.components_of(entity).count()),
        (Some(&Handle(1)), 2)
    );
}

#[test]
fn it_dies_with_its_last_cleanup_component() {
    let mut world = World::new();
    let [a, b, c] = [(); 3].map(|()| lingering(&mut world, (Handle(1), Ticket)));
    world.remove::<Ticket>(a).unwrap();
    world.remove::<Handle>(b).unwrap();
    assert_eq!(world.len(), 3);
    assert_eq!(world.take(a), Some(Handle(1)));
    world.remove::<Ticket>(b).unwrap();
    world.remove::<(Handle, Ticket)>(c).unwrap();
    assert!(world.is_empty());
}

#[test]
fn a_sparse_cleanup_component_alone_keeps_it() {
    let mut world = World::new();
    let entity = lingering(&mut world, (Health, Ticket));
    assert!(world.has::<Despawned>(entity));
    world.clear();
    assert!(!world.contains(entity));
}

#[test]
fn removing_a_cleanup_component_from_a_live_entity_is_an_ordinary_removal() {
    let mut world = World::new();
    let entity = world.spawn(Handle(1));
    world.remove::<Handle>(entity).unwrap();
    assert!(world.contains(entity));
    world.despawn(entity).unwrap();
    assert!(!world.contains(entity));
}

#[resource(default)]
#[derive(Default)]
struct Seen(Vec<u32>);

#[system(with(Despawned))]
fn release(entity: Entity, handle: &Handle, mut seen: ResMut<Seen>, mut commands: Commands) {
    seen.0.push(handle.0);
    commands.remove::<Handle>(entity);
}

#[test]
fn a_system_releases_what_a_despawned_subtree_held_even_if_it_was_hidden() {
    let mut world = World::new();
    let [root, middle, leaf] = bare_chain(&mut world);
    world.insert(root, Handle(1)).unwrap();
    world.insert(leaf, Handle(2)).unwrap();
    world.disable(middle).unwrap();
    world.despawn_hierarchy(root).unwrap();
    assert_eq!(sorted(world.query::<Entity>()), [root, leaf]);
    world.run_system::<release>(()).unwrap();
    world.resource_mut::<Seen>().unwrap().0.sort_unstable();
    assert_eq!(world.resource::<Seen>().unwrap().0, [1, 2]);
    assert!(world.is_empty());
}

#[system(changed(Handle))]
fn watch(handle: &Handle, mut seen: ResMut<Seen>) {
    seen.0.push(handle.0);
}

#[test]
fn a_change_made_while_hidden_is_reported_once_when_despawning_shows_the_entity() {
    let mut world = World::new();
    world.run_system::<watch>(()).unwrap();
    let hidden = world.spawn(Handle(1));
    world.disable(hidden).unwrap();
    world.run_system::<watch>(()).unwrap();
    world.despawn(hidden).unwrap();
    world.run_system::<watch>(()).unwrap();
    assert_eq!(world.resource::<Seen>().unwrap().0, [1]);
    lingering(&mut world, Handle(2));
    world.run_system::<watch>(()).unwrap();
    assert_eq!(world.resource::<Seen>().unwrap().0, [1, 2]);
}
