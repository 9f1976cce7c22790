//! Fountains of 200,000 sparks.

use ecs_examples::host::Example;
use ecs_examples::particles::{Particles, build, build_with_population};

fn main() -> anyhow::Result<()> {
    let example = Example {
        name: "particles",
        about: "Fountains of 200,000 sparks. Hold the mouse button to attract them.",
        rate: 60,
        frames: 120,
        build,
        build_with_population: Some(build_with_population),
        update: Particles::update,
        draw: Particles::graphics,
    };
    example.run()
}
