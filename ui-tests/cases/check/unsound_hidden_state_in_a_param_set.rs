use ecs::__private::StateMut;
use ecs::prelude::*;

#[system]
fn unchecked(mut set: ParamSet<(StateMut<Vec<u8>>,)>) { //~ ECS08
    set.p0().push(1);
}

fn main() {}
