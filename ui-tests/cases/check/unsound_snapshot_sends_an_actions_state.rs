use ecs::prelude::*;

#[derive(Clone, Default)]
struct Local(std::rc::Rc<()>);

#[solver_action]
impl Local {
    fn update(&self) {}
}

solver! { Game { on_jobs_complete { Local } } }

fn send(_: impl Send) {}

fn main() {
    let mut world = World::new();
    let game = Game::new(&mut world).unwrap();
    send(game.snapshot(&world).unwrap()); //~ ActionStateThatIsNotSend
}
