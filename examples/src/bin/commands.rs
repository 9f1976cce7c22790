//! Jobs spawn and despawn through `Commands`, which apply before the next entry of the list.
//!
//! ```text
//! rocks: [4, 4]
//! rocks: [2, 2, 2, 2]
//! rocks: []
//! ```

use ecs::prelude::*;

#[component]
struct Rock(u32);

#[system]
fn split(entity: Entity, rock: &Rock, mut commands: Commands) {
    commands.despawn(entity);
    if rock.0 > 2 {
        commands.spawn(Rock(rock.0 / 2));
        commands.spawn(Rock(rock.0 / 2));
    }
}

#[solver_action]
fn report(rocks: Query<&Rock>) {
    let sizes: Vec<u32> = rocks.iter().map(|rock| rock.0).collect();
    println!("rocks: {sizes:?}");
}

solver! {
    Game {
        jobs { split }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn(Rock(8));
    let mut game = Game::new(&mut world)?;
    while !world.is_empty() {
        game.update(&mut world)?;
    }
    Ok(())
}
