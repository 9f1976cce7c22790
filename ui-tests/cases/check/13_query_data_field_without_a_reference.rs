use ecs::prelude::*;

#[component]
struct Health(u32);
#[component]
struct Player;

#[derive(QueryData)]
struct Victim<'a> {
    health: Health, //~ ECS13 | `Health` is not a query term | `&Health` | `&mut Health`
    player: &'a Player,
}

#[system]
fn report(victims: Query<Victim>) {
    victims.iter().for_each(|victim| println!("{} left", victim.health.0));
}

fn main() {}
