//! What the test programs of this package share.

#[cfg(doctest)]
mod docs;
mod probes;

use ecs::Executor;

pub use self::probes::{Log, Rendezvous, Token, Tokens, panic_of, sorted, with_threads};

/// Calls `run` on every executor, in pools of 1, 2 and 8 threads, and gives the one result.
///
/// # Panics
/// If the results differ.
pub fn on_every_executor<T: PartialEq + std::fmt::Debug + Send>(
    run: impl Fn(Executor) -> T + Sync,
) -> T {
    let expected = run(Executor::Serial);
    for threads in [1, 2, 8] {
        for executor in [Executor::Serial, Executor::Parallel, Executor::Auto] {
            assert_eq!(
                with_threads(threads, || run(executor)),
                expected,
                "{executor:?} on {threads} threads"
            );
        }
    }
    assert_eq!(
        run(Executor::Parallel),
        expected,
        "called from outside the pool"
    );
    expected
}

/// Settings for a property test that tries the same `cases` on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config {
        cases,
        rng_seed: RngSeed::Fixed(0x0ec5),
        failure_persistence: None,
        ..Config::default()
    }
}
