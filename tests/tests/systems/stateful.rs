//! Systems that are declared on an `impl` block.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, noting, on_every_executor};

#[component]
struct Weight(u32);
#[component]
struct Ignored;

#[derive(Default)]
struct Scales {
    total: u32,
}

#[system(without(Ignored))]
impl Scales {
    fn post(&self, mut log: ResMut<Log>) {
        log.note(format!("post:{}", self.total));
    }
    fn for_each(&mut self, weight: &Weight) {
        self.total += weight.0;
    }
    fn pre(&mut self, mut log: ResMut<Log>) {
        self.reset();
        log.note("pre");
    }
    fn reset(&mut self) {
        self.total = 0;
    }
}

#[test]
fn pre_for_each_and_post_run_in_that_order_also_with_no_entities() {
    solver! { Game { jobs { Scales } } }
    let log = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        game.update(&mut world).unwrap();
        world.spawn_batch((0..5000).map(|_| Weight(2)));
        world.spawn((Weight(1), Ignored));
        game.update(&mut world).unwrap();
        Log::take(&mut world)
    });
    assert_eq!(log, "pre post:0 pre post:10000");
}

#[test]
fn for_each_sees_what_pre_did_to_the_state_and_to_the_world() {
    #[derive(Default)]
    struct Grower(u32);
    #[system]
    impl Grower {
        fn pre(&mut self, world: &mut World) {
            self.0 += 1;
            world.spawn_batch((0..3000).map(|_| Weight(0)));
        }
        fn for_each(&self, weight: &mut Weight) {
            weight.0 += self.0;
        }
    }
    solver! { Game { jobs { Grower, Scales } } }
    let log = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        Log::take(&mut world)
    });
    assert_eq!(log, "pre post:3000 pre post:15000");
}

#[derive(Default)]
struct Counter(u32);

#[system]
impl Counter {
    fn activate(&mut self, mut log: ResMut<Log>, mut commands: Commands) {
        log.note("on");
        commands.spawn(Weight(1));
    }
    fn deactivate(&self, mut log: ResMut<Log>) {
        log.note("off");
    }
    fn update(&mut self, weights: Query<&Weight>, mut log: ResMut<Log>) {
        self.0 += 1;
        log.note(format!("run:{}/{}", self.0, weights.count()));
    }
    #[solver_action(on_scheduling)]
    fn early(&self, mut log: ResMut<Log>) {
        log.note(format!("early:{}", self.0));
    }
    #[solver_action(on_jobs_complete)]
    fn late(&self, _: &Weight, mut log: ResMut<Log>) {
        log.note(format!("late:{}", self.0));
    }
}

noting! { #[system] other; }

solver! { Counting { jobs { Counter, other } } }

fn update(game: &mut Counting, world: &mut World) -> String {
    game.update(world).unwrap();
    Log::take(world)
}

#[test]
fn action_methods_share_the_state_and_run_in_their_phases() -> Result<(), Error> {
    let mut world = World::new();
    let mut game = Counting::new(&mut world)?;
    assert_eq!(
        Log::take(&mut world),
        "",
        "nothing runs before the first update"
    );
    assert_eq!(
        update(&mut game, &mut world),
        "on early:0 run:1/1 other late:1"
    );
    assert_eq!(
        update(&mut game, &mut world),
        "early:1 run:2/1 other late:2"
    );
    Ok(())
}

#[test]
fn switching_takes_effect_at_the_next_update_and_keeps_the_state() -> Result<(), Error> {
    let mut world = World::new();
    let mut game = Counting::new(&mut world)?;
    update(&mut game, &mut world);
    game.disable::<Counter>();
    assert_eq!(Log::take(&mut world), "");
    assert_eq!(update(&mut game, &mut world), "off other");
    assert_eq!(update(&mut game, &mut world), "other");
    game.enable::<Counter>();
    assert_eq!(
        update(&mut game, &mut world),
        "on early:1 run:2/2 other late:2 late:2"
    );
    Ok(())
}

#[test]
fn a_switch_that_is_undone_or_changes_nothing_calls_neither_method() -> Result<(), Error> {
    let mut world = World::new();
    let mut game = Counting::new(&mut world)?;
    game.disable::<Counter>();
    assert_eq!(update(&mut game, &mut world), "other");
    game.enable::<Counter>();
    game.disable::<Counter>();
    assert_eq!(update(&mut game, &mut world), "other");
    Ok(())
}

#[test]
fn a_system_has_one_state_for_each_solver_in_however_many_places_it_stands() -> Result<(), Error> {
    #[derive(Default)]
    struct Runs(u32);
    #[system]
    impl Runs {
        fn update(&mut self) {
            self.0 += 1;
        }
    }
    solver! { Game { on_start { Runs } jobs { Runs, repeat(3) { Runs.again() } } group extra { Runs } } }
    let mut world = World::new();
    let (mut game, mut idle) = (Game::new(&mut world)?, Game::new(&mut world)?);
    game.system_mut::<Runs>().0 = 100;
    game.update(&mut world)?;
    game.extra(&mut world)?;
    world.run_system::<Runs>(())?;
    assert_eq!(
        (game.system_mut::<Runs>().0, idle.system_mut::<Runs>().0),
        (106, 0)
    );
    Ok(())
}

#[test]
fn run_system_activates_once_and_runs_the_action_methods() -> Result<(), Error> {
    let mut world = World::new();
    (0..2).try_for_each(|_| world.run_system::<Counter>(()))?;
    assert_eq!(
        Log::take(&mut world),
        "on early:0 run:1/1 late:1 early:1 run:2/1 late:2"
    );
    Ok(())
}

#[test]
fn a_method_that_fails_stops_none_of_the_others() {
    #[derive(Default)]
    struct Clumsy;
    #[system]
    impl Clumsy {
        fn activate(&self) -> Result<(), &'static str> {
            Err("activate")
        }
        fn pre(&self) -> Result<(), &'static str> {
            Err("pre")
        }
        fn for_each(&self, _: &Weight) -> Result<(), &'static str> {
            Err("for_each")
        }
        fn post(&self) -> Result<(), &'static str> {
            Err("post")
        }
    }
    solver! { Game { jobs { Clumsy } } }
    let failures = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn(Weight(1));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let error = game.update(&mut world).unwrap_err();
        Vec::from_iter(
            error
                .failures()
                .iter()
                .map(|it| format!("{} {}", it.system(), it.error())),
        )
    });
    assert_eq!(
        failures,
        [
            "Clumsy activate",
            "Clumsy pre",
            "Clumsy for_each",
            "Clumsy post"
        ]
    );
}
