//! A solver is `Send` unless an action's state is not, however deeply that is nested.

use ecs::prelude::*;

#[system]
fn idle() {}

#[solver_action]
fn report() {}

#[derive(Default)]
struct Window(std::rc::Rc<u32>);

#[solver_action]
impl Window {
    fn update(&mut self, _frame: In<std::cell::Cell<u32>>) {}
}

schedule! { Present(&std::cell::Cell<u32>) { Window } }
solver! { Local { group present(std::cell::Cell<u32>) { Present } } }
solver! { Movable { jobs { idle } on_jobs_complete { report } } }

struct Is<T>(T);
impl<T: Send> Is<T> {
    const SEND: bool = true;
}
trait Otherwise {
    const SEND: bool = false;
}
impl<T> Otherwise for Is<T> {}

fn main() {
    assert_eq!([Is::<Local>::SEND, Is::<Movable>::SEND], [false, true]);
}
