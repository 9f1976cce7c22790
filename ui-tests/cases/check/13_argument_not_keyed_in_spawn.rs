use ecs::prelude::*;

struct Wood;

#[component]
struct Stock<T>(Vec<T>);

fn main() {
    World::new().spawn(Stock(vec![Wood])); //~ ECS13 | `Wood` | `#[derive(Keyed)]`
}
