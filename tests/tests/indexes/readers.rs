//! A reader sees the components as they are when it starts, wherever it stands.

use ecs::prelude::*;
use ecs_tests::on_every_executor;

use crate::{Open, Seen, Tile, by_tile, is_open, look, on_line, step};

/// Both indexes as one parameter.
#[derive(SystemParam)]
struct Eyes<'w> {
    lookup: Lookup<'w, by_tile>,
    near: Near<'w, on_line>,
    seen: Res<'w, Seen>,
}

impl Eyes<'_> {
    fn note(&self) {
        self.seen.note(&self.lookup, &self.near);
    }
}

#[system]
fn peek(eyes: Eyes) {
    eyes.note();
}

#[solver_action]
fn inspect(eyes: Eyes) {
    eyes.note();
}

#[system]
fn flip(mut open: ResMut<Open>) {
    open.0 = !open.0;
}

#[system]
fn plant(mut commands: Commands) {
    commands.spawn(Tile(20));
}

#[condition]
fn is_odd(near: Near<on_line>) -> bool {
    near.nearest([0.0; 2], 1).any(|it| it.value % 2 == 1)
}

#[condition]
fn rounds(lookup: Lookup<by_tile>) -> u32 {
    (0..9).find(|it| lookup.get(it).len() > 0).unwrap() as u32
}

#[system]
fn step_and_look(mut tiles: Query<&mut Tile>, eyes: Eyes) {
    tiles.for_each(|tile| tile.0 += 1);
    eyes.note();
}

#[system]
fn take_turns(mut set: ParamSet<(Query<&mut Tile>, Eyes, Query<&Tile>)>) {
    set.p1().note();
    set.p0().for_each(|tile| tile.0 += 1);
    set.p1().note();
}

#[system]
fn survey(world: &World, eyes: Eyes) {
    assert_eq!(world.len(), 1);
    eyes.note();
}

/// Each method writes the tile and then looks.
#[derive(Default)]
struct Stages;

#[system]
impl Stages {
    fn pre(&self, mut tiles: Query<&mut Tile>, eyes: Eyes) {
        tiles.for_each(|tile| tile.0 += 1);
        eyes.note();
    }
    fn for_each(&self, tile: &mut Tile, eyes: Eyes) {
        tile.0 += 1;
        eyes.note();
    }
    fn post(&self, eyes: Eyes) {
        eyes.note();
    }
}

/// Only its last method takes the indexes.
#[derive(Default)]
struct Late;

#[system]
impl Late {
    fn for_each(&self, tile: &mut Tile) {
        tile.0 += 1;
    }
    fn post(&self, eyes: Eyes) {
        eyes.note();
    }
}

/// It runs alone, and its first method changes the world.
#[derive(Default)]
struct Digger;

#[system]
impl Digger {
    fn pre(&self, world: &mut World) {
        world.run_system::<step>(()).unwrap();
    }
    fn post(&self, eyes: Eyes) {
        eyes.note();
    }
}

#[derive(Default)]
struct Reporter;

#[system]
impl Reporter {
    fn update(&self, eyes: Eyes) {
        eyes.note();
    }
    #[solver_action(on_jobs_complete)]
    fn report(&self, eyes: Eyes) {
        eyes.note();
    }
}

schedule! { Nested { on_start { peek } jobs { step, peek } } }

/// Each gives the tiles that its readers see in two updates, of one entity that starts on tile 0.
macro_rules! places {
    ($($test:ident { $($solver:tt)* } => $tiles:expr;)*) => {$(
        #[test]
        fn $test() {
            solver! { Game { $($solver)* } }
            let tiles = on_every_executor(|executor| {
                let mut world = World::new();
                world.spawn(Tile(0));
                let mut game = start!(Game, &mut world, executor);
                (0..2).for_each(|_| game.update(&mut world).unwrap());
                Seen::take_tiles(&world)
            });
            assert_eq!(tiles, $tiles);
        }
    )*};
}

