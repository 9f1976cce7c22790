use ecs::prelude::*;

#[resource]
struct Level(u32);

impl Merge for Level {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[system]
fn raise(_: Entity, _level: Reduce<Level>) {} //~ ECS13 | not `Default`

fn main() {}
