use ecs::prelude::*;

mod ships {
    #[ecs::component]
    #[derive(serde::Serialize, serde::Deserialize)]
    pub struct Speed(pub f32);
}

mod winds {
    #[ecs::component]
    #[derive(serde::Serialize, serde::Deserialize)]
    pub struct Speed(pub f32);
}

#[system]
fn drift(ship: &mut ships::Speed, wind: &winds::Speed) {
    ship.0 += wind.0;
}

solver! {
    Game {
        stores(winds::Speed) //~ ECS21 | `Speed` in saves | name = ".."
        jobs { drift }
    }
}

fn main() {}
