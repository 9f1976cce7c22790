use ecs::prelude::*;

#[component]
struct Position(f32);

#[component]
struct Velocity(f32);

#[system]
fn idle() {}

#[system]
fn reset<T: Component>(_value: &mut T) {}

solver! { Game { jobs { reset::<Position>, idle.after(reset::<Velocity>) } } } //~ ECS05 | `reset<Velocity>`

fn main() {}
