//! Jobs that do not conflict overlap, and every executor gives the same result.
//!
//! Delete `.after(fall)` to see the compiler refuse two writers of `Velocity` that nothing orders.
//!
//! ```text
//! drag waits for fall
//! Serial: velocity -0.875, fuel 7
//! Parallel: velocity -0.875, fuel 7
//! Auto: velocity -0.875, fuel 7
//! ```

use ecs::prelude::*;

#[component]
struct Velocity(f32);
#[component]
struct Fuel(u32);

#[system]
fn fall(velocity: &mut Velocity) {
    velocity.0 -= 1.0;
}

#[system]
fn drag(velocity: &mut Velocity) {
    velocity.0 *= 0.5;
}

#[system]
fn burn(fuel: &mut Fuel) {
    fuel.0 -= 1;
}

solver! {
    Game {
        jobs { parallel { drag.after(fall), fall, burn } }
    }
}

fn main() -> Result<(), ecs::Error> {
    for section in Game::PLAN.sections() {
        for edge in section.edges() {
            let [from, to] = [edge.from(), edge.to()].map(|step| section.steps()[step].label());
            println!("{to} waits for {from}");
        }
    }
    for executor in [Executor::Serial, Executor::Parallel, Executor::Auto] {
        let mut world = World::new();
        let rockets = world.spawn_batch((0..10_000).map(|_| (Velocity(0.0), Fuel(10))));
        let mut game = Game::new(&mut world)?;
        game.set_executor(executor);
        for _ in 0..3 {
            game.update(&mut world)?;
        }
        let (velocity, fuel) = world.query::<(&Velocity, &Fuel)>().get(rockets[9_999])?;
        println!("{executor:?}: velocity {}, fuel {}", velocity.0, fuel.0);
    }
    Ok(())
}
