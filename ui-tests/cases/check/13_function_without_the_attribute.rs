use ecs::prelude::*;

fn plain() {}

solver! { Game { jobs { plain } } } //~ function `plain`

fn main() {}
