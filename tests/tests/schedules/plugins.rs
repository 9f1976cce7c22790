//! Schedules and systems from another crate.

use ecs::prelude::*;
use ecs_tests::on_every_executor;
use ecs_tests_plugin::{self as plugin, Batteries, Charge, Diary, Full, Plot, Rate};

#[component]
struct Spent;

#[solver_action]
fn greet(mut diary: ResMut<Diary>) {
    diary.0.push("game".into());
}

#[system(before(plugin::charge))]
fn leak(charge: &mut Charge) {
    charge.0 -= 1;
}

#[system(after(Batteries))]
fn mark(mut full: EventReader<Full>, mut commands: Commands) {
    for Full(entity) in full.read() {
        commands.insert(*entity, Spent);
    }
}

solver! {
    Game {
        needs(Rate)
        on_start { greet }
        jobs { parallel { mark, Batteries, leak }, plugin::census::<Spent> }
        on_jobs_complete { greet }
        group graphics(&mut Vec<u32>) { Plot }
    }
}

fn play(executor: Executor, prepare: fn(&mut Game)) -> (String, Vec<u32>) {
    let (mut world, mut plotted) = (World::new(), Vec::new());
    world.spawn_batch([Charge(1), Charge(8)]);
    let mut game = Game::new(&mut world, Rate(2)).unwrap();
    game.set_executor(executor);
    prepare(&mut game);
    game.update(&mut world).unwrap();
    game.graphics(&mut world, &mut plotted).unwrap();
    plotted.sort_unstable();
    (world.resource::<Diary>().unwrap().0.join(", "), plotted)
}

#[test]
fn a_schedule_of_another_crate_brings_its_private_systems_state_and_phases() {
    let (diary, plotted) = on_every_executor(|executor| play(executor, |_| {}));
    assert_eq!(
        diary,
        "plugin starts, game, plugin frame 1, census 1, plugin saw 1, game"
    );
    assert_eq!(plotted, [0, 4]);
}

#[test]
fn a_public_system_inside_a_nested_schedule_can_be_switched() {
    assert_eq!(
        play(Executor::Auto, |game| game.disable::<plugin::charge>()).1,
        [0, 7]
    );
}
