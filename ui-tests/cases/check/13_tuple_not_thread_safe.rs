use ecs::prelude::*;

#[component]
struct Body;

#[tuple(Body, Body)]
#[derive(Default)]
struct Contact(std::cell::Cell<f32>); //~ ECS13 | thread-safe | `Cell<f32>`

fn main() {}
