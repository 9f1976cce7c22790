use ecs::prelude::*;

#[component]
struct Body;

#[tuple(Body, Body)]
#[derive(Default)]
struct Contact;

#[system]
fn touch(body: Entity, ground: Single<Entity, With<Body>>, mut commands: Commands) {
    commands.link(body, *ground, Contact); //~ ECS13 | `Contact` is not a relation | come and go by its rules
}

fn main() {}
