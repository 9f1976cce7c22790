use ecs::prelude::*;

#[configuration]
#[derive(Default)]
struct Level(u32);

impl Merge for Level {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

#[derive(SystemParam)]
struct Sums<'w> {
    level: Reduce<'w, Level>,
}

#[system]
fn raise(_: Entity, _sums: Sums) {} //~ ECS07 | `_sums.level` | `#[resource]`

fn main() {}
