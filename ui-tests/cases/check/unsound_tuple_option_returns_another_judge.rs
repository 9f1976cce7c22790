use ecs::__private::judge;
use ecs::prelude::*;

#[component]
struct Body;

fn none((): ()) -> ([f32; 0], [f32; 0]) {
    ([], [])
}

#[tuple(Body, Body, init = return judge::<u8, (), (), (), 0>(|_, _| 0, |_, _| true, |_| (), |_| (), none, none))] //~ E0308
struct Contact(String);

fn main() {}
