use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

impl Merge for Level {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[condition]
fn ready(_level: Reduce<Level>) -> bool { //~ ECS07 | `ready` | `Res<Level>`
    true
}

fn main() {}
