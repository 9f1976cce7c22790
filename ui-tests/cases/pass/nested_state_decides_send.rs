//! A solver is `Send` only if the state of every action is, however deeply that is nested.

use std::marker::PhantomData;
use std::rc::Rc;

use ecs::prelude::*;

#[derive(Default)]
struct Screen(PhantomData<Rc<u8>>);

#[solver_action]
impl Screen {
    fn update(&mut self) {}
}

#[solver_action]
fn report() {}

schedule! { Inner { Screen } }
schedule! { Outer { report, repeat(2) { Inner } } }
schedule! { Plain { report } }
solver! { Bound { on_jobs_complete { Outer } } }
solver! { Free { on_jobs_complete { Plain } } }

/// Its inherent constant wins where `T` is `Send`.
struct Probe<T>(PhantomData<T>);

impl<T: Send> Probe<T> {
    const SEND: bool = true;
}

trait NotSend {
    const SEND: bool = false;
}

impl<T> NotSend for Probe<T> {}

fn main() {
    assert_eq!([Probe::<Bound>::SEND, Probe::<Free>::SEND], [false, true]);
}
