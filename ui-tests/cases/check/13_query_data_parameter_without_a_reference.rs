use ecs::prelude::*;

#[component]
struct Health(u32);

#[derive(QueryData)]
struct Tagged<'a, T: Component> {
    health: &'a Health,
    tag: T, //~ ECS13 | `T` is not a query term | `&T`
}

fn main() {}
