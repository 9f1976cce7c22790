//! The pairs of a ledger in the order of their slots.
//!
//! A recheck compares all the pairs that it found with those that there are. In a hash map each would
//! be a cache miss. Two sorted lists are read from end to end.

use core::hint::select_unpredictable;

use super::members::MemberId;

/// Two slots in their order. Codes sort by the higher slot, so a new member's come last.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Code(u64);

impl Code {
    #[inline(always)]
    pub(super) fn of([a, b]: [MemberId; 2]) -> Self {
        let (a, b) = (a.index() as u64, b.index() as u64);
        Self(a.max(b) << 32 | a.min(b) << 1 | u64::from(a > b))
    }

    /// The lower slot and the higher.
    #[inline(always)]
    pub(super) fn members(self) -> [MemberId; 2] {
        [self.0 as u32 >> 1, (self.0 >> 32) as u32].map(MemberId::at)
    }

    #[inline(always)]
    pub(super) fn slots(self) -> [MemberId; 2] {
        let [low, high] = self.members();
        select_unpredictable(self.0 & 1 == 0, [low, high], [high, low])
    }
}

/// Sorts codes whose slots are all below `slots`. Many are sorted digit by digit, through `spare`.
pub(super) fn sort(codes: &mut Vec<Code>, spare: &mut Vec<Code>, slots: usize) {
    const FEW: usize = 256;
    const WIDEST: u32 = 12;
    if !(FEW..u32::MAX as usize).contains(&codes.len()) {
        return codes.sort_unstable();
    }
    let slot_bits = slots.next_power_of_two().ilog2();
    let bits = 2 * slot_bits + 1;
    let passes = bits.div_ceil(WIDEST.min(codes.len().ilog2()));
    let width = bits.div_ceil(passes);
    let mut places = [0u32; 1 << WIDEST];
    spare.reserve_exact(codes.capacity().saturating_sub(spare.len()));
    spare.resize(codes.len(), Code::default());
    // The gap between the two slots is closed meanwhile.
    let low_bits = slot_bits + 1;
    let low = (1 << low_bits) - 1;
    codes
        .iter_mut()
        .for_each(|code| code.0 = code.0 >> 32 << low_bits | code.0 & low);
    for shift in (0..passes).map(|pass| pass * width) {
        let digit =
            |code: &Code| (code.0 >> shift) as usize & ((1 << width) - 1) & ((1 << WIDEST) - 1);
        places[..1 << width].fill(0);
        for code in &*codes {
            places[digit(code)] += 1;
        }
        let mut sum = 0;
        for place in &mut places[..1 << width] {
            sum += core::mem::replace(place, sum);
        }
        let sorted = &mut spare[..];
        for code in &*codes {
            let place = &mut places[digit(code)];
            sorted[*place as usize] = *code;
            *place += 1;
        }
        core::mem::swap(codes, spare);
    }
    codes
        .iter_mut()
        .for_each(|code| code.0 = code.0 >> low_bits << 32 | code.0 & low);
}

/// The position of a link.
pub(super) type Position = u32;

/// Invariant: the codes rise, and each has the position of its link beside it.
#[derive(Clone, Default)]
pub(super) struct PairIndex {
    codes: Vec<Code>,
    positions: Vec<Position>,
}

impl PairIndex {
    /// Where a link that is removed goes.
    pub(super) const GONE: Position = Position::MAX;

    pub(super) fn codes(&self) -> &[Code] {
        &self.codes
    }

    pub(super) fn reserve(&mut self, more: usize) {
        self.codes.reserve_exact(more);
        self.positions.reserve_exact(more);
    }

    pub(super) fn position(&self, code: Code) -> Option<usize> {
        Some(self.positions[self.codes.binary_search(&code).ok()?] as usize)
    }

    /// Takes the codes that it has out of `found`, which is sorted. From the code `first` on, it calls
    /// `missed` with each pair that it has and `found` lacks. No code in `found` is lower.
    #[inline]
    pub(super) fn subtract(
        &self,
        found: &mut Vec<Code>,
        first: Code,
        mut missed: impl FnMut(Code, Position),
    ) {
        let start = self.codes.partition_point(|code| *code < first);
        let (codes, mut next, mut kept) = (&mut found[..], 0, 0);
        for (&known, &position) in self.codes[start..].iter().zip(&self.positions[start..]) {
            loop {
                match codes.get(next) {
                    Some(&code) if code == known => next += 1,
                    Some(&code) if code < known => {
                        codes[kept] = code;
                        (next, kept) = (next + 1, kept + 1);
                        continue;
                    }
                    _ => missed(known, position),
                }
                break;
            }
        }
        found.drain(kept..next);
    }

    /// Adds pairs that it does not have, which are sorted.
    pub(super) fn insert(&mut self, new: &[(Code, Position)]) {
        let mut old = self.codes.len();
        self.codes.resize(old + new.len(), Code::default());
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

    /// Follows the links, each of which went to the position that `moves` has at its old one.
    pub(super) fn renumber(&mut self, moves: &[Position]) {
        let (codes, positions) = (&mut self.codes[..], &mut self.positions[..]);
        let (mut start, mut kept) = (0, 0);
        while start < positions.len() {
            let follows = |position: &mut Position| {
                *position = moves[*position as usize];
                (*position != Self::GONE).then_some(())
            };
            let staying = start..start + positions[start..].iter_mut().map_while(follows).count();
            codes.copy_within(staying.clone(), kept);
            positions.copy_within(staying.clone(), kept);
            (start, kept) = (staying.end + 1, kept + staying.len());
        }
        self.codes.truncate(kept);
        self.positions.truncate(kept);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn codes_of_any_width_keep_their_slots_and_sort_as_numbers() {
        for slots in [2, 255, 256, 70_000, 1 << 31] {
            let slot =
                |seed: u64| MemberId::at((seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) % slots) as u32);
            for len in [3, 300, 5000] {
                let pairs =
                    Vec::from_iter((0..len).map(|seed| [slot(seed), slot(seed * seed + 1)]));
                let mut codes = Vec::from_iter(pairs.iter().copied().map(Code::of));
                assert!(codes.iter().map(|code| code.slots()).eq(pairs));
                let mut expected = codes.clone();
                expected.sort_unstable();
                sort(&mut codes, &mut Vec::new(), slots as usize);
                assert!(codes == expected, "{len} codes of {slots} slots");
            }
        }
    }
}
