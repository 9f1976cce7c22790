use ecs::prelude::*;

#[component]
struct Velocity(f32);

#[configuration]
struct Gravity(f32);

struct Canvas(Vec<u8>);

#[system]
fn fall(_velocity: &mut Velocity) {}

#[solver_action]
fn paint(_canvas: InMut<Canvas>) {}

solver! {
    Game {
        needs(Gravity)
        job { fall } //~ ECS13 | `jobs`
        group graphics(&mut Canvas) { paint }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut game = Game::new(&mut world, Gravity(1.0))?;
    Ok(game.graphics(&mut world, &mut Canvas(Vec::new()))?)
}
