//! 2,000 colonists gather, haul, build, eat, breed and fight raiders.

use ecs_examples::colony::{Colony, build, build_with_population};
use ecs_examples::host::Example;

fn main() -> anyhow::Result<()> {
    let example = Example {
        name: "colony",
        about: "2,000 colonists gather, haul, build, eat, breed and fight raiders. Space starts a game, and P pauses it.",
        rate: 60,
        frames: 3_600,
        build,
        build_with_population: Some(build_with_population),
        update: Colony::update,
        draw: Colony::graphics,
    };
    example.run()
}
