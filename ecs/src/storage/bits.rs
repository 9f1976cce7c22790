//! A set of positions.

use core::ops::Range;

const WORD: usize = u64::BITS as usize;

/// One bit for each position. An empty set is searched and cleared in constant time.
#[derive(Clone, Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
    /// The words from here on are zero.
    used: usize,
}

impl BitSet {
    pub(crate) fn is_empty(&self) -> bool {
        self.used == 0
    }

    #[inline]
    pub(crate) fn contains(&self, position: usize) -> bool {
        let word = self.words.get(position / WORD);
        word.is_some_and(|word| word >> (position % WORD) & 1 == 1)
    }

    #[inline]
    pub(crate) fn insert(&mut self, position: usize) {
        *self.word(position / WORD) |= 1 << (position % WORD);
    }

    #[inline]
    pub(crate) fn insert_all(&mut self, mut positions: Range<usize>) {
        while !positions.is_empty() {
            let offset = positions.start % WORD;
            let count = positions.len().min(WORD - offset);
            *self.word(positions.start / WORD) |= u64::MAX >> (WORD - count) << offset;
            positions.start += count;
        }
    }

    /// The lowest position in the set that is within `positions`.
    #[inline]
    pub(crate) fn first_in(&self, positions: Range<usize>) -> Option<usize> {
        let words = &self.words[..self.used.min(positions.end.div_ceil(WORD))];
        let mut index = positions.start / WORD;
        let mut word = words.get(index)? & u64::MAX << (positions.start % WORD);
        while word == 0 {
            index += 1;
            word = *words.get(index)?;
        }
        Some(index * WORD + word.trailing_zeros() as usize).filter(|it| *it < positions.end)
    }

    pub(crate) fn clear(&mut self) {
        self.words[..self.used].fill(0);
        self.used = 0;
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.words.truncate(self.used);
        self.words.shrink_to_fit();
    }

    #[inline]
    fn word(&mut self, index: usize) -> &mut u64 {
        if index >= self.used {
            self.used = index + 1;
            if self.used > self.words.len() {
                self.words.resize(self.used, 0);
            }
        }
        &mut self.words[index]
    }
}
