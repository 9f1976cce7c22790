//! Errors, refused commands, panics and wrong worlds, under every executor.

use std::num::ParseIntError;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{
    Log, Rendezvous, Token, Tokens, noting, on_every_executor, panic_of, with_threads,
};

#[component]
struct Number(u32);
#[component]
struct Other(u32);
#[component]
struct Held(#[expect(dead_code, reason = "it is only dropped")] Token);

noting! { #[system] last; }

#[system]
fn refuse_some(number: &mut Number) -> Result<(), String> {
    number.0 += 1;
    match number.0 % 1000 {
        0 => Err(format!("no {}", number.0)),
        _ => Ok(()),
    }
}

#[system]
fn parse() -> Result<(), ParseIntError> {
    "x".parse::<u32>().map(drop)
}

#[system]
fn adopt_self(mut commands: Commands) {
    let entity = commands.spawn(());
    commands.set_parent(entity, Some(entity));
    commands.insert(entity, Other(1));
}

solver! { Failing { jobs { parallel { refuse_some, adopt_self, parse }, last } } }

#[test]
fn failures_stop_nothing_and_are_listed_in_plan_order_and_then_row_order() {
    on_every_executor(|executor| {
        let mut world = World::new();
        let all = world.spawn_batch((0..5000).map(Number));
        let mut game = Failing::new(&mut world).unwrap();
        game.set_executor(executor);
        let error = game.update(&mut world).unwrap_err();

        let listed = error.failures().iter().map(|it| (it.system(), it.entity()));
        let rows = (1..=5).map(|it| ("refuse_some", Some(all[1000 * it - 1])));
        let expected = rows.chain([("adopt_self", None), ("parse", None)]);
        assert_eq!(Vec::from_iter(listed), Vec::from_iter(expected));
        assert!(world.query::<&Number>().iter().map(|it| it.0).eq(1..=5000));
        assert_eq!(world.query::<&Other>().single().unwrap().0, 1);
        assert_eq!(Log::take(&mut world), "last");
        assert_eq!(
            game.update(&mut world).unwrap_err().failures().len(),
            7,
            "none is kept"
        );
        error.to_string()
    });
}

#[test]
fn a_run_error_prints_each_failure_keeps_its_type_and_converts_into_error() {
    let mut world = World::new();
    world.spawn(Number(999));
    let error = Failing::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err();
    let [_, refused, parsed] = error.failures() else {
        panic!("{error}")
    };
    assert!(matches!(
        refused.error().downcast_ref(),
        Some(Error::Cycle { .. })
    ));
    assert!(parsed.error().is::<ParseIntError>());
    let text = Error::from(error).to_string();
    for part in [
        "refuse_some",
        "no 1000",
        "adopt_self",
        "cycle",
        "parse",
        "invalid digit",
    ] {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn the_commands_of_a_system_that_returns_err_still_apply() {
    #[system]
    fn half(mut commands: Commands) -> Result<(), &'static str> {
        commands.spawn(());
        Err("half done")
    }
    let mut world = World::new();
    assert!(world.run_system::<half>(()).is_err());
    assert_eq!(world.len(), 1);
}

#[resource]
#[derive(Default)]
struct Plot {
    armed: bool,
    tokens: Tokens,
    reserved: Mutex<Vec<Entity>>,
}

fn queue_owned(plot: &Plot, commands: &mut Commands) {
    let entity = commands.spawn(Held(plot.tokens.issue()));
    plot.reserved.lock().unwrap().push(entity);
    let token = plot.tokens.issue();
    commands.queue(move |_| drop(token));
}

#[system]
fn bystander(plot: Res<Plot>, mut commands: Commands) {
    queue_owned(&plot, &mut commands);
}

#[system]
fn in_a_job(plot: Res<Plot>, mut commands: Commands, _: Query<&mut Number>) {
    queue_owned(&plot, &mut commands);
    assert!(!plot.armed, "own panic");
}

#[system]
fn in_a_row(number: &mut Number, plot: Res<Plot>) {
    assert!(!plot.armed || number.0 != 4321, "own panic");
}

#[system]
fn in_a_command(plot: Res<Plot>, mut commands: Commands) {
    let armed = plot.armed;
    commands.queue(move |_| assert!(!armed, "own panic"));
    queue_owned(&plot, &mut commands);
}

#[condition]
fn in_a_condition(plot: Res<Plot>) -> bool {
    assert!(!plot.armed, "own panic");
    true
}

#[system]
fn waiter(number: &mut Number, other: &mut Other) {
    other.0 += u32::from(number.0 < u32::MAX);
}

/// Checks a solver in which `bystander` has queued commands, and `waiter` waits, when a panic comes.
macro_rules! panics {
    ($($test:ident { $($jobs:tt)* })*) => {$(
        #[test]
        fn $test() {
            solver! { Game { needs(Plot) jobs { bystander.deferred(), $($jobs)*, waiter, last } } }
            on_every_executor(|executor| {
                let mut world = World::new();
                world.spawn_batch((0..5000).map(|it| (Number(it), Other(0))));
                let mut game = Game::new(&mut world, Plot { armed: true, ..Plot::default() }).unwrap();
                game.set_executor(executor);
                world.advance_time(Duration::from_secs(1));
                let time = *world.resource::<Time>().unwrap();
                assert_eq!(panic_of(|| game.update(&mut world)), "own panic");

                assert_eq!(world.resource::<Time>(), Some(&time));
                assert_eq!(world.query::<(&Number, &Other)>().iter().find(|it| it.0.0 == 4321).unwrap().1.0, 0);
                let plot = world.resource_mut::<Plot>().unwrap();
                assert_eq!(plot.tokens.live(), 0);
                plot.armed = false;
                let lost = plot.reserved.get_mut().unwrap().split_off(0);
                Log::take(&mut world);
                game.update(&mut world).unwrap();

                assert!(!lost.is_empty() && lost.iter().all(|it| !world.contains(*it)));
                let made = world.resource::<Plot>().unwrap().reserved.lock().unwrap().len();
                assert_eq!((world.len(), Log::take(&mut world)), (5000 + made, "last".into()));
            });
        }
    )*};
}

panics! {
    a_panic_in_a_job_drops_the_commands_and_the_next_update_works { in_a_job }
    a_panic_in_one_row_drops_the_commands_and_the_next_update_works { in_a_row }
    a_panic_in_a_command_drops_the_rest_and_the_next_update_works { in_a_command }
    a_panic_in_a_condition_drops_the_commands_and_the_next_update_works { when(in_a_condition) { in_a_row } }
    a_panic_in_nested_loops_gives_the_world_its_clock_back { fixed(4) { substeps(2) { in_a_job } } }
}

#[test]
fn a_panic_reaches_the_caller_only_once_running_jobs_have_ended() {
    #[system]
    fn crash(rendezvous: Res<Rendezvous>) {
        rendezvous.meet();
        panic!("own panic");
    }
    #[system]
    fn slow(rendezvous: Res<Rendezvous>, ended: In<AtomicBool>) {
        rendezvous.meet();
        std::thread::sleep(Duration::from_millis(50));
        ended.store(true, SeqCst);
    }
    solver! { Game { jobs(&AtomicBool) { crash, slow } } }
    with_threads(2, || {
        let (mut world, ended) = (World::new(), AtomicBool::new(false));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(Executor::Parallel);
        assert_eq!(panic_of(|| game.update(&mut world, &ended)), "own panic");
        assert!(ended.into_inner());
    });
}

#[test]
fn run_system_drops_the_commands_of_a_system_that_panics() {
    let mut world = World::new();
    world.insert_resource(Plot {
        armed: true,
        ..Plot::default()
    });
    assert_eq!(panic_of(|| world.run_system::<in_a_job>(())), "own panic");
    let plot = world.resource_mut::<Plot>().unwrap();
    assert_eq!(plot.tokens.live(), 0);
    plot.armed = false;
    world.run_system::<in_a_job>(()).unwrap();
    assert_eq!(world.len(), 1);
}

#[test]
fn a_solver_refuses_another_world_and_changes_neither() {
    solver! { Game { on_start { last } jobs { waiter } group again { waiter } } }
    let (mut own, mut other) = (World::new(), World::new());
    own.spawn((Number(1), Other(0)));
    other.spawn((Other(0), Number(1)));
    let mut game = Game::new(&mut own).unwrap();
    for result in [game.update(&mut other), game.again(&mut other)] {
        let error = result.unwrap_err();
        assert!(matches!(
            error.failures()[0].error().downcast_ref(),
            Some(Error::WrongWorld { .. })
        ));
        assert!(error.to_string().contains("Game"));
    }
    assert_eq!(other.query::<&Other>().single().unwrap().0, 0);
    game.update(&mut own).unwrap();
    assert_eq!(Log::take(&mut own), "last", "`on_start` was not used up");
}

#[test]
fn a_solver_stops_with_an_error_when_a_system_or_a_command_swaps_the_world() {
    #[system]
    fn swap(world: &mut World, mut spare: InMut<World>) {
        std::mem::swap(world, &mut spare);
    }
    #[system]
    fn replace(mut commands: Commands) {
        commands.queue(|world| *world = World::new());
        commands.spawn(Number(1));
    }
    solver! { Game { jobs { replace, waiter } group swapping(&mut World) { substeps(2) { swap, waiter } } } }
    on_every_executor(|executor| {
        let (mut world, mut spare) = (World::new(), World::new());
        world.spawn((Number(1), Other(0)));
        spare.spawn((Other(0), Number(1)));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let swapped = game.swapping(&mut world, &mut spare).unwrap_err();
        assert_eq!(world.query::<&Other>().single().unwrap().0, 0);
        let replaced = game.update(&mut spare).unwrap_err();
        assert!(spare.is_empty());
        for error in [swapped, replaced] {
            assert!(matches!(
                error.failures()[0].error().downcast_ref(),
                Some(Error::WrongWorld { .. })
            ));
        }
    });
}

#[test]
fn new_names_a_resource_that_must_be_in_the_world_and_changes_nothing_without_it() {
    #[resource]
    struct Level;
    #[system]
    fn play(_: Res<Level>, _: Res<Plot>, _: Res<Log>) {}
    solver! { Game { needs(Plot, &Level) jobs { play } } }
    let mut world = World::new();
    let error = Game::new(&mut world, Plot::default()).err().unwrap();
    assert!(matches!(error, Error::MissingResource { .. }) && error.to_string().contains("Level"));
    assert!(world.resource::<Plot>().is_none() && world.resource::<Log>().is_none());
    world.insert_resource(Level);
    Game::new(&mut world, Plot::default())
        .unwrap()
        .update(&mut world)
        .unwrap();
}
