//! One system with its state, as a snapshot or a save holds it.

use std::borrow::Cow;

use super::function::{RevivedFunction, SavedFunction};
use crate::error::Error;
use crate::meta::saved_name::SavedName;
use crate::meta::system::SystemDesc;
use crate::storage::boxed::Boxed;
use crate::storage::loader::{Loader, Pairing};
use crate::storage::saver::{Purpose, Saver, ValuesId};
use crate::storage::ticks::Tick;
use crate::storage::value_runs::{Holder, ValueRuns};
use crate::system::function::SystemFn;
use crate::system::instance::Instance;
use crate::world::World;
use crate::world::frames::FrameCount;
use crate::world::log::saved::{ReaderIds, RestoredReaders};

/// What a description holds of an [`Instance`].
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedInstance {
    pub(super) name: SavedName,
    pub(super) module: Cow<'static, str>,
    pub(super) state: Option<ValuesId>,
    pub(super) active: bool,
    pub(super) functions: Vec<SavedFunction>,
}

/// One system of `run_system`.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedKept {
    pub(super) system: SavedInstance,
    /// What its random streams start from. The first of two namesakes to run has the bare name.
    pub(super) key: u128,
    pub(super) last_frame: FrameCount,
    /// Known only inside one process.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) desc: Option<&'static SystemDesc>,
}

/// This type is `Send + Sync`, but the state of an action need not be. So an owner must take its own
/// auto traits from the state's type, or accept only thread-safe systems.
pub(crate) struct RevivedInstance {
    /// `None` for what stays as it is.
    state: Option<Boxed>,
    active: Option<bool>,
    functions: Vec<RevivedFunction>,
}

impl SavedInstance {
    /// That of a system which has never run.
    pub(crate) fn new(system: &'static SystemDesc) -> Self {
        Self {
            name: SavedName::System(system.ty),
            module: system.ty.module.into(),
            state: None,
            active: false,
            functions: Vec::new(),
        }
    }

    /// Whether a checksum has nothing to take from it.
    pub(crate) fn is_blank(&self) -> bool {
        self.state.is_none() && self.functions.iter().all(SavedFunction::is_blank)
    }

    /// Notes that no system takes it.
    pub(crate) fn pass_over(&self, loader: &mut Loader<'_>) {
        if self.state.is_some() || self.functions.iter().any(|it| !it.locals.is_empty()) {
            loader.pass_over(&self.name);
        }
    }

    /// For each of `systems`, finds its own among the `saved` ones. A system goes by its name, and if
    /// either side has that name twice, also by its module.
    pub(crate) fn pair_up(systems: &[&SystemDesc], saved: &[&Self]) -> Pairing {
        let is_named = |own: usize, it: usize| saved[it].name.is(systems[own].ty);
        let by_module =
            |own: usize, it: usize| saved[it].module == systems[own].ty.module && is_named(own, it);
        Pairing::new(systems.len(), saved.len(), by_module).or(|own, it| {
            is_named(own, it)
                && (0..systems.len()).all(|other| other == own || !is_named(other, it))
                && (0..saved.len()).all(|other| other == it || !is_named(own, other))
        })
    }

    /// Puts the functions of a condition in the order of the places that `pairing` gives them to. Those that
    /// no place takes come last.
    pub(crate) fn move_places(&mut self, pairing: &Pairing, condition: &SystemDesc) {
        let mut old: Vec<_> = self.functions.drain(..).map(Some).collect();
        for found in &pairing.found {
            let function = found.and_then(|it| old.get_mut(it)?.take());
            self.functions
                .push(function.unwrap_or_else(|| SavedFunction {
                    method: condition.functions[0].method.into(),
                    ..SavedFunction::default()
                }));
        }
        self.functions.extend(old.into_iter().flatten());
    }

    pub(crate) fn revive(
        mut self,
        instance: &Instance,
        loader: &mut Loader<'_>,
    ) -> Result<RevivedInstance, Error> {
        let system = instance.desc;
        let saved = self
            .state
            .filter(|_| !(system.transient && loader.is_file()));
        let state = match instance.state.as_ref().map(Boxed::ty) {
            Some(ty) => {
                let value = loader.take_one(saved, ty)?;
                value.or_else(|| (!system.transient).then(|| Boxed::default_of(ty))?)
            }
            None => {
                saved.inspect(|_| loader.pass_over(&self.name));
                None
            }
        };
        let pairing = Pairing::new(
            instance.functions.len(),
            self.functions.len(),
            |own, saved| instance.method(own) == self.functions[saved].method,
        );
        for gone in pairing.left_over().map(|it| &self.functions[it]) {
            gone.pass_over(&self.name, 0..gone.locals.len(), loader);
        }
        let revive = |(function, found): (&SystemFn, Option<usize>)| {
            let saved = found.map(|it| core::mem::take(&mut self.functions[it]));
            saved
                .unwrap_or_default()
                .revive(function.meta(), system, loader)
        };
        let functions = instance.functions.iter().zip(pairing.found).map(revive);
        let functions = functions.collect::<Result<_, _>>()?;
        // State that did not come along has not been activated, whatever the other world's had.
        let is_own = system.transient && state.is_none() && !loader.is_snapshot();
        Ok(RevivedInstance {
            active: (!is_own).then_some(self.active),
            state,
            functions,
        })
    }
}

impl Instance {
    /// A condition has a copy of its function for each of its places.
    fn method(&self, function: usize) -> &'static str {
        self.desc.functions[function % self.desc.functions.len()].method
    }

    pub(crate) fn add_landmarks(&self, landmarks: &mut Vec<Tick>) {
        landmarks.extend(self.functions.iter().map(|it| it.meta().since));
    }

    pub(crate) fn save(
        &self,
        world: &World,
        saver: &mut Saver<'_>,
        ids: &mut ReaderIds,
    ) -> Result<SavedInstance, Error> {
        let system = self.desc;
        let state = (self.state.as_ref())
            .map(|it| saver.values(ValueRuns::of_boxed(it.ty(), it, Holder::State(system))));
        let state = state.transpose()?.flatten();
        let functions = self.functions.iter().enumerate();
        let functions = functions.map(|(at, it)| {
            SavedFunction::of(it.meta(), (system, self.method(at)), world, saver, ids)
        });
        let functions = functions.collect::<Result<_, _>>()?;
        Ok(SavedInstance {
            name: SavedName::System(system.ty),
            module: saver.record(|| system.ty.module.into()),
            state,
            active: saver
                .record(|| self.active && !(system.transient && saver.purpose == Purpose::File)),
            functions,
        })
    }

    /// Comes before a restore of the world. A reader that the description lacks then starts as a new one.
    pub(crate) fn start_over(&self) {
        let cursors = self.functions.iter().flat_map(|it| &it.meta().cursors);
        cursors.for_each(|it| it.start_over());
    }

    /// Follows a restore of `world`. It runs no user code, and leaves the old state in `revived`.
    pub(crate) fn restore(
        &mut self,
        revived: &mut RevivedInstance,
        world: &mut World,
        readers: &mut RestoredReaders,
    ) {
        if let (Some(state), Some(new)) = (&mut self.state, &mut revived.state) {
            state.swap_values(new);
        }
        self.active = revived.active.unwrap_or(self.active);
        for (function, new) in self.functions.iter_mut().zip(&mut revived.functions) {
            new.restore(function.meta_mut(), world, readers);
        }
    }
}
