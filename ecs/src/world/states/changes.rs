//! Asking for a change of state, choosing the next one, and writing its values.

use core::any::TypeId;

use super::{Change, Request, Slot, StateId, StateInfo, States};
use crate::storage::boxed::Boxed;
use crate::world::World;
use crate::world::resource::{Claim, Claims};

impl World {
    /// Makes the world keep a state and those that it is within, and creates each that should exist.
    pub(crate) fn add_state(&mut self, info: &'static StateInfo) -> StateId {
        let parent = info.within.map(|within| self.add_state(within.state));
        let States { slots, ids, .. } = &mut self.states;
        let state = *ids.entry(info.value.id()).or_insert_with(|| {
            slots.push(Slot {
                info,
                parent,
                depth: parent.map_or(0, |parent| slots[parent.0].depth + 1),
                is_entered: false,
                owner: Claims::default(),
            });
            StateId(slots.len() - 1)
        });
        if self.should_exist(state) {
            self.supply_resource(info.value);
        }
        self.states.is_due = true;
        state
    }

    /// Asks for a change to `value`, which is of the type of `info`.
    pub(crate) fn request_state(&mut self, info: &'static StateInfo, value: Boxed) {
        let state = self.add_state(info);
        let earlier = self.states.take_request(state);
        self.states.requests.push(Request {
            state,
            value,
            is_chained: earlier.as_ref().is_none_or(|it| it.is_chained),
        });
    }

    fn should_exist(&self, state: StateId) -> bool {
        (self.states.info(state).within).is_none_or(|within| (within.matches)(self))
    }

    pub(crate) fn has_state(&self, state: StateId) -> bool {
        self.resources
            .find(self.states.info(state).value.id())
            .is_some()
    }

    fn awaits_entry(&self, state: StateId) -> bool {
        !self.states.is_entered(state) && self.should_exist(state)
    }

    /// The next change that is for `solver` to make: parents first, and otherwise what was asked for
    /// before the update, then the states that were never entered, and then what changes have asked for.
    /// Those never entered come in the order of `own`, the states that the solver has phases for.
    pub(crate) fn next_change(
        &mut self,
        solver: &Claim,
        own: impl Iterator<Item = StateId> + Clone,
    ) -> Option<Change> {
        loop {
            let states = &self.states;
            let asked = |chained| {
                let requests = states
                    .requests
                    .iter()
                    .filter(move |it| it.is_chained == chained);
                requests.map(|it| it.state)
            };
            let all = own
                .clone()
                .map(|it| states.root(it))
                .chain((0..states.slots.len()).map(StateId));
            let waiting =
                (asked(false).chain(all.filter(|it| self.awaits_entry(*it)))).chain(asked(true));
            let is_next = |state: &StateId| {
                let owner = &states.slots[states.root(*state).0].owner;
                let mut parents = states.lineage(*state).skip(1);
                (!owner.any() || owner.contains(solver))
                    && !parents.any(|parent| waiting.clone().any(|it| it == parent))
            };
            let Some(state) = waiting.clone().find(is_next) else {
                self.states.is_due = waiting.count() > 0;
                return None;
            };
            if !self.should_exist(state) {
                self.states.take_request(state);
                continue;
            }
            let request = match self.states.is_entered(state) {
                true => self.states.take_request(state),
                false => self.take_first_request(state),
            };
            return Some(Change {
                state,
                is_chained: request.as_ref().is_some_and(|it| it.is_chained),
                value: request.map(|it| it.value),
            });
        }
    }

    /// The request that a state is first entered with. One from a change must wait for that entry.
    fn take_first_request(&mut self, state: StateId) -> Option<Request> {
        let mut requests = self.states.requests.iter();
        requests
            .any(|it| it.state == state && !it.is_chained)
            .then(|| self.states.take_request(state))?
    }

    /// Gives the state of `change` and its substates, which are `family`, their new values. None of them
    /// counts as entered afterwards.
    pub(crate) fn write_states(&mut self, change: Change, family: &[StateId]) {
        let is_first = !self.states.is_entered(change.state);
        let (stands, mut asked) = (change.value.is_none(), change.value);
        (family.iter()).for_each(|it| self.states.slots[it.0].is_entered = false);
        for &state in family {
            let (ty, exists) = (self.states.info(state).value, self.should_exist(state));
            let mut value = asked.take();
            if is_first && exists && state != change.state {
                value = self.take_first_request(state).map(|it| it.value);
            }
            if exists && value.is_none() {
                if stands && self.has_state(state) {
                    continue;
                }
                value = Boxed::default_of(ty);
            }
            self.replace_state(ty.id(), value);
        }
    }

    fn replace_state(&mut self, ty: TypeId, value: Option<Boxed>) {
        let old = core::mem::replace(self.mark_resource_changed(ty), value);
        drop(old);
    }
}
