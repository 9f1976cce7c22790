use ecs::prelude::*;

#[resource(default)]
#[derive(Default)]
struct Level(u32);

#[derive(SystemParam)]
struct Wrapper<P>(P);

#[system] //~ borrowed data escapes
fn keep(wrapper: Wrapper<Res<'static, Level>>) {
    let _kept: &'static Level = wrapper.0.into_inner();
}

fn main() {}
