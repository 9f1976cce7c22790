//! `fixed` turns frames of any length into steps of one length, and drops what it cannot catch up on.
//!
//! ```text
//! after a frame of 60 ms: step 0
//! after a frame of 60 ms: step 1
//! after a frame of 200 ms: step 3
//! after a frame of 5000 ms: step 7
//! ```

use ecs::prelude::*;
use std::time::Duration;

#[resource(default)]
#[derive(Default)]
struct LastStep(u64);

#[system]
fn simulate(time: Res<Time>, mut last: ResMut<LastStep>) {
    // Inside `fixed` this is the block's own clock: each of its frames is one step of 100 ms.
    last.0 = time.frame();
}

#[solver_action]
fn report(time: Res<Time>, last: Res<LastStep>) {
    println!(
        "after a frame of {} ms: step {}",
        time.delta().as_millis(),
        last.0
    );
}

solver! {
    Game {
        jobs { fixed(10, max_steps = 4) { simulate } }
        on_jobs_complete { report }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    for millis in [60, 60, 200, 5000] {
        world.advance_time(Duration::from_millis(millis));
        game.update(&mut world)?;
    }
    Ok(())
}
