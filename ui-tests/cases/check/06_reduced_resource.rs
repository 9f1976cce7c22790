use ecs::prelude::*;

#[resource]
#[derive(Default)]
struct Level(u32);

impl Merge for Level {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[system]
fn raise(_: Entity, _level: Reduce<Level>) {}

solver! { Game { jobs { raise } } } //~ ECS06 | `#[resource(default)]`, or add `needs(Level)`

fn main() {}
