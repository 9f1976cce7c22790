use ecs::prelude::*;
use ecs::transform::glam::Vec3;

#[system]
fn rise(_position: &mut Vec3) {} //~ ECS13 | wrap | `#[component] struct Wrapper(Vec3);`

fn main() {}
