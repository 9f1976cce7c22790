//! A system is a function, and a solver calls it for each entity that has what it takes.
//!
//! ```text
//! the ball is at 2
//! the ball is at 4
//! the ball is at 6
//! ```

use ecs::prelude::*;

#[component]
struct Name(&'static str);
#[component]
struct Position(f32);
#[component]
struct Velocity(f32);

#[system]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0;
}

#[solver_action(with(Velocity))]
fn report(name: &Name, position: &Position) {
    println!("the {} is at {}", name.0, position.0);
}

solver! {
    Game {
        jobs { advance }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn((Name("ball"), Position(0.0), Velocity(2.0)));
    world.spawn((Name("wall"), Position(9.0)));
    let mut game = Game::new(&mut world)?;
    for _ in 0..3 {
        game.update(&mut world)?;
    }
    Ok(())
}
