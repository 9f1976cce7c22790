//! A store, as a snapshot holds it.

use core::any::Any;

use super::list::SavedLedger;
use super::members::Members;
use super::rules::Judge;
use super::states::States;
use super::store::{Agenda, Store};
use crate::error::Error;
use crate::storage::Storage;
use crate::storage::blob_vec::Copies;
use crate::world::saved::Saved;

/// All of a store that decides its future. The states are in an `S`.
struct Contents<S> {
    judge: Box<dyn Judge>,
    members: Members,
    agenda: Agenda,
    ledger: SavedLedger,
    states: S,
}

impl Saved for Contents<Copies> {
    fn revive(&self) -> Box<dyn Any> {
        Box::new(Contents {
            states: States::from(self.states.revive(self.ledger.len())),
            judge: self.judge.duplicate(),
            members: self.members.clone(),
            agenda: self.agenda.clone(),
            ledger: self.ledger.clone(),
        })
    }
}

impl Store {
    /// # Safety
    /// Nothing writes the states meanwhile.
    pub(super) unsafe fn save_contents(&self) -> Result<Box<dyn Saved>, Error> {
        let (first, count) = (self.ledger.state(0), self.ledger.links().len());
        Ok(Box::new(Contents {
            // SAFETY: the caller's promise, and a ledger has a state for each link.
            states: unsafe { Copies::of_raw(&self.rules.value, first, count) }?,
            judge: self.judge.duplicate(),
            members: self.members.clone(),
            agenda: self.agenda.clone(),
            ledger: self.ledger.save(),
        }))
    }

    /// Gives the states that it had. A store that is younger than the snapshot starts anew.
    pub(super) fn restore_contents(
        &mut self,
        revived: Option<Box<dyn Any>>,
        storage: &Storage,
    ) -> States {
        let contents = match revived {
            Some(revived) => *revived.downcast().expect("a store gets what it saved"),
            None => {
                let mut new = Self::new(self.rules, storage);
                new.agenda.dormant = true;
                Contents {
                    judge: new.judge,
                    members: new.members,
                    agenda: new.agenda,
                    ledger: new.ledger.save(),
                    states: States::new(&self.rules.value),
                }
            }
        };
        (self.judge, self.members, self.agenda) =
            (contents.judge, contents.members, contents.agenda);
        self.agenda.dormant &= !self.claims.any();
        self.ledger.restore(contents.ledger, contents.states)
    }
}
