use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn drag(_velocity: &mut Velocity) {}

solver! { Game { jobs { fall } } }

fn main() {
    Game::new(&mut World::new()).unwrap().enable::<drag>(); //~ ECS16 | `drag` | `Game`
}
