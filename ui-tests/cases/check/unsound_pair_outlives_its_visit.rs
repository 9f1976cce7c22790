use ecs::prelude::*;

#[component]
struct Body;

#[tuple(Body, Body)]
#[derive(Default)]
struct Contact;

#[system]
fn hoard(mut pairs: Pairs<&Contact, &mut Body, ()>) {
    let mut bodies = Vec::new();
    pairs.for_each(|_, body, ()| bodies.push(body)); //~ E0521
}

fn main() {}
