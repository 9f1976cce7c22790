use ecs::prelude::*;

#[system]
fn look(_senses: Sensess) {} //~ cannot find type `Sensess`

solver! { Game { jobs { look } } }

fn main() {}
