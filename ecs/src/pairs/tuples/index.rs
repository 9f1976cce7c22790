//! An index of a tuple's pairs, sorted by member ids.
//!
//! A recheck compares all the pairs that it found with the existing ones. In a hash map each would be a
//! cache miss, whereas two sorted lists are read from end to end.

use core::hint::select_unpredictable;

use crate::pairs::edges::adjacency::{GONE, Position};
use crate::pairs::edges::members::MemberId;
use crate::storage::radix::radix_sort;

/// An ordered pair of member ids, packed into one number. Codes sort by the higher id, so those of a new
/// member come last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PairCode(u64);

impl PairCode {
    #[inline(always)]
    pub(super) fn of([a, b]: [MemberId; 2]) -> Self {
        let (a, b) = (a.index() as u64, b.index() as u64);
        Self(a.max(b) << 32 | a.min(b) << 1 | u64::from(a > b))
    }

    /// The lower id and then the higher.
    #[inline(always)]
    pub(super) fn sorted_ids(self) -> [MemberId; 2] {
        [self.0 as u32 >> 1, (self.0 >> 32) as u32].map(MemberId::at)
    }

    #[inline(always)]
    pub(super) fn pair(self) -> [MemberId; 2] {
        let [low, high] = self.sorted_ids();
        select_unpredictable(self.0 & 1 == 0, [low, high], [high, low])
    }
}

/// Sorts codes whose ids are all below `id_bound`, with `spare` as a buffer.
pub(super) fn sort(codes: &mut Vec<PairCode>, spare: &mut Vec<PairCode>, id_bound: usize) {
    let id_bits = id_bound.next_power_of_two().ilog2();
    // Close the gap between the two ids during the sort, so that it takes fewer passes.
    let low_bits = id_bits + 1;
    let low = (1 << low_bits) - 1;
    codes
        .iter_mut()
        .for_each(|code| code.0 = code.0 >> 32 << low_bits | code.0 & low);
    radix_sort(codes, spare, id_bits + low_bits, |code| code.0);
    codes
        .iter_mut()
        .for_each(|code| code.0 = code.0 >> low_bits << 32 | code.0 & low);
}

/// Invariant: `codes` is strictly ascending, and `positions[i]` is the position of the link of
/// `codes[i]`. It is [`GONE`] for the `stale` entries whose links have ended, which wait to be swept.
#[derive(Default)]
pub(super) struct PairIndex {
    codes: Vec<PairCode>,
    positions: Vec<Position>,
    stale: usize,
}

impl PairIndex {
    /// The index of links with these `codes`, whose ids are below `id_bound`. It holds the invariant
    /// unless a code comes twice.
    pub(super) fn of(codes: impl Iterator<Item = PairCode>, id_bound: usize) -> Self {
        let id_bits = id_bound.next_power_of_two().ilog2();
        let mut entries: Vec<_> = codes.zip(0..).collect();
        let packed = |(code, _): &(PairCode, Position)| {
            code.0 >> 32 << (id_bits + 1) | code.0 & u64::from(u32::MAX)
        };
        radix_sort(&mut entries, &mut Vec::new(), 2 * id_bits + 1, packed);
        let (codes, positions) = entries.into_iter().unzip();
        Self {
            codes,
            positions,
            stale: 0,
        }
    }

    pub(super) fn codes(&self) -> impl Iterator<Item = PairCode> {
        let entries = self.codes.iter().zip(&self.positions);
        entries.filter_map(|(code, position)| (*position != GONE).then_some(*code))
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.codes.reserve_exact(more);
        self.positions.reserve_exact(more);
    }

    pub(super) fn position(&self, code: PairCode) -> Option<Position> {
        Some(self.positions[self.codes.binary_search(&code).ok()?]).filter(|it| *it != GONE)
    }

