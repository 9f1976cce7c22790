use ecs::prelude::*;

#[component]
struct Position(f32);

#[tuple(Position, Position, bounds = (|a| ([a.0], [a.0 + 1.0]), |b| ([b.0], [b.0 + 1.0])))]
#[derive(Default)]
struct Near;

#[system]
fn repel(_pairs: Pairs<&Near, &Position, &Position>) {}

solver! { Game { jobs { repel } } } //~ ECS06 | `repel` | `recheck::<Near>`

fn main() {}
