//! Makes contenders of solvers.

use ecs::prelude::*;
use workloads::{Contender, Trial};

/// One contender for each executor. `Auto` is first, so it is the one set against the peers.
pub fn on_each<S: 'static>(
    setup: impl Fn(Executor) -> Trial<S> + Copy + 'static,
) -> [Contender; 3] {
    [
        ("Auto", Executor::Auto),
        ("Serial", Executor::Serial),
        ("Parallel", Executor::Parallel),
    ]
    .map(|(name, executor)| Contender::ours(name, move || setup(executor)))
}

/// A trial whose state is `$world`, and whose frame is an update of a new `$solver`.
macro_rules! solved {
    ($solver:ident $(($($need:expr),*))?, $world:expr, $executor:expr, $checksum:expr) => {{
        let mut world: World = $world;
        let mut solver = $solver::new(&mut world $($(, $need)*)?).expect("it has what it needs");
        solver.set_executor($executor);
        workloads::Trial::new(
            world,
            move |world| solver.update(world).expect("no system fails"),
            |world| $checksum(&*world),
        )
    }};
}
pub(crate) use solved;
