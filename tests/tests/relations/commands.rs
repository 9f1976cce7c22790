//! Linking through `Commands`.

use ecs::prelude::*;
use ecs::{Error, RunError};

use crate::*;

type Change = Box<dyn FnOnce(&mut Commands) + Send + Sync>;

#[resource]
struct Waiting(Option<Change>);

#[system]
fn give(mut change: ResMut<Waiting>, mut commands: Commands) {
    change.0.take().unwrap()(&mut commands);
}

/// Gives commands in a system, and applies them.
pub fn queue(
    world: &mut World,
    change: impl FnOnce(&mut Commands) + Send + Sync + 'static,
) -> Result<(), RunError> {
    world.insert_resource(Waiting(Some(Box::new(change))));
    world.run_system::<give>(())
}

fn errors(error: &RunError) -> Vec<&Error> {
    let failures = error.failures().iter();
    failures
        .map(|it| it.error().downcast_ref().unwrap())
        .collect()
}

#[test]
fn commands_link_new_entities_and_unlink_in_the_order_given() {
    let (mut world, [a, b]) = world_of();
    queue(&mut world, move |it| {
        let new = it.spawn(());
        it.link(a, b, Likes(1));
        it.link(a, new, Likes(2));
        it.unlink::<Likes>(a, b);
        it.unlink::<Likes>(b, a);
        it.link(a, b, Likes(3));
    })
    .unwrap();
    let numbers = world.links::<Likes>().targets(a).map(|(_, it)| it.0);
    assert_eq!(Vec::from_iter(numbers), [2, 3]);
}

#[test]
fn a_dead_end_links_nothing_ends_nothing_and_is_no_failure() {
    let (mut world, [a, b, dead]) = world_of();
    world.link(a, b, Rides(1)).unwrap();
    queue(&mut world, move |it| {
        it.despawn(dead);
        it.link(a, dead, Rides(2));
        it.link(dead, b, Rides(3));
        it.link(dead, b, PartOf(4));
        it.unlink::<Rides>(a, dead);
    })
    .unwrap();
    assert_eq!(pairs::<Rides>(&mut world), [(a, b)]);
}

#[test]
fn a_target_that_is_gone_despawns_a_source_that_would_die_with_it() {
    #[component(cleanup)]
    struct Handle;

    let (mut world, [a, child, b, dead]) = world_of();
    let lingering = world.spawn(Handle);
    world.set_parent(child, Some(a)).unwrap();
    world.despawn(dead).unwrap();
    world.despawn(lingering).unwrap();
    assert!(world.link(a, dead, PartOf(1)).is_err());
    assert_eq!(world.len(), 4);
    queue(&mut world, move |it| {
        it.link(a, dead, PartOf(1));
        it.link(b, lingering, PartOf(2));
    })
    .unwrap();
    assert_eq!(Vec::from_iter(world.entities()), [lingering]);
}

#[test]
fn a_link_to_itself_and_a_cycle_are_failures() {
    let (mut world, [a, b]) = world_of();
    let outcome = queue(&mut world, move |it| {
        it.link(a, a, Inside(1));
        it.link(a, b, Inside(2));
        it.link(b, a, Inside(3));
    });
    let error = outcome.unwrap_err();
    assert!(matches!(
        errors(&error)[..],
        [Error::SelfLink { .. }, Error::LinkCycle { .. }]
    ));
    assert_eq!(pairs::<Inside>(&mut world), [(a, b)]);
}

#[test]
fn an_id_that_awaits_its_spawn_is_a_failure_and_despawns_nothing() {
    #[resource]
    struct Ids([Entity; 3]);

    #[system]
    fn reserve(mut ids: ResMut<Ids>, mut commands: Commands) {
        ids.0[2] = commands.spawn(());
    }

    #[system]
    fn hurry(ids: Res<Ids>, mut commands: Commands) {
        let [live, dead, reserved] = ids.0;
        commands.link(live, reserved, PartOf(1));
        commands.link(reserved, live, PartOf(2));
        commands.link(dead, reserved, PartOf(3));
        commands.link(reserved, dead, PartOf(4));
        commands.unlink::<PartOf>(dead, reserved);
    }

    /// With an entry after it, the commands of `hurry` apply before the deferred ones.
    #[system]
    fn rest() {}

    solver! { Game { needs(Ids) jobs { reserve.deferred(), hurry, rest } } }

    let (mut world, [live, dead]) = world_of();
    world.despawn(dead).unwrap();
    let mut game = Game::new(&mut world, Ids([live, dead, dead])).unwrap();
    let error = game.update(&mut world).unwrap_err();
    let reserved = world.resource::<Ids>().unwrap().0[2];
    let is_early =
        |it: &&Error| matches!(it, Error::NotSpawned { entity, .. } if *entity == reserved);
    assert_eq!(errors(&error).into_iter().filter(is_early).count(), 5);
    assert_eq!((world.len(), world.links::<PartOf>().count()), (2, 0));
}
