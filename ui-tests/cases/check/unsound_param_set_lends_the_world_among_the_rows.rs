use ecs::prelude::*;

#[system]
fn cull(entity: Entity, mut set: ParamSet<(&mut World,)>) { //~ ECS01 | whole world
    set.p0().despawn(entity).unwrap();
}

fn main() {}
