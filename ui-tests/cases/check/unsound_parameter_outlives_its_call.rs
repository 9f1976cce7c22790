use ecs::prelude::*;

#[component]
struct Health(u32);

#[resource]
struct Kept(&'static Health);

#[system] //~ E0521
fn keep(health: &'static Health, mut kept: ResMut<Kept>) {
    kept.0 = health;
}

fn main() {}