places! {
    readers_see_the_writer_between_them { jobs { look, step, peek } } => [0, 1, 1, 2];
    readers_in_parallel_see_the_writer_before_the_block {
        jobs { step, parallel { look, peek } }
    } => [1, 1, 2, 2];
    readers_in_parallel_see_a_writer_in_its_stated_order {
        jobs { parallel { peek.after(step), step, look.before(step) } }
    } => [0, 1, 1, 2];
    a_reader_after_a_guard_needs_no_reader_inside_it {
        jobs { flip, step, when(is_open) { look }, peek }
    } => [1, 1, 2];
    readers_under_opposite_guards_each_see_the_writer {
        jobs { flip, step, when(is_open) { look }, when(!is_open) { peek } }
    } => [1, 2];
    a_reader_sees_a_writer_that_a_guard_let_run {
        jobs { flip, look, when(is_open) { step }, peek }
    } => [0, 1, 1, 1];
    a_reader_needs_no_earlier_reader_to_be_enabled { jobs { step, look.disabled(), peek } } => [1, 2];
    a_reader_in_a_loop_sees_the_round_before {
        jobs { look, repeat(2) { peek, step } }
    } => [0, 0, 1, 2, 2, 3];
    a_reader_after_a_loop_sees_its_last_round {
        jobs { substeps(2) { peek, step }, look }
    } => [0, 1, 2, 2, 3, 4];
    a_reader_after_a_loop_needs_no_round_to_have_run {
        jobs { repeat(rounds) { peek }, look, step }
    } => [0, 1, 1];
    a_condition_sees_the_writer_before_it { jobs { step, when(is_odd) { peek } } } => [1];
    a_condition_that_counts_sees_the_writer_before_it {
        jobs { step, repeat(rounds) { peek } }
    } => [1, 2, 2];
    a_condition_that_turns_sees_the_writer_before_it {
        jobs { step, on_exit(is_odd) { peek } }
    } => [2];
    an_action_sees_the_writers_of_each_phase {
        on_start { inspect, step } on_scheduling { inspect } jobs { step } on_jobs_complete { inspect }
    } => [0, 1, 2, 2, 3];
    an_action_method_sees_the_jobs_before_it { jobs { Reporter, step } } => [0, 1, 1, 2];
    a_reader_in_a_nested_schedule_is_served_in_each_phase { jobs { step.again(), Nested } } => [0, 2, 4];
    deferred_commands_are_seen_only_once_they_apply {
        on_start { { plant.deferred(), look }, peek }
    } => [0, 0, 20];
    a_reader_does_not_see_its_own_writes { jobs { step_and_look, look } } => [0, 1, 1, 2];
    a_reader_that_writes_sees_its_own_last_round { jobs { repeat(2) { step_and_look } } } => [0, 1, 2, 3];
    an_index_in_a_param_set_stands_still { jobs { take_turns } } => [0, 0, 1, 1];
    an_index_may_stand_beside_a_shared_world { jobs { step, survey } } => [1, 2];
    an_index_stands_still_from_pre_to_post { jobs { Stages } } => [0, 0, 0, 2, 2, 2];
    an_index_stands_still_after_a_method_that_has_the_world { jobs { Digger } } => [0, 1];
    post_sees_the_index_as_it_was_when_the_system_started { jobs { Late } } => [0, 1];
}

#[test]
fn a_group_sees_what_the_update_wrote() {
    solver! { Game { jobs { look, step } group draw { inspect } } }
    let mut world = World::new();
    world.spawn(Tile(0));
    let mut game = Game::new(&mut world).unwrap();
    game.draw(&mut world).unwrap();
    game.update(&mut world).unwrap();
    game.draw(&mut world).unwrap();
    assert_eq!(Seen::take_tiles(&world), [0, 0, 1]);
}

#[derive(Default)]
struct Sentry;

#[system]
impl Sentry {
    fn activate(&self, eyes: Eyes) {
        eyes.note();
    }
    fn update(&self, mut tiles: Query<&mut Tile>) {
        tiles.for_each(|tile| tile.0 += 10);
    }
    fn deactivate(&self, eyes: Eyes) {
        eyes.note();
    }
}

#[test]
fn activate_and_deactivate_see_the_index_up_to_date() {
    solver! { Game { jobs { Sentry, step } } }
    let tiles = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn(Tile(1));
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world).unwrap();
        game.disable::<Sentry>();
        game.update(&mut world).unwrap();
        game.enable::<Sentry>();
        game.update(&mut world).unwrap();
        Seen::take_tiles(&world)
    });
    assert_eq!(tiles, [1, 12, 13]);
}

#[test]
fn run_system_brings_the_index_up_to_date_once_for_each_run() {
    let mut world = World::new();
    world.spawn(Tile(0));
    (0..2).for_each(|_| world.run_system::<Stages>(()).unwrap());
    world.run_system::<Sentry>(()).unwrap();
    world.run_system::<inspect>(()).unwrap();
    world.run_system::<take_turns>(()).unwrap();
    assert_eq!(Seen::take_tiles(&world), [0, 0, 0, 2, 2, 2, 4, 14, 14, 14]);
}
