//! `DespawnOnExit`.

use ecs::prelude::*;
use ecs_tests::Log;

use crate::{Mode, Notes, Screen, frame, started};

#[test]
fn only_the_entities_of_the_values_left_are_despawned() {
    let (mut world, mut game) = started(Screen::Level(1));
    let gone = [
        world.spawn(DespawnOnExit(Screen::Level(1))),
        world.spawn(DespawnOnExit(Mode::Running)),
        world.spawn((DespawnOnExit(Screen::Menu), DespawnOnExit(Mode::Running))),
    ];
    let kept = [
        world.spawn(DespawnOnExit(Screen::Level(2))),
        world.spawn(DespawnOnExit(Mode::Paused)),
        world.spawn(()),
    ];
    world.set_state(Screen::Level(2));
    frame!(game, world);
    assert_eq!(gone.map(|it| world.contains(it)), [false; 3]);
    assert_eq!(kept.map(|it| world.contains(it)), [true; 3]);
}

#[test]
fn a_scope_that_was_rewritten_or_removed_counts_as_it_is_now() {
    let (mut world, mut game) = started(Screen::Menu);
    let all = world.spawn_batch([DespawnOnExit(Screen::Play); 3]);
    world.set_state(Screen::Play);
    frame!(game, world);
    world.get_mut::<DespawnOnExit<Screen>>(all[0]).unwrap().0 = Screen::Menu;
    world.remove::<DespawnOnExit<Screen>>(all[1]).unwrap();
    let survivors = [(); 2].map(|()| {
        world.set_state(Screen::Menu);
        frame!(game, world);
        Vec::from_iter(all.iter().copied().filter(|it| world.contains(*it)))
    });
    assert_eq!(survivors, [&all[..2], &all[1..2]]);
}

#[test]
fn hierarchies_disabled_entities_and_the_victims_of_hooks_each_die_once_between_the_phases() {
    #[component(on_remove = mourn)]
    struct Mortal(Option<Entity>);
    fn mourn(mortal: &Mortal, _: Entity, commands: &mut Commands) {
        commands.queue(|world| Log::note_in(world, "died"));
        if let Some(victim) = mortal.0 {
            commands.despawn(victim);
        }
    }
    let (mut world, mut game) = started(Screen::Menu);
    let scope = DespawnOnExit(Screen::Menu);
    let [early, parent, late, asleep] = [(); 4].map(|()| world.spawn((scope, Mortal(None))));
    let plain = world.spawn(Mortal(None));
    for child in [early, late, plain] {
        world.set_parent(child, Some(parent)).unwrap();
    }
    world.disable(asleep).unwrap();
    let [killer, victim] = [(); 2].map(|()| world.spawn((scope, Mortal(None))));
    world.get_mut::<Mortal>(killer).unwrap().0 = Some(victim);
    world.set_state(Screen::Menu);
    assert_eq!(
        frame!(game, world),
        format!("-Menu {}+Menu", "died ".repeat(7))
    );
    assert_eq!(world.len(), 0);
}

#[test]
fn leaving_sees_the_entities_and_what_entering_spawns_survives() {
    #[system]
    fn build(mut commands: Commands) {
        commands.spawn(DespawnOnExit(Screen::Menu));
    }
    #[system]
    fn count(all: Query<&DespawnOnExit<Screen>>, mut log: ResMut<Log>) {
        log.note(all.count());
    }
    solver! {
        Game {
            entering(Screen::Menu) { count, build }
            leaving(Screen::Menu) { build, count }
            jobs { Notes, count }
        }
    }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    assert_eq!(frame!(game, world), "+Menu 0 +Day 1");
    world.set_state(Screen::Menu);
    assert_eq!(frame!(game, world), "-Menu 2 +Menu 0 1");
}

#[test]
fn a_solver_that_never_names_the_state_still_despawns() {
    solver! { Idle { jobs {} } }
    let mut world = World::new();
    let mut idle = Idle::new(&mut world).unwrap();
    world.spawn(DespawnOnExit(Screen::Play));
    let left = [Screen::Play, Screen::Menu].map(|screen| {
        world.set_state(screen);
        idle.update(&mut world).unwrap();
        world.len()
    });
    assert_eq!(left, [1, 0]);
}
