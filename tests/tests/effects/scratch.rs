//! `Scratch`.

use ecs::prelude::*;
use ecs_tests::{Token, Tokens, on_every_executor};

use crate::{Number, Probe, Trail, crowd};

#[test]
fn a_scratch_is_empty_at_each_call_and_two_are_separate() {
    #[system]
    fn fill(number: &Number, mut a: Scratch<u64>, mut b: Scratch<u64>, mut trail: Reduce<Trail>) {
        a.extend(0..number.0 % 9);
        b.push(1);
        trail.0.push((a.len() * 10 + b.len()) as u64);
    }
    on_every_route!(fill, |world, run| {
        crowd(world, 500);
        for _ in 0..2 {
            run(world).unwrap();
            assert!((0..500).map(|it| it % 9 * 10 + 1).eq(Trail::take(world)));
        }
    });
}

#[test]
fn a_scratch_keeps_its_memory_from_run_to_run() {
    #[system]
    fn fill(mut kept: Scratch<u8>, mut trail: ResMut<Trail>) {
        trail.0.push(kept.capacity() as u64);
        kept.resize(5000, 0);
    }
    on_every_route!(fill, |world, run| {
        (0..3).for_each(|_| run(world).unwrap());
        assert!(matches!(Trail::take(world)[..], [0, (5000..), (5000..)]));
    });
}

#[test]
fn what_is_left_in_a_scratch_is_dropped_by_the_end_of_the_run() {
    #[resource]
    struct Issuer(Tokens);
    #[system]
    fn fill(_: &Number, issuer: Option<Res<Issuer>>, mut kept: Scratch<Token>) {
        kept.push(issuer.unwrap().0.issue());
    }
    on_every_route!(fill, |world, run| {
        let tokens = Tokens::default();
        world.insert_resource(Issuer(tokens.clone()));
        crowd(world, 100);
        run(world).unwrap();
        assert_eq!(tokens.live(), 0);
    });
}

#[test]
fn a_condition_may_take_a_scratch() {
    #[condition]
    fn median(numbers: Query<&Number>, mut all: Scratch<u64>) -> u32 {
        all.extend(numbers.iter().map(|it| it.0));
        all.sort_unstable();
        all[all.len() / 2] as u32 + all.len() as u32
    }
    #[system]
    fn note(probe: Res<Probe>) {
        probe.note(0);
    }
    solver! { Game { jobs { repeat(median) { note } } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 7);
        let mut game = start!(Game, &mut world, executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        assert_eq!(Probe::take(&world).len(), 2 * (3 + 7));
    });
}
