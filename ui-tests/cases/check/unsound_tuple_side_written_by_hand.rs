use ecs::prelude::*;

#[component]
struct Body;

struct Unlisted;

impl ecs::__private::Side for Unlisted { //~ E0200
    type Terms = Option<&'static Body>;
}

fn main() {}
