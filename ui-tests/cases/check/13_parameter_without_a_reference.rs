use ecs::prelude::*;

#[component]
struct Health(u32);
#[component]
struct Player;

#[system(with(Player))]
fn report(health: Health) { //~ ECS13 | `Health` is not a system parameter | `&T` or `&mut T`
    println!("{} left", health.0);
}

solver! { Game { jobs { report } } }

fn main() {}
