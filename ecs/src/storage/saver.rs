//! What each layer is given to describe its state, for a snapshot, a fork, a save or a checksum.
//!
//! A description is plain data. The values of users stay outside it, with a [`Keeper`], which clones,
//! encodes or hashes them. So does all that depends on the purpose, and a layer describes itself once.

#[cfg(feature = "serde")]
use std::sync::Arc;

#[cfg(feature = "serde")]
use super::encoded::Encoded;
use super::ticks::Tick;
use super::value_runs::ValueRuns;
use crate::error::Error;
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;

/// Without it, all descriptions are for copies. rustc makes no code for a branch whose test starts with it.
pub(crate) const HAS_FILES: bool = cfg!(feature = "serde");

/// The position of some values among those of a [`Keeper`].
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct ValuesId(pub(crate) u32);

/// A tick in a description. Only a [`Saver`] makes one, and only a `Loader` reads it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct SavedTick(pub(super) u64);

#[cfg(feature = "serde")]
impl SavedTick {
    /// A tick of the world itself, as a copy would have it.
    pub(crate) fn exactly(tick: Tick) -> Self {
        Self(tick.get())
    }

    /// Undoes [`exactly`](Self::exactly).
    pub(crate) fn exact(self) -> Tick {
        Tick::new(self.0)
    }
}

/// What a description is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It stays in this process.
    Copy,
    /// Equal states must give equal bytes, whatever their history.
    File,
    /// Like a file, without the [records](Saver::record).
    Checksum,
}

/// Takes the values that a description refers to.
pub(crate) trait Keeper {
    fn purpose(&self) -> Purpose;

    /// Takes at least one value. Gives `None` if it leaves them out, as `transient`.
    fn keep(&mut self, values: &ValueRuns<'_>) -> Result<Option<ValuesId>, Error>;

    /// Takes the ids of a table or a set, and gives those that the description holds itself.
    fn keep_ids(&mut self, ids: &[Entity]) -> Vec<Entity> {
        ids.to_vec()
    }

    /// Takes values that a load has not yet decoded.
    #[cfg(feature = "serde")]
    fn keep_encoded(&mut self, values: &Arc<Encoded>) -> ValuesId;

    fn name(&self, data: &'static Data) -> SavedName {
        SavedName::Data(data)
    }

    /// Whether whoever reads the description will know this type.
    fn knows(&self, _: &Data) -> bool {
        true
    }
}

/// Makes the parts of a description that depend on its purpose.
pub(crate) struct Saver<'a> {
    pub(crate) keeper: &'a mut dyn Keeper,
    pub(crate) purpose: Purpose,
    /// The ticks that stamps are compared with, in ascending order. Nothing else about a tick has a meaning.
    landmarks: Vec<Tick>,
}

impl<'a> Saver<'a> {
    /// `list_landmarks` adds the ticks that the description will compare others with.
    pub(crate) fn new(
        keeper: &'a mut dyn Keeper,
        list_landmarks: impl FnOnce(&mut Vec<Tick>),
    ) -> Self {
        let (purpose, mut landmarks) = (keeper.purpose(), Vec::new());
        if HAS_FILES && purpose != Purpose::Copy {
            landmarks.push(Tick::NEVER);
            list_landmarks(&mut landmarks);
            landmarks.sort_unstable();
            landmarks.dedup();
        }
        Self {
            keeper,
            purpose,
            landmarks,
        }
    }

    /// Gives `None` if there are no values, or if they are left out as `transient`.
    pub(crate) fn values(&mut self, values: ValueRuns<'_>) -> Result<Option<ValuesId>, Error> {
        match values.count() {
            0 => Ok(None),
            _ => self.keeper.keep(&values),
        }
    }

    pub(crate) fn name(&self, data: &'static Data) -> SavedName {
        self.keeper.name(data)
    }

    /// Outside a copy, a tick becomes the number of landmarks before it.
    #[inline]
    pub(crate) fn tick(&self, tick: Tick) -> SavedTick {
        SavedTick(match self.purpose {
            Purpose::Copy => tick.get(),
            _ => self.landmarks.partition_point(|it| *it < tick) as u64,
        })
    }

    /// Describes what a checksum does not cover: change records, and the places of readers.
    pub(crate) fn record<T: Default>(&self, describe: impl FnOnce() -> T) -> T {
        match self.purpose {
            Purpose::Checksum => T::default(),
            _ => describe(),
        }
    }

    /// Named `items`, in an order that does not depend on when the world met them. A copy needs none.
    pub(crate) fn in_order<T>(
        &self,
        items: impl Iterator<Item = (SavedName, T)>,
    ) -> Vec<(SavedName, T)> {
        let mut items: Vec<_> = items.collect();
        if HAS_FILES && self.purpose != Purpose::Copy {
            items.sort_by_cached_key(|(name, _)| {
                let module = match name {
                    SavedName::Data(data) => data.ty.module,
                    _ => "",
                };
                (name.text(), module)
            });
        }
        items
    }
}
