//! What the broad phase knows of the things that it pairs.

use crate::storage::paged::Vacancy;

/// A number that the owner of a broad phase gives to each of its members. Arrays are indexed by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProxyId(u32);

impl Vacancy for ProxyId {
    const VACANT: Self = Self::NONE;
}

impl ProxyId {
    pub(crate) const NONE: Self = Self(u32::MAX);

    #[inline]
    pub(crate) const fn at(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }
}

/// All that the broad phase knows of a member: its box, with no NaN, and the hash of its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Proxy<const N: usize> {
    pub(super) min: [f32; N],
    pub(super) max: [f32; N],
    pub(super) key: u32,
}

impl<const N: usize> Proxy<N> {
    pub(super) const BLANK: Self = Self {
        min: [0.0; N],
        max: [0.0; N],
        key: 0,
    };

    /// `None` for a box that overlaps nothing: one that has a NaN, or whose `min` is above its `max`.
    #[inline]
    pub(crate) fn new((min, max): ([f32; N], [f32; N]), key: u32) -> Option<Self> {
        let is_box = (0..N).fold(true, |all, d| all & (min[d] <= max[d]));
        is_box.then_some(Self { min, max, key })
    }

    /// Whether the key hashes are equal and the boxes touch or overlap. The test has no branch to
    /// mispredict.
    #[inline(always)]
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        (0..N).fold(self.key == other.key, |all, d| {
            all & (self.min[d] <= other.max[d]) & (other.min[d] <= self.max[d])
        })
    }
}

/// A member in a grid.
#[derive(Clone, Copy)]
pub(super) struct GridEntry<const N: usize> {
    pub(super) proxy: Proxy<N>,
    pub(super) id: ProxyId,
    pub(super) bucket: u32,
}
