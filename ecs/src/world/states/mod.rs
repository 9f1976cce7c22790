//! What a world knows of its states: which are entered, and which changes are asked for.
//!
//! The value of a state is an ordinary resource. A solver makes the changes, one [`Change`] at a time.

mod changes;
mod info;
pub(super) mod saved;

pub use self::info::{StateInfo, StatePattern};
use super::resource::{Claim, Claims};
use crate::error::Error;
use crate::storage::TypeMap;
use crate::storage::boxed::Boxed;

/// A state's number in one world. Its order must never decide anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StateId(usize);

struct Slot {
    info: &'static StateInfo,
    parent: Option<StateId>,
    /// The number of states that it is within.
    depth: usize,
    /// Whether its present value has been entered.
    is_entered: bool,
    /// For an outermost state, the solver that has `entering` or `leaving` for it or for a substate.
    owner: Claims,
}

struct Request {
    state: StateId,
    value: Boxed,
    /// Whether it was made during a change.
    is_chained: bool,
}

/// One change that a solver has taken on.
pub(crate) struct Change {
    pub(crate) state: StateId,
    /// `None` for a state that is entered as it stands.
    value: Option<Boxed>,
    pub(crate) is_chained: bool,
}

#[derive(Default)]
pub(crate) struct States {
    /// A parent comes before its substates.
    slots: Vec<Slot>,
    ids: TypeMap<StateId>,
    /// In the order asked, with at most one for each state.
    requests: Vec<Request>,
    /// Whether any state may be waiting for a change. This is all that an idle update looks at.
    is_due: bool,
}

impl States {
    #[inline]
    pub(crate) fn is_due(&self) -> bool {
        self.is_due
    }

    #[inline]
    pub(crate) fn is_entered(&self, state: StateId) -> bool {
        self.slots[state.0].is_entered
    }

    pub(super) fn contains(&self, state: &StateInfo) -> bool {
        self.ids.contains_key(&state.value.id())
    }

    pub(crate) fn info(&self, state: StateId) -> &'static StateInfo {
        self.slots[state.0].info
    }

    /// `state`, and then each state that it is within.
    fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        core::iter::successors(Some(state), |it| self.slots[it.0].parent)
    }

    fn root(&self, state: StateId) -> StateId {
        self.lineage(state).last().unwrap_or(state)
    }

    /// `state` and its substates, outermost first. Those of one depth share a list, in name order.
    pub(crate) fn levels(&self, state: StateId) -> Vec<Vec<StateId>> {
        let all = (0..self.slots.len()).map(StateId);
        let mut family: Vec<_> = all
            .filter(|it| self.lineage(*it).any(|it| it == state))
            .collect();
        family.sort_by_cached_key(|it| {
            let Slot { info, depth, .. } = &self.slots[it.0];
            (
                *depth,
                info.value.data.ty.to_string(),
                info.value.data.ty.module,
            )
        });
        let levels = family.chunk_by(|a, b| self.slots[a.0].depth == self.slots[b.0].depth);
        levels.map(<[_]>::to_vec).collect()
    }

    /// Fails if a live solver makes the changes of the family of `state`.
    pub(crate) fn check_unowned(&self, state: &'static StateInfo) -> Result<(), Error> {
        let root = state.root().value;
        match self.ids.get(&root.id()) {
            Some(id) if self.slots[id.0].owner.any() => Err(Error::StateOwned {
                state: (root.name)(),
            }),
            _ => Ok(()),
        }
    }

    /// Lets only `solver` change the family of `state`. Its first update enters the family anew.
    pub(crate) fn claim(&mut self, state: StateId, solver: &Claim) {
        let root = self.root(state);
        self.slots[root.0].owner.add(solver);
        for state in self.levels(root).concat() {
            self.slots[state.0].is_entered = false;
        }
        self.is_due = true;
    }

    pub(crate) fn mark_entered(&mut self, state: StateId) {
        self.slots[state.0].is_entered = true;
    }

    /// Starts the changes of one update. Later requests count as chained.
    pub(crate) fn begin_changes(&mut self) {
        self.requests
            .iter_mut()
            .for_each(|it| it.is_chained = false);
    }

    fn take_request(&mut self, state: StateId) -> Option<Request> {
        let position = self.requests.iter().position(|it| it.state == state)?;
        Some(self.requests.remove(position))
    }
}
