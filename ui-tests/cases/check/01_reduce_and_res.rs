use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

impl Merge for Level {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[system]
fn raise(_: Entity, _now: Res<Level>, _next: Reduce<Level>) {} //~ ECS01 | `Reduce` counts as a write | `post`

fn main() {}
