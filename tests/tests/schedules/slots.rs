//! `slot` and `provides`.

use ecs::prelude::*;
use ecs_tests::{Log, on_every_executor};
use ecs_tests_plugin::{Charge, Diary, Grid, Rate};
use ecs_tests_surge::Surge;

#[system]
fn say<const C: char>(mut log: ResMut<Log>) {
    log.note(C);
}

/// What two updates of a solver note.
macro_rules! notes {
    ($solver:ident) => {
        on_every_executor(|executor| {
            let mut world = World::new();
            let mut solver = $solver::new(&mut world).unwrap();
            solver.set_executor(executor);
            [(); 2].map(|()| {
                solver.update(&mut world).unwrap();
                Log::take(&mut world).replace(' ', "")
            })
        })
    };
}

schedule! {
    Brackets { say::<'('>, repeat(2) { slot(inner) }, say::<')'>, slot(behind) }
    Opened { on_start { say::<'s'>, slot(setup) } jobs { slot(work) } }
}

#[test]
fn a_filling_runs_in_the_place_of_its_slot() {
    solver! { Empty { jobs { Brackets } } }
    solver! { Full { jobs { Brackets { behind { say::<'b'> } inner { say::<'a'> } } } } }
    assert_eq!(notes!(Empty), ["()"; 2]);
    assert_eq!(notes!(Full), ["(aa)b"; 2]);
    assert!(Full::PLAN.to_dot().contains("slot(inner)"));
}

#[test]
fn each_place_of_a_schedule_has_its_own_fillings() {
    solver! {
        Game { jobs { Brackets { inner { say::<'a'> } }, Brackets { behind { say::<'b'> } }.again() } }
    }
    assert_eq!(notes!(Game), ["(aa)()b"; 2]);
}

#[test]
fn a_slot_is_passed_on_also_under_its_own_name() {
    schedule! { Wrapper { Brackets { inner { say::<'w'>, slot(behind) }, behind { slot(inner) } } } }
    solver! { Game { jobs { Wrapper { inner { say::<'a'> }, behind { say::<'b'> } } } } }
    assert_eq!(notes!(Game), ["(wbwb)a"; 2]);
}

#[test]
fn a_slot_may_be_in_any_phase_and_a_filling_brings_its_own_phases() {
    schedule! { Guest { on_scheduling { say::<'g'> } jobs { say::<'j'> } } }
    solver! { Game { jobs { Opened { setup { say::<'a'> } work { Guest } } } } }
    assert_eq!(notes!(Game), ["sagj", "gj"]);
}

#[test]
fn a_filling_is_one_member_of_a_parallel_block() {
    #[system(after(say::<'a'>))]
    fn last(mut log: ResMut<Log>) {
        log.note('z');
    }
    schedule! { Sorted { parallel { slot(extra), say::<'a'> } } }
    solver! { Game { jobs { Sorted { extra { last } } } } }
    assert_eq!(notes!(Game), ["az"; 2]);
}

#[test]
fn the_commands_of_a_filling_apply_before_the_schedule_goes_on() {
    #[system]
    fn add(mut commands: Commands) {
        commands.spawn(Charge(0));
    }
    #[system]
    fn count(all: Query<&Charge>, mut log: ResMut<Log>) {
        log.note(all.count());
    }
    schedule! { Census { slot(births), count } }
    solver! { Game { jobs { Census { births { add } } } } }
    assert_eq!(notes!(Game), ["1", "2"]);
}

#[test]
fn a_plug_in_fills_the_slot_of_one_from_another_crate() {
    #[system]
    fn halve(charge: &mut Charge) {
        charge.0 /= 2;
    }
    solver! { Beside { needs(Rate) jobs { Grid { surge { ecs_tests_surge::Spike } } } } }
    solver! { Around { needs(Rate) jobs { Surge { after_spike { halve } } } } }
    let [mut first, mut second] = [World::new(), World::new()];
    let cell = [&mut first, &mut second].map(|world| world.spawn(Charge(1)))[0];
    let mut beside = Beside::new(&mut first, Rate(2)).unwrap();
    beside.update(&mut first).unwrap();
    let mut around = Around::new(&mut second, Rate(2)).unwrap();
    around.update(&mut second).unwrap();
    let charges = [&first, &second].map(|world| world.get::<Charge>(cell).unwrap().0);
    assert_eq!(charges, [20, 15]);
    assert_eq!(second.resource::<Diary>().unwrap().0, ["grid is up"]);
}

#[test]
fn a_provided_resource_that_is_absent_fails_its_systems_by_name() {
    #[resource]
    struct Tables;
    #[solver_action]
    fn load(world: &mut World) {
        world.insert_resource(Tables);
    }
    #[system]
    fn consult(_: Res<Tables>, mut log: ResMut<Log>) {
        log.note("consulted");
    }
    schedule! { Rules { provides(Tables) on_start { load } jobs { consult } } }
    solver! { Game { jobs { Rules, say::<'a'> } } }
    assert_eq!(notes!(Game), ["consulteda"; 2]);

    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    game.disable::<load>();
    let error = game.update(&mut world).unwrap_err().to_string();
    assert!(
        error.contains("consult") && error.contains("Tables"),
        "{error}"
    );
    assert_eq!(Log::take(&mut world), "a");
}
