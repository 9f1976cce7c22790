use ecs::prelude::*;

struct Frame<'a>(&'a str);

#[resource]
struct Kept(&'static str);

#[system]
fn keep(frame: InMut<Frame<'static>>, mut kept: ResMut<Kept>) {
    kept.0 = frame.0;
}

schedule! { Inner(&'static mut Frame<'_>) { keep } } //~ E0521
solver! { Game { needs(Kept) jobs(&mut Frame<'_>) { Inner } } }

fn main() {}
