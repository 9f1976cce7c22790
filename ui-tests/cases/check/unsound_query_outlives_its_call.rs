use ecs::prelude::*;

#[component]
struct Health(u32);

#[resource]
struct Kept(Option<Query<'static, &'static mut Health>>);

#[system] //~ E0521
fn keep(healths: Query<'static, &'static mut Health>, mut kept: ResMut<Kept>) {
    kept.0 = Some(healths);
}

fn main() {}
