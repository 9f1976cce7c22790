//! `Local`. The file `snapshots` has what a snapshot does with one.

use ecs::prelude::*;
use ecs_tests::{Token, Tokens, on_every_executor};

use crate::{Probe, Trail};

#[system]
fn count(mut ones: Local<u64>, mut tens: Local<u64>, mut trail: ResMut<Trail>) {
    *ones += 1;
    *tens += 10;
    trail.0.push(*ones + *tens);
}

#[test]
fn a_local_starts_as_the_default_and_two_of_one_type_are_separate() {
    on_every_route!(count, |world, run| {
        (0..3).for_each(|_| run(world).unwrap());
        assert_eq!(Trail::take(world), [11, 22, 33]);
    });
}

#[test]
fn a_system_has_one_local_in_all_its_places_and_another_in_each_solver() {
    solver! { Game { jobs { count, count.again() } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        for _ in 0..2 {
            start!(Game, &mut world, executor)
                .update(&mut world)
                .unwrap();
        }
        world.run_system::<count>(()).unwrap();
        assert_eq!(Trail::take(&mut world), [11, 22, 11, 22, 11]);
    });
}

#[test]
fn each_place_of_a_condition_has_a_local_of_its_own() {
    #[condition]
    fn every_third(mut runs: Local<u64>, probe: Res<Probe>) -> bool {
        *runs += 1;
        probe.note(*runs);
        runs.is_multiple_of(3)
    }
    solver! { Game { jobs { when(every_third) { when(every_third) { count } } } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = start!(Game, &mut world, executor);
        (0..9).for_each(|_| game.update(&mut world).unwrap());
        assert_eq!(Probe::take(&world), [1, 2, 3, 1, 4, 5, 6, 2, 7, 8, 9, 3]);
        assert_eq!(Trail::take(&mut world), [11]);
    });
}

#[test]
fn a_local_is_dropped_with_its_solver() {
    #[system]
    fn hoard(mut kept: Local<Vec<Token>>, tokens: In<&Tokens>) {
        kept.push(tokens.issue());
    }
    solver! { Game { jobs(&Tokens) { hoard } } }
    let (mut world, tokens) = (World::new(), Tokens::default());
    let mut game = Game::new(&mut world).unwrap();
    (0..3).for_each(|_| game.update(&mut world, &tokens).unwrap());
    assert_eq!(tokens.live(), 3);
    drop(game);
    assert_eq!(tokens.live(), 0);
}
