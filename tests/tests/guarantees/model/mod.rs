//! The whole world against a slow and obvious one, with panics injected into user code.
//!
//! `ECS_MODEL_OPERATIONS` sets how many operations to try.

mod data;
mod draws;
mod game;
mod indexes;
mod look;
mod obvious;
mod operations;
mod relations;
mod trees;
mod trial;
mod witness;

use std::cell::RefCell;

use proptest::test_runner::TestRunner;

use self::operations::{LONGEST_HISTORY, Route, history};
use self::trial::{Tally, Trial};
use self::witness::Site;

#[test]
fn the_world_agrees_with_an_obvious_one_and_drops_each_value_once() {
    let wanted: usize = std::env::var("ECS_MODEL_OPERATIONS").map_or(5_000, |text| {
        text.parse().expect("`ECS_MODEL_OPERATIONS` is a number")
    });
    // Histories are half the longest on average, and the extra ones cover bad luck.
    let cases = wanted / (LONGEST_HISTORY / 2) * 21 / 20 + 20;
    let tally = RefCell::new(Tally::default());
    let mut runner = TestRunner::new(ecs_tests::seeded(cases.try_into().expect("not too many")));
    let outcome = runner.run(&history(), |steps| {
        Trial::run(&steps, &mut tally.borrow_mut());
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }

    let tally = tally.into_inner();
    println!("{tally:#?}");
    assert!(tally.operations >= wanted);
    assert!(tally.restores > 0 && tally.pairs > 0 && tally.refusals > 0);
    assert!(tally.answers > 0 && tally.redraws > 0 && tally.removals > 0);
    assert!(tally.links > 0 && tally.revisits > 0 && tally.cascades > 0 && tally.indexed > 0);
    assert!(tally.branches > 0 && tally.clones > 0 && tally.cloned_links > 0 && tally.moves > 0);
    assert!(tally.copies.keys().eq(Route::ALL));
    for site in [
        Site::Drop,
        Site::Clone,
        Site::Default,
        Site::Hook,
        Site::Pairing,
        Site::System,
        Site::Iterator,
        Site::Merge,
        Site::Index,
        Site::Hash,
        Site::Encode,
        Site::Decode,
    ] {
        assert!(
            tally.panics.contains_key(&site),
            "nothing panicked in {site:?}"
        );
    }
}
