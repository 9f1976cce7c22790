//! A store, as a snapshot holds it.

use core::any::Any;

use super::list::SavedPairList;
use super::members::Members;
use super::rules::PairRules;
use super::store::{PendingWork, Store};
use crate::error::Error;
use crate::storage::Storage;
use crate::storage::blob_vec::BlobVec;
use crate::world::saved::Saved;

/// The parts of a store that affect its future behaviour.
struct Contents {
    pair_rules: Box<dyn PairRules>,
    members: Members,
    pending: PendingWork,
    pair_list: SavedPairList,
    states: BlobVec,
}

impl Saved for Contents {
    fn revive(&self) -> Box<dyn Any> {
        Box::new(Self {
            states: self.states.revive(self.pair_list.links.len()),
            pair_rules: self.pair_rules.duplicate(),
            members: self.members.clone(),
            pending: self.pending.clone(),
            pair_list: self.pair_list.clone(),
        })
    }
}

impl Store {
    /// A copy of the store's contents, with `states` in place of its own.
    fn contents_with(&self, states: BlobVec) -> Contents {
        Contents {
            pair_rules: self.pair_rules.duplicate(),
            members: self.members.clone(),
            pending: self.pending.clone(),
            pair_list: self.pair_list.save(),
            states,
        }
    }

    /// # Safety
    /// Nothing writes the states meanwhile.
    pub(super) unsafe fn save_contents(&self) -> Result<Box<dyn Saved>, Error> {
        let (first, count) = (self.pair_list.state(0), self.pair_list.links().len());
        // SAFETY: the list has a live state of this type for each link, and the caller guarantees that
        // nothing writes them.
        let states = unsafe { BlobVec::of_raw(&self.rules.value, first, count) }?;
        Ok(Box::new(self.contents_with(states)))
    }

    /// Restores the store, and returns its old states. A store that is younger than the snapshot starts
    /// anew.
    pub(super) fn restore_contents(
        &mut self,
        revived: Option<Box<dyn Any>>,
        storage: &Storage,
    ) -> BlobVec {
        let contents = match revived {
            Some(revived) => *revived.downcast().expect("a store gets what it saved"),
            None => {
                let mut new = Self::new(self.rules, storage);
                new.pending.dormant = true;
                new.contents_with(BlobVec::new(&self.rules.value))
            }
        };
        (self.pair_rules, self.members, self.pending) =
            (contents.pair_rules, contents.members, contents.pending);
        self.pending.dormant &= !self.claims.any();
        self.pair_list.restore(contents.pair_list, contents.states)
    }
}
