use ecs::prelude::*;

#[system]
fn overwrite<'a>(mut pair: InMut<(&'a str, &'a str)>) {
    pair.0 = pair.1;
}

fn dangling(world: &mut World) -> &'static str {
    let short = String::from("short");
    let mut pair = ("long", short.as_str());
    world.run_system::<overwrite>(&mut pair).unwrap();
    pair.0 //~ E0515
}

fn main() {
    dangling(&mut World::new());
}
