//! Which states are entered and which are asked for, as a snapshot or a save holds that.

use super::{Request, StateInfo, States};
use crate::error::Error;
use crate::meta::data::Namespace;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::storage::boxed::Boxed;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{Saver, ValuesId};
use crate::storage::value_runs::{Holder, ValueRuns};
use crate::world::World;

/// Their values are among the resources.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::world) struct SavedStates {
    entered: Vec<SavedName>,
    requests: Vec<(SavedName, ValuesId)>,
}

pub(in crate::world) struct RevivedStates {
    entered: Vec<&'static StateInfo>,
    requests: Vec<(&'static StateInfo, Boxed)>,
}

impl States {
    pub(in crate::world) fn save(&self, saver: &mut Saver<'_>) -> Result<SavedStates, Error> {
        let mut requests = Vec::new();
        for Request { value, .. } in &self.requests {
            let id = saver.values(ValueRuns::of_boxed(value.ty(), value, Holder::World))?;
            requests.extend(id.map(|id| (saver.name(value.ty().data), id)));
        }
        let entered = self.slots.iter().filter(|it| it.is_entered);
        let entered = saver.in_order(entered.map(|it| (saver.name(it.info.value.data), ())));
        Ok(SavedStates {
            entered: entered.into_iter().map(|(name, ())| name).collect(),
            requests,
        })
    }
}

impl SavedStates {
    pub(in crate::world) fn revive(self, loader: &mut Loader<'_>) -> Result<RevivedStates, Error> {
        let find = |loader: &Loader<'_>, name: &SavedName| {
            StateInfo::of(loader.find(Namespace::Resource, name)?.info::<TypeInfo>()?)
        };
        let mut requests: Vec<(&StateInfo, Boxed)> = Vec::new();
        for (name, id) in self.requests {
            let Some(info) = find(loader, &name) else {
                loader.pass_over(name);
                continue;
            };
            let is_first = requests
                .iter()
                .all(|(it, _)| it.value.id() != info.value.id());
            check(is_first, "it has two requests for one state")?;
            requests.extend(loader.take_one(Some(id), info.value)?.map(|it| (info, it)));
        }
        Ok(RevivedStates {
            entered: self
                .entered
                .iter()
                .filter_map(|it| find(loader, it))
                .collect(),
            requests,
        })
    }
}

impl RevivedStates {
    /// The states that the world must keep before the restore.
    pub(in crate::world) fn all(&self) -> impl Iterator<Item = &'static StateInfo> {
        (self.entered.iter().copied()).chain(self.requests.iter().map(|(info, _)| *info))
    }
}

impl World {
    /// Gives the requests that it displaced.
    pub(in crate::world) fn restore_states(
        &mut self,
        revived: RevivedStates,
    ) -> impl Sized + use<> {
        let states = &mut self.states;
        states.slots.iter_mut().for_each(|it| it.is_entered = false);
        for info in revived.entered {
            states.slots[states.ids[&info.value.id()].0].is_entered = true;
        }
        states.is_due = !states.slots.is_empty();
        let requests = revived.requests.into_iter().map(|(info, value)| Request {
            state: states.ids[&info.value.id()],
            value,
            is_chained: false,
        });
        let requests = requests.collect();
        core::mem::replace(&mut states.requests, requests)
    }
}
