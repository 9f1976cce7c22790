//! 100,000 boids in a world that wraps.

use ecs_examples::flock::{Flock, build, build_with_population};
use ecs_examples::host::Example;

fn main() -> anyhow::Result<()> {
    let example = Example {
        name: "flock",
        about: "100,000 boids in a world that wraps. The colour of each tells its heading.",
        rate: 60,
        frames: 300,
        build,
        build_with_population: Some(build_with_population),
        update: Flock::update,
        draw: Flock::graphics,
    };
    example.run()
}
