//! What `Random` has given. The values cannot be foretold, but which of them are equal can.

use std::collections::{BTreeMap, BTreeSet};

use ecs::Entity;

/// All that a stream depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stream {
    pub era: usize,
    pub seed: u64,
    pub rolls: u32,
    /// `None` for the system that is called once.
    pub entity: Option<Entity>,
}

#[derive(Default)]
pub struct Draws {
    by_stream: BTreeMap<Stream, u64>,
    /// The values of each era.
    values: BTreeSet<(usize, u64)>,
}

impl Draws {
    /// Requires the old value of a known stream, and a new value of any other. Tells whether it was known.
    pub fn check(&mut self, stream: Stream, value: u64) -> bool {
        let old = self.by_stream.insert(stream, value);
        let is_new = self.values.insert((stream.era, value));
        assert!(old.map_or(is_new, |old| old == value), "{stream:?}");
        old.is_some()
    }
}
