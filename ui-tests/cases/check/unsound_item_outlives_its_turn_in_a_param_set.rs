use ecs::prelude::*;

#[component]
struct Health(u32);

#[system]
fn stale(mut set: ParamSet<(Query<&Health>, &mut World)>) {
    let health = set.p0().single().unwrap();
    set.p1().clear(); //~ E0499
    println!("{}", health.0);
}

fn main() {}
