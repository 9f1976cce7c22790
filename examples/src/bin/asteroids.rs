//! A small, complete game.

use ecs_examples::asteroids::{Asteroids, build};
use ecs_examples::host::Example;

fn main() -> anyhow::Result<()> {
    let example = Example {
        name: "asteroids",
        about: "Shoot the rocks. The arrows or W, A and D fly the ship, space fires, and P pauses.",
        rate: 60,
        frames: 300,
        build,
        build_with_population: None,
        update: Asteroids::update,
        draw: Asteroids::graphics,
    };
    example.run()
}
