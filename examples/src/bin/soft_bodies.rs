//! Soft bodies on a conveyor belt.

use ecs_examples::host::Example;
use ecs_examples::soft_bodies::{SoftBodies, build};

fn main() -> anyhow::Result<()> {
    let example = Example {
        name: "soft_bodies",
        about: "Soft boxes, rigid boxes, ropes and balloons. Drag them with the mouse.",
        rate: 60,
        frames: 300,
        build,
        build_with_population: None,
        update: SoftBodies::update,
        draw: SoftBodies::graphics,
    };
    example.run()
}
