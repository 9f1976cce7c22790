//! The correct programs that are nearest to ECS18 and ECS19.

use ecs::prelude::*;

#[condition]
fn above<const LEVEL: u32>() -> bool {
    true
}

#[system]
fn react() {}

// Its `on_start` joins the solver's, outside the `when`.
schedule! { Intro { on_start { on_enter(above::<0>) { react } } } }
schedule! { Shared { react } }
schedule! { Left { Shared } }
schedule! { Right { Shared } }

solver! {
    Game {
        jobs {
            when(above::<0>) { Intro, on_enter(above::<1>) { Left } },
            on_enter(above::<0>) { when(above::<0>) { Right.again() } },
        }
    }
}

#[contract]
trait Base {}
#[contract(extends(Base))]
trait Holds<T> {}
#[contract(extends(Base, Holds<T>))]
trait Keeps<T> {}
#[contract(extends(Holds<u8>, Keeps<u8>))]
trait Diamond {}

#[component(implements(Diamond))]
struct Gem;

impl Base for Gem {}
impl Holds<u8> for Gem {}
impl Keeps<u8> for Gem {}
impl Diamond for Gem {}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.spawn(Gem);
    assert_eq!(world.query::<Each<&dyn Base>>().single()?.count(), 1);
    Game::new(&mut world)?.update(&mut world)?;
    Ok(())
}
