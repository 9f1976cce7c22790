//! A bounding volume hierarchy over an array: a box around each *leaf*, which is a run of items, a box
//! around each eight leaves, and so on up.
//!
//! The tree has no pointers, since a node's place follows from the positions that it covers. It is
//! right for items in any order, and quick for items in [k-d order](super::kd).

use core::array;

use super::scalar::{Float, larger, smaller};

/// The children of a node. Their boxes are tested at once, with vector instructions.
pub(super) const WIDTH: usize = 8;
/// The most levels of nodes, which is enough for 2^32 items.
const MAX_DEPTH: usize = 11;

/// A box around some items, and the lowest of their ids.
#[derive(Clone, Copy)]
pub(super) struct Bounds<S, const N: usize> {
    pub(super) min: [S; N],
    pub(super) max: [S; N],
    pub(super) id: u32,
}

impl<S: Float, const N: usize> Bounds<S, N> {
    pub(super) const EMPTY: Self = Self {
        min: [S::INFINITY; N],
        max: [S::NEG_INFINITY; N],
        id: u32::MAX,
    };

    #[inline(always)]
    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: array::from_fn(|axis| smaller(self.min[axis], other.min[axis])),
            max: array::from_fn(|axis| larger(self.max[axis], other.max[axis])),
            id: self.id.min(other.id),
        }
    }
}

/// The bounds of up to [`WIDTH`] children, each in a lane.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<S, const N: usize> {
    pub(super) min: [[S; WIDTH]; N],
    pub(super) max: [[S; WIDTH]; N],
    /// A bit for each lane that has a child.
    pub(super) present: u32,
    pub(super) ids: [u32; WIDTH],
}

impl<S: Float, const N: usize> Node<S, N> {
    fn of(children: &[Bounds<S, N>]) -> Self {
        let child = |lane: usize| children.get(lane).copied().unwrap_or(Bounds::EMPTY);
        Self {
            min: array::from_fn(|axis| array::from_fn(|lane| child(lane).min[axis])),
            max: array::from_fn(|axis| array::from_fn(|lane| child(lane).max[axis])),
            present: (1 << children.len()) - 1,
            ids: array::from_fn(|lane| child(lane).id),
        }
    }
}

/// A bit for each of the first `LANES` lanes that passes `test`. It has no branch, so it vectorises.
#[inline(always)]
pub(super) fn lanes_where<const LANES: usize>(test: impl Fn(usize) -> bool) -> u32 {
    let mut mask = 0;
    for lane in 0..LANES {
        mask |= u32::from(test(lane)) << lane;
    }
    mask
}

/// The nodes of all levels. Those of level 0 have leaves as children, and the last level has one node.
#[derive(Clone)]
pub(super) struct Bvh<S, const N: usize> {
    nodes: Vec<Node<S, N>>,
    /// Where each level starts in `nodes`.
    starts: [usize; MAX_DEPTH],
    depth: usize,
}

impl<S, const N: usize> Default for Bvh<S, N> {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            starts: [0; MAX_DEPTH],
            depth: 0,
        }
    }
}

impl<S: Float, const N: usize> Bvh<S, N> {
    /// Makes this the hierarchy over leaves with these bounds, which it overwrites.
    pub(super) fn rebuild(&mut self, mut bounds: &mut [Bounds<S, N>]) {
        self.nodes.clear();
        self.depth = 0;
        while bounds.len() > usize::from(self.depth > 0) {
            self.starts[self.depth] = self.nodes.len();
            self.depth += 1;
            let count = bounds.len().div_ceil(WIDTH);
            for index in 0..count {
                let children = &bounds[index * WIDTH..bounds.len().min((index + 1) * WIDTH)];
                self.nodes.push(Node::of(children));
                bounds[index] = children.iter().copied().fold(Bounds::EMPTY, Bounds::union);
            }
            bounds = &mut bounds[..count];
        }
    }

    /// The number of levels, which is 0 if there are no leaves.
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.depth
    }

    #[inline(always)]
    pub(super) fn node(&self, level: usize, index: usize) -> &Node<S, N> {
        &self.nodes[self.starts[level] + index]
    }

    /// A search that starts at the root.
    #[inline(always)]
    pub(super) fn walk(&self) -> Walk {
        let mut pending = [0; _];
        pending[self.depth] = u8::from(self.depth > 0);
        Walk {
            pending,
            level: self.depth,
            node: 0,
        }
    }
}

/// Where a depth-first search of one [`Bvh`] stands. It starts on a level above the root.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    /// For the current node and each one above it, the children that are still to visit.
    pending: [u8; MAX_DEPTH + 1],
    level: usize,
    node: usize,
}

impl Walk {
    /// The next leaf, in ascending order. `test` gets a node, its level and its index there, and gives a
    /// bit for each child to visit.
    #[inline(always)]
    pub(super) fn next<S: Float, const N: usize>(
        &mut self,
        bvh: &Bvh<S, N>,
        test: impl Fn(&Node<S, N>, usize, usize) -> u32,
    ) -> Option<usize> {
        loop {
            let pending = self.pending[self.level];
            if pending == 0 {
                if self.level == bvh.depth {
                    return None;
                }
                (self.level, self.node) = (self.level + 1, self.node / WIDTH);
                continue;
            }
            self.pending[self.level] = pending & (pending - 1);
            let child = self.node * WIDTH + pending.trailing_zeros() as usize;
            if self.level == 0 {
                return Some(child);
            }
            (self.level, self.node) = (self.level - 1, child);
            let node = bvh.node(self.level, child);
            self.pending[self.level] = (test(node, self.level, child) & node.present) as u8;
        }
    }
}
