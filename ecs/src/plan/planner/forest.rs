//! Finds the earlier accesses that a new one must wait for, without looking at all of them.
//!
//! The accesses on one slot form a tree. A write adopts the accesses that it conflicts with, so all
//! that is below an access has ended before that access starts. A search that meets a conflict
//! therefore need not go below it. Without filters this is "the last writer, and the readers
//! since". With filters, a search goes below an access that it is disjoint from, unless what keeps
//! them apart holds for all that is below as well.

use crate::plan::buffer::{Buffer, NONE};
use crate::plan::conflict::{AccessSet, ConstraintMask};

/// The node of the access at the same position, or the root of a slot.
#[derive(Clone, Copy)]
pub(super) struct ForestNode {
    /// [`NONE`] for an access that conflicts only with steps that run alone.
    pub(super) slot: usize,
    pub(super) step: usize,
    /// The filter constraints of this access that hold for every access below it.
    shared: ConstraintMask,
    /// Its first child that reads, its first that writes, and its next sibling of the same sort.
    links: [usize; 3],
}

const READERS: usize = 0;
const WRITERS: usize = 1;
const NEXT: usize = 2;

impl ForestNode {
    pub(super) const BLANK: Self = Self {
        slot: NONE,
        step: 0,
        shared: ConstraintMask::MAX,
        links: [NONE; 3],
    };
}

/// The trees of all slots. Roots are kept at the far end of `nodes`.
pub(super) struct Forest<'a> {
    pub(super) nodes: &'a mut [ForestNode],
    /// The position of the last node, which is the root of the first slot.
    pub(super) last: usize,
    /// The nodes whose children the current search has yet to look at.
    pub(super) stack: Buffer<'a, usize>,
    /// The accesses that searches have found.
    pub(super) hits: Buffer<'a, usize>,
}

impl Forest<'_> {
    /// Adds to `hits` enough of the accesses on `slot` that conflict with `access` to imply the rest.
    /// Accesses of steps before `horizon` are forgotten for good.
    pub(super) const fn search(
        &mut self,
        access_set: &AccessSet<'_>,
        slot: usize,
        access: usize,
        horizon: usize,
    ) {
        let accesses = &*access_set.accesses.items;
        let (scope, writes) = (accesses[access].scope, accesses[access].writes());
        let adopts = writes && self.nodes[access].slot == slot;
        let mut parent = self.last - slot;
        loop {
            let mut sort = if writes { READERS } else { WRITERS };
            while sort <= WRITERS {
                // The link that points at the node under examination.
                let (mut holder, mut link) = (parent, sort);
                while self.nodes[holder].links[link] != NONE {
                    let other = self.nodes[holder].links[link];
                    let ForestNode {
                        step,
                        shared,
                        links,
                        ..
                    } = self.nodes[other];
                    let theirs = accesses[other].scope;
                    if step < horizon {
                        self.nodes[holder].links[link] = links[NEXT];
                        continue;
                    }
                    if !access_set.narrow
                        || access_set
                            .contradiction(theirs, ConstraintMask::MAX, scope)
                            .is_none()
                    {
                        self.hits.push(other);
                        if adopts {
                            self.nodes[holder].links[link] = links[NEXT];
                            self.nodes[other].links[NEXT] = self.nodes[access].links[sort];
                            self.nodes[access].links[sort] = other;
                            if access_set.narrow {
                                self.nodes[access].shared &=
                                    access_set.shared(scope, theirs, shared);
                            }
                            continue;
                        }
                    } else if !matches!(links, [NONE, NONE, _])
                        && access_set.contradiction(theirs, shared, scope).is_none()
                    {
                        self.stack.push(other);
                    }
                    (holder, link) = (other, NEXT);
                }
                sort += 1;
            }
            if self.stack.len == 0 {
                return;
            }
            self.stack.len -= 1;
            parent = self.stack.items[self.stack.len];
        }
    }

    /// Makes `access` visible to later searches.
    pub(super) const fn plant(&mut self, access: usize, step: usize, writes: bool) {
        let (root, sort) = (self.last - self.nodes[access].slot, writes as usize);
        self.nodes[access].step = step;
        self.nodes[access].links[NEXT] = self.nodes[root].links[sort];
        self.nodes[root].links[sort] = access;
    }
}
