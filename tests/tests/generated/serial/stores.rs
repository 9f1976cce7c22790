//! The links and the indexes of the serial model. They use nothing of `ecs`.

use std::collections::BTreeMap;

use crate::support::{KEYS, RADIUS, point, sum};

/// The links of one relation, between rows.
#[derive(Default)]
pub struct Relation {
    /// For each source, its targets and their data, oldest first.
    targets: BTreeMap<usize, Vec<(usize, u64)>>,
    sources: BTreeMap<usize, Vec<usize>>,
}

impl Relation {
    pub fn targets(&self, source: usize) -> &[(usize, u64)] {
        self.targets.get(&source).map_or(&[], |it| it)
    }

    /// The sum of the data of the links to `target`.
    pub fn incoming(&self, target: usize) -> u64 {
        let sources = self.sources.get(&target).into_iter().flatten();
        let links = sources.flat_map(|it| self.targets(*it));
        sum(links.filter(|it| it.0 == target).map(|it| it.1))
    }

    pub fn count(&self) -> usize {
        self.targets.values().map(Vec::len).sum()
    }

    /// Links two rows with this data, or unlinks them.
    pub fn set(&mut self, source: usize, target: usize, data: Option<u64>) {
        let targets = self.targets.entry(source).or_default();
        let sources = self.sources.entry(target).or_default();
        match (targets.iter().position(|it| it.0 == target), data) {
            (Some(at), Some(data)) => targets[at].1 = data,
            (None, Some(data)) => {
                targets.push((target, data));
                sources.push(source);
            }
            (_, None) => {
                targets.retain(|it| it.0 != target);
                sources.retain(|it| *it != source);
            }
        }
    }

    pub fn despawn(&mut self, row: usize) {
        for (target, _) in self.targets.remove(&row).unwrap_or_default() {
            self.set(row, target, None);
        }
        for source in self.sources.remove(&row).unwrap_or_default() {
            self.set(source, row, None);
        }
    }
}

/// An index at one moment: the hashes of the terms of its entities.
#[derive(Default)]
pub struct Indexed {
    hashes: Vec<u64>,
    counts: [u64; KEYS as usize],
}

impl Indexed {
    pub fn new(hashes: Vec<u64>) -> Self {
        let mut counts = [0; KEYS as usize];
        (hashes.iter()).for_each(|it| counts[(it % KEYS) as usize] += 1);
        Self { hashes, counts }
    }

    /// How many share the key of `hash`.
    pub fn count(&self, hash: u64) -> u64 {
        self.counts[(hash % KEYS) as usize]
    }

    /// The sum of those near the point of `hash`.
    pub fn around(&self, hash: u64) -> u64 {
        let is_near = |other: &u64| {
            let ([x, y], [u, v]) = (point(hash), point(*other));
            (x - u) * (x - u) + (y - v) * (y - v) <= RADIUS * RADIUS
        };
        sum(self.hashes.iter().copied().filter(is_near))
    }
}
