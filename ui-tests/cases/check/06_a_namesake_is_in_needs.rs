use ecs::prelude::*;

mod moon {
    #[ecs::resource]
    pub struct Wind;
}

#[resource]
struct Wind;

#[system]
fn sail(_wind: Res<Wind>) {}

solver! { Game { needs(moon::Wind) jobs { sail } } } //~ ECS06 | `sail` | ::Wind`

fn main() {}
