//! Items that are linked to their holders.

use crate::Checksum;
use fastrand::Rng;

/// The number of items. Each weighs as much as its own number.
pub const ITEMS: u32 = 100_000;
/// The number of holders, where there is more than one.
pub const HOLDERS: usize = 10_000;

/// What becomes of the items when their holder is despawned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// They are despawned too.
    Despawned,
    /// They lose their link.
    Unlinked,
}

/// Each of `items`, with one of `holders` that is chosen at random.
pub fn assign<E: Copy>(items: &[E], holders: &[E]) -> Vec<(E, E)> {
    let mut rng = Rng::with_seed(10);
    let assign = |item: &E| (*item, holders[rng.usize(..holders.len())]);
    items.iter().map(assign).collect()
}

/// The digest of a number of links, and of some weights or loads in any order.
pub fn digest(links: usize, weights: impl IntoIterator<Item = u32>) -> Checksum {
    let weights = weights.into_iter().map(|it| Checksum::of(it.into()));
    Checksum::of(links as u64).then(weights.sum())
}
