use ecs::__private::InParam;
use ecs::prelude::*;

#[system]
fn unchecked(mut set: ParamSet<(InParam<u64>,)>) { //~ ECS08
    println!("{}", *set.p0());
}

fn main() {}
