use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[tuple(Position, Velocity)]
#[derive(Default)]
struct Contact;

fn main() {
    let _ = World::new().pairs::<&Contact, (&mut Position, &Position), &Velocity>(); //~ ECS01 | `Position`
}
