//! The program that introduces the library, word for word.

use ecs::prelude::*;
use std::time::Duration;

#[component] struct Position(f32);
#[component] struct Velocity(f32);
#[component] struct Frozen;
#[configuration] struct Gravity(f32);

#[system(without(Frozen))]
fn fall(velocity: &mut Velocity, gravity: Res<Gravity>, time: Res<Time>) {
    velocity.0 += gravity.0 * time.delta_secs();
}

#[system(after(fall))]
fn advance(position: &mut Position, velocity: &Velocity, time: Res<Time>) {
    position.0 += velocity.0 * time.delta_secs();
}

#[solver_action]
fn report(entity: Entity, position: &Position) {
    println!("{entity:?} is at {}", position.0);
}

solver! {
    Game {
        needs(Gravity)
        jobs { fall, advance }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn((Position(10.0), Velocity(0.0)));
    let mut game = Game::new(&mut world, Gravity(-9.81))?;
    world.advance_time(Duration::from_millis(16));
    game.update(&mut world)?;
    Ok(())
}

#[test]
fn the_opening_program_runs() -> Result<(), ecs::Error> {
    main()
}

#[test]
fn a_body_falls_before_it_advances_and_a_frozen_one_keeps_its_speed() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let free = world.spawn((Position(10.0), Velocity(0.0)));
    let frozen = world.spawn((Position(10.0), Velocity(2.0), Frozen));
    let mut game = Game::new(&mut world, Gravity(-8.0))?;
    world.advance_time(Duration::from_millis(500));
    game.update(&mut world)?;
    assert_eq!([free, frozen].map(|it| world.get::<Position>(it).unwrap().0), [8.0, 11.0]);
    Ok(())
}
