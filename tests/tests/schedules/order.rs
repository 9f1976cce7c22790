//! The order in which entries run: phases, groups, lists, `parallel`, nesting and switches.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, noting, on_every_executor, sorted};

noting! {
    #[system] a, b, c, absent;
    #[solver_action] start, input, output, draw;
    #[system(after(a))] after_a;
    #[system(before(a))] before_a;
    #[system(after(?absent), before(?b))] hopeful;
    #[system(order = -1)] early;
    #[system(order = 5)] late;
}

/// The log of one update of these jobs, which is the same on every executor.
macro_rules! order {
    ($($jobs:tt)*) => {{
        solver! { Game { jobs { $($jobs)* } } }
        on_every_executor(|executor| {
            let mut world = World::new();
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(executor);
            game.update(&mut world).unwrap();
            Log::take(&mut world)
        })
    }};
}

schedule! { Pair { b, c } }

#[test]
fn a_list_runs_top_to_bottom() {
    assert_eq!(order!(absent, { Pair }, a), "absent b c a");
    assert_eq!(order!(), "");
}

#[test]
fn parallel_is_sorted_by_after_and_before() {
    assert_eq!(
        order!(parallel {
            after_a,
            a,
            before_a
        }),
        "before_a a after_a"
    );
    assert_eq!(order!(parallel { a.after(b), b, c.before(b) }), "c b a");
}

#[test]
fn parallel_is_sorted_by_order_with_zero_as_the_default() {
    assert_eq!(order!(parallel { late, a, early }), "early a late");
}

#[test]
fn an_optional_order_holds_if_its_system_is_scheduled() {
    assert_eq!(order!(hopeful), "hopeful");
    assert_eq!(order!(parallel { b, hopeful, absent }), "absent hopeful b");
}

#[test]
fn a_nested_block_or_schedule_is_one_member_of_parallel() {
    assert_eq!(order!(parallel { a.after(Pair), Pair }), "b c a");
    assert_eq!(order!(parallel { a.after(b), Pair }), "b c a");
    assert_eq!(order!(parallel { { b, after_a }, a }), "a b after_a");
}

#[test]
fn an_order_holds_through_a_disabled_system() {
    assert_eq!(
        order!(parallel { c.after(b), b.after(a).disabled(), a }),
        "a c"
    );
}

#[test]
fn again_runs_a_system_or_a_schedule_a_second_time() {
    assert_eq!(order!(a, after_a, a.again()), "a after_a a");
    assert_eq!(order!(Pair, a, Pair.again()), "b c a b c");
}

#[test]
fn disabled_on_a_schedule_disables_all_its_systems() {
    assert_eq!(order!(Pair.disabled(), a), "a");
}

solver! {
    Phases {
        group graphics { draw, c }
        on_jobs_complete { output, b }
        jobs { a }
        on_scheduling { input }
        on_start { start, c }
    }
}

#[test]
fn phases_run_in_their_own_order_and_on_start_only_in_the_first_update() -> Result<(), Error> {
    let mut world = World::new();
    let mut game = Phases::new(&mut world)?;
    game.graphics(&mut world)?;
    assert_eq!(Log::take(&mut world), "draw c");
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "start c input a output b");
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "input a output b");
    Ok(())
}

#[test]
fn the_phases_of_a_schedule_come_ahead_of_the_solvers_own() -> Result<(), Error> {
    schedule! { Plugin { on_start { start } on_scheduling { input } jobs { b } on_jobs_complete { output } } }
    schedule! { Outer { Plugin, c } }
    solver! { Game { on_start { draw } on_scheduling { draw } jobs { a, Outer } on_jobs_complete { draw } } }
    let mut world = World::new();
    Game::new(&mut world)?.update(&mut world)?;
    assert_eq!(
        Log::take(&mut world),
        "start draw input draw a b c output draw"
    );
    Ok(())
}

#[test]
fn a_switch_holds_in_every_place_of_a_system_and_in_one_solver_only() -> Result<(), Error> {
    let mut world = World::new();
    let (mut game, mut other) = (Phases::new(&mut world)?, Phases::new(&mut world)?);
    game.disable::<c>();
    game.disable::<input>();
    assert!(!game.is_enabled::<c>() && game.is_enabled::<a>() && other.is_enabled::<c>());
    game.update(&mut world)?;
    game.graphics(&mut world)?;
    other.graphics(&mut world)?;
    assert_eq!(Log::take(&mut world), "start a output b draw draw c");
    game.enable::<c>();
    game.graphics(&mut world)?;
    assert_eq!(Log::take(&mut world), "draw c");
    Ok(())
}

#[test]
fn an_entry_that_starts_disabled_can_be_enabled() -> Result<(), Error> {
    solver! { Game { jobs { a.disabled() } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    assert!(!game.is_enabled::<a>());
    game.update(&mut world)?;
    game.enable::<a>();
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "a");
    Ok(())
}

#[test]
fn needs_become_arguments_in_written_order_and_the_plan_lists_what_is_used() -> Result<(), Error> {
    #[resource]
    struct Base(u32);
    #[configuration]
    struct Factor(u32);
    #[component]
    struct Value(u32);
    #[component]
    struct Fixed;
    #[system(without(Fixed))]
    fn set(value: &mut Value, base: Res<Base>, factor: Res<Factor>) {
        value.0 = base.0 * factor.0;
    }
    solver! { Game { needs(Factor, Base) jobs { set, Pair } } }
    let mut world = World::new();
    let entity = world.spawn(Value(0));
    Game::new(&mut world, Factor(2), Base(3))?.update(&mut world)?;
    assert_eq!(world.get::<Value>(entity).unwrap().0, 6);
    assert_eq!(
        sorted(Game::PLAN.systems().map(|it| it.name())),
        ["b", "c", "set"]
    );
    assert_eq!(
        sorted(Game::PLAN.components().map(|it| it.name())),
        ["Fixed", "Value"]
    );
    assert_eq!(
        sorted(Game::PLAN.resources().map(|it| it.name())),
        ["Base", "Factor", "Log"]
    );
    Ok(())
}
