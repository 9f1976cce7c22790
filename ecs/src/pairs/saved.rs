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

/// All of a store that decides its future. The states are in an `S`.
struct Contents<S> {
    judge: Box<dyn PairRules>,
    members: Members,
    agenda: PendingWork,
    pair_list: SavedPairList,
    states: S,
}

impl Saved for Contents<BlobVec> {
    fn revive(&self) -> Box<dyn Any> {
        Box::new(Contents {
            states: self.states.revive(self.pair_list.len()),
            judge: self.judge.duplicate(),
            members: self.members.clone(),
            agenda: self.agenda.clone(),
            pair_list: self.pair_list.clone(),
        })
    }
}

impl Store {
    /// # Safety
    /// Nothing writes the states meanwhile.
    pub(super) unsafe fn save_contents(&self) -> Result<Box<dyn Saved>, Error> {
        let (first, count) = (self.pair_list.state(0), self.pair_list.links().len());
        Ok(Box::new(Contents {
            // SAFETY: the caller's promise, and a ledger has a state for each link.
            states: unsafe { BlobVec::of_raw(&self.rules.value, first, count) }?,
            judge: self.judge.duplicate(),
            members: self.members.clone(),
            agenda: self.agenda.clone(),
            pair_list: self.pair_list.save(),
        }))
    }

    /// Gives the states that it had. A store that is younger than the snapshot starts anew.
    pub(super) fn restore_contents(
        &mut self,
        revived: Option<Box<dyn Any>>,
        storage: &Storage,
    ) -> BlobVec {
        let contents = match revived {
            Some(revived) => *revived.downcast().expect("a store gets what it saved"),
            None => {
                let mut new = Self::new(self.rules, storage);
                new.agenda.dormant = true;
                Contents {
                    judge: new.judge,
                    members: new.members,
                    agenda: new.agenda,
                    pair_list: new.pair_list.save(),
                    states: BlobVec::new(&self.rules.value),
                }
            }
        };
        (self.judge, self.members, self.agenda) =
            (contents.judge, contents.members, contents.agenda);
        self.agenda.dormant &= !self.claims.any();
        self.pair_list.restore(contents.pair_list, contents.states)
    }
}
