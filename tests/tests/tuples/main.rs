//! Kinds, contracts and tuples: `docs/contracts.md` and `docs/tuples.md`.

mod bad_input;
mod basics;
mod boxes;
mod constraints;
mod contracts;
mod declarations;
mod kinds;
mod model;
mod refusals;
mod threads;

use std::sync::{Condvar, Mutex};
use std::time::Duration;

/// Shows that two pieces of work run at once: each waits here for the other.
#[derive(Default)]
struct Meeting(Mutex<u32>, Condvar);

impl Meeting {
    /// Panics if nobody else comes.
    fn attend(&self) {
        let mut present = self.0.lock().unwrap();
        *present += 1;
        self.1.notify_all();
        let alone = |present: &mut u32| *present < 2;
        let wait = self
            .1
            .wait_timeout_while(present, Duration::from_secs(60), alone);
        assert!(!wait.unwrap().1.timed_out(), "the two did not overlap");
    }
}

fn on_threads<R: Send>(threads: usize, run: impl FnOnce() -> R + Send) -> R {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
    pool.build().unwrap().install(run)
}

fn panics<R>(run: impl FnOnce() -> R) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err()
}
