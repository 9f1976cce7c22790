use ecs::prelude::*;

#[contract]
trait Joint {}

#[system]
fn count(joints: Links<&dyn Joint>) { //~ ECS13 | `Pairs<&dyn C, Entity, Entity>`
    println!("{}", joints.count());
}

fn main() {}
