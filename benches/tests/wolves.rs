//! The comparison of mean populations tells a wrong model from a right one.

use harness::{Row, verified};
use workloads::wolves::Meadow;
use workloads::{Contender, Side};

/// Sets hecs on `meadow` against the plain form on the published one.
fn compare(meadow: Meadow) -> anyhow::Result<()> {
    let is_plain = |it: &Contender| it.label.side == Side::Plain;
    let is_hecs = |it: &Contender| it.label.library == "hecs";
    let row = Row::new("wolves", "")
        .with(peers::wolves(Meadow::PUBLISHED).into_iter().find(is_plain))
        .with(peers::wolves(meadow).into_iter().find(is_hecs))
        .compared_by_means(100);
    verified(&row).map(drop)
}

#[test]
fn the_same_rules_agree() {
    compare(Meadow::PUBLISHED).unwrap();
}

#[test]
fn wolves_that_starve_a_step_early_are_refused() {
    let mut meadow = Meadow::PUBLISHED;
    meadow.wolves.least = 1.0;
    let message = format!("{:#}", compare(meadow).unwrap_err());
    assert!(message.contains("`hecs serial` has a mean"), "{message}");
}

#[test]
fn sheep_that_breed_a_tenth_less_are_refused() {
    let mut meadow = Meadow::PUBLISHED;
    meadow.sheep.fertility *= 0.9;
    assert!(compare(meadow).is_err());
}
