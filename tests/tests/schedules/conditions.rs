//! A condition keeps its state for each of its places.

use ecs::prelude::*;

#[event]
struct Ping;
#[component]
struct Level(u32);
#[resource(default)]
#[derive(Default)]
struct Ran(String);

#[system]
fn first(mut ran: ResMut<Ran>) {
    ran.0.push('a');
}

#[system]
fn second(mut ran: ResMut<Ran>) {
    ran.0.push('b');
}

#[test]
fn a_condition_that_reads_events_opens_each_of_its_places() {
    #[condition]
    fn pinged(mut pings: EventReader<Ping>) -> bool {
        pings.read().count() > 0
    }
    solver! { Game { jobs { when(pinged) { first }, when(pinged) { second } } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    world.send(Ping);
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Ran>().unwrap().0, "ab");
}

#[test]
fn a_condition_on_changes_opens_each_of_its_places() {
    #[condition]
    fn levelled(levels: Query<Entity, Changed<Level>>) -> bool {
        !levels.is_empty()
    }
    solver! { Game { jobs { when(levelled) { first }, when(levelled) { second } } } }

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let hero = world.spawn(Level(1));
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
    world.get_mut::<Level>(hero).unwrap().0 += 1;
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Ran>().unwrap().0, "abab");
}

#[test]
fn a_count_and_a_condition_on_membership_keep_their_state_for_each_place() {
    #[condition]
    fn pings(mut pings: EventReader<Ping>) -> u32 {
        pings.read().count() as u32
    }
    #[condition]
    fn arrived(entered: Entered<With<Level>>) -> bool {
        !entered.is_empty()
    }
    solver! {
        Game {
            jobs { repeat(pings) { first }, when(arrived) { second } }
            group extra { repeat(pings) { first }, when(arrived) { second } }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    world.spawn(Level(1));
    (0..2).for_each(|_| world.send(Ping));
    for _ in 0..2 {
        game.update(&mut world).unwrap();
        game.extra(&mut world).unwrap();
    }
    assert_eq!(world.resource::<Ran>().unwrap().0, "aabaab");
}
