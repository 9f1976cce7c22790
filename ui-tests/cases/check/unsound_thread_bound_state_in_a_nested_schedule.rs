use ecs::prelude::*;
use std::rc::Rc;

#[derive(Default)]
struct Screen(Rc<u8>);

#[solver_action]
impl Screen {
    fn update(&mut self) {}
}

schedule! { Inner { Screen } }
schedule! { Outer { Inner } }
solver! { Game { on_jobs_complete { Outer } } }

fn send(_: impl Send) {}

fn main() {
    send(Game::new(&mut World::new()).unwrap()); //~ cannot be sent between threads
}
