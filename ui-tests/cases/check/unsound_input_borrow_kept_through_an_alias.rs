use ecs::prelude::*;

trait Forever {
    type Static;
}

impl Forever for &str {
    type Static = &'static str;
}

type In<'w, T> = ecs::In<'w, <T as Forever>::Static>;

#[resource]
struct Kept(&'static str);

#[system] //~ E0521
fn keep(text: In<&str>, mut kept: ResMut<Kept>) {
    kept.0 = *text;
}

fn main() {}
