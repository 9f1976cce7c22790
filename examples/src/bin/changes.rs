//! A system with `changed` visits only entities with news, and `Mut` makes news only of real writes.
//!
//! ```text
//! frame 1
//!   Ada has 10
//!   Bo has 9
//! frame 2
//!   Bo has 10
//! frame 3
//! ```

use ecs::prelude::*;

#[component]
struct Name(&'static str);
#[component]
struct Health(u32);

#[system]
fn heal(mut health: Mut<Health>) {
    if health.0 < 10 {
        health.0 += 1;
    }
}

#[solver_action(changed(Health))]
fn report(name: &Name, health: &Health) {
    println!("  {} has {}", name.0, health.0);
}

solver! {
    Game {
        jobs { heal }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn((Name("Ada"), Health(10)));
    world.spawn((Name("Bo"), Health(8)));
    let mut game = Game::new(&mut world)?;
    for frame in 1..=3 {
        println!("frame {frame}");
        game.update(&mut world)?;
    }
    Ok(())
}