    /// Removes a pair that is indexed.
    pub(super) fn remove(&mut self, code: PairCode) {
        let entry = self.codes.binary_search(&code);
        self.positions[entry.expect("every link is indexed")] = GONE;
        self.stale += 1;
    }

    /// Removes the indexed codes from `found`, which is sorted and has no code below `first`. Calls
    /// `ends` with each indexed pair from `first` on that `found` lacks, and removes it if that says so.
    #[inline]
    pub(super) fn subtract(
        &mut self,
        found: &mut Vec<PairCode>,
        first: PairCode,
        mut ends: impl FnMut(PairCode, Position) -> bool,
    ) {
        let start = self.codes.partition_point(|code| *code < first);
        if self.stale > 0 {
            self.sweep(start, |position| position);
        }
        let (codes, mut next, mut kept) = (&mut found[..], 0, 0);
        for (&known, position) in self.codes[start..].iter().zip(&mut self.positions[start..]) {
            loop {
                match codes.get(next) {
                    Some(&code) if code == known => next += 1,
                    Some(&code) if code < known => {
                        codes[kept] = code;
                        (next, kept) = (next + 1, kept + 1);
                        continue;
                    }
                    _ if ends(known, *position) => {
                        *position = GONE;
                        self.stale += 1;
                    }
                    _ => {}
                }
                break;
            }
        }
        found.drain(kept..next);
    }

    /// Merges in `new`, which is sorted and is what [`subtract`](Self::subtract) has left.
    pub(super) fn insert(&mut self, new: &[(PairCode, Position)]) {
        let mut old = self.codes.len();
        self.codes.resize(old + new.len(), PairCode::default());
        self.positions.resize(old + new.len(), 0);
        let (codes, positions) = (&mut self.codes[..], &mut self.positions[..]);
        for (before, &(code, position)) in new.iter().enumerate().rev() {
            let end = old;
            old = codes[..end]
                .iter()
                .rposition(|it| *it < code)
                .map_or(0, |it| it + 1);
            codes.copy_within(old..end, old + before + 1);
            positions.copy_within(old..end, old + before + 1);
            (codes[old + before], positions[old + before]) = (code, position);
        }
    }

    /// Replaces each position `p` with `moves[p]`.
    pub(super) fn renumber(&mut self, moves: &[Position]) {
        self.sweep(0, |position| {
            moves.get(position as usize).copied().unwrap_or(GONE)
        });
    }

    /// Drops the stale entries from `start` on, and gives the others the positions that `moved` says.
    #[inline]
    fn sweep(&mut self, mut start: usize, moved: impl Fn(Position) -> Position) {
        let (codes, positions) = (&mut self.codes[..], &mut self.positions[..]);
        let mut kept = start;
        while start < positions.len() {
            let follows = |position: &mut Position| {
                *position = moved(*position);
                (*position != GONE).then_some(())
            };
            let staying = start..start + positions[start..].iter_mut().map_while(follows).count();
            codes.copy_within(staying.clone(), kept);
            positions.copy_within(staying.clone(), kept);
            (start, kept) = (staying.end + 1, kept + staying.len());
        }
        self.stale -= self.codes.len() - kept;
        self.codes.truncate(kept);
        self.positions.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_of_any_width_keep_their_ids_and_sort_as_numbers() {
        for id_bound in [2, 255, 256, 70_000, 1 << 31] {
            let id = |seed: u64| {
                MemberId::at((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) % id_bound) as u32)
            };
            for len in [3, 300, 5000] {
                let pairs = Vec::from_iter((0..len).map(|seed| [id(seed), id(seed * seed + 1)]));
                let mut codes = Vec::from_iter(pairs.iter().copied().map(PairCode::of));
                assert!(codes.iter().map(|code| code.pair()).eq(pairs));
                let mut expected = codes.clone();
                expected.sort_unstable();
                sort(&mut codes, &mut Vec::new(), id_bound as usize);
                assert!(codes == expected, "{len} codes with ids below {id_bound}");
            }
        }
    }
}
