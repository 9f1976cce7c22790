//! Who is told of `TooManyPairs`.

use ecs::prelude::*;

#[component]
struct Bead;
#[tuple(Bead, Bead, max_pairs = 10)]
#[derive(Default)]
struct Thread;

fn world_that_was_refused() -> World {
    let mut world = World::new();
    world.spawn_batch((0..20).map(|_| Bead));
    assert!(matches!(
        world.pairs::<&Thread, (), ()>(),
        Err(ecs::Error::TooManyPairs { .. })
    ));
    world
}

#[test]
fn a_solver_that_never_names_the_tuple_does_not_get_the_hosts_error() {
    #[system]
    fn polish(_: &Bead) {}
    solver! { Game { jobs { polish } } }

    let mut world = world_that_was_refused();
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
}

#[test]
fn a_solver_that_names_the_tuple_gets_the_error() {
    #[system]
    fn pull(_: Pairs<&Thread, (), ()>) {}
    solver! { Game { jobs { pull } } }

    let mut world = world_that_was_refused();
    assert!(Game::new(&mut world).unwrap().update(&mut world).is_err());
}

#[test]
fn run_system_gets_the_error_only_for_a_system_that_names_the_tuple() {
    #[system]
    fn idle() {}
    #[system]
    fn listen(_: Began<Thread>) {}

    let mut world = world_that_was_refused();
    world.run_system::<idle>(()).unwrap();
    assert_eq!(
        world.run_system::<listen>(()).unwrap_err().failures().len(),
        1
    );
    world.run_system::<idle>(()).unwrap();
}
