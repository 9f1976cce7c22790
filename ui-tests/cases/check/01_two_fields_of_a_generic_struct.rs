use ecs::prelude::*;

#[component]
struct Health(u32);

#[derive(SystemParam)]
struct Copier<'w, A, B> {
    from: Query<'w, &'w A>,
    to: Query<'w, &'w mut B>,
}

#[system]
fn copy(_copier: Copier<Health, Health>) {} //~ ECS01 | `_copier.from` and `_copier.to` of `copy`

solver! { Game { jobs { copy } } }

fn main() {}
