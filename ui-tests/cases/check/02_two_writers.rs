use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[system]
fn drag(_velocity: &mut Velocity) {}

solver! {
    Game {
        jobs {
            parallel {
                fall,
                drag, //~ ECS02 | `fall` and `drag` | both write `Velocity` | `drag.after(fall)`
            }
        }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    game.disable::<drag>();
    Ok(game.update(&mut world)?)
}
