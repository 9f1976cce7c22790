//! A hierarchy of boxes in 3D.

use ecs_examples::host::Example;
use ecs_examples::scene::{Scene, build};

fn main() -> anyhow::Result<()> {
    let example = Example {
        name: "scene",
        about: "A hierarchy of boxes in 3D. The left and right arrows move the camera.",
        rate: 30,
        frames: 90,
        build,
        build_with_population: None,
        update: Scene::update,
        draw: Scene::graphics,
    };
    example.run()
}
