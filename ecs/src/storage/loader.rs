//! What each layer is given to turn its description back into state.
//!
//! That has three steps, so that neither a bad file nor a panic in user code leaves a world half
//! restored. A layer *revives* its description, which checks it, makes the values and changes nothing.
//! It then *restores* the result, which cannot fail. What that displaced is dropped last.

use std::collections::BTreeSet;
#[cfg(feature = "serde")]
use std::sync::Arc;

use super::blob_vec::BlobVec;
use super::boxed::Boxed;
#[cfg(feature = "serde")]
use super::encoded::Encoded;
use super::paged::{count_pages, most_pages};
use super::saver::{HAS_FILES, SavedTick, ValuesId};
use super::ticks::Tick;
use crate::error::Error;
use crate::meta::data::{Data, Namespace};
use crate::meta::entity::Entity;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;

/// The values behind one [`ValuesId`].
pub(crate) enum Kept {
    Values(BlobVec),
    #[cfg(feature = "serde")]
    Encoded(Arc<Encoded>),
    /// They were taken, or their type has no use for them.
    Gone,
}

/// Where a description comes from.
pub(crate) enum Origin<'a> {
    /// This world and this solver. The values stay, and are cloned.
    Snapshot(&'a [Kept]),
    /// Another world, which has met the same components in the same order.
    Fork(Vec<Kept>),
    /// Anywhere, so nothing in it is trusted.
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "files need serde"))]
    File(
        Vec<Kept>,
        &'a dyn Fn(Namespace, &str) -> Option<&'static Data>,
    ),
}

/// Gives meaning to the names, ticks and values of one description.
pub(crate) struct Loader<'a> {
    origin: Origin<'a>,
    /// What is added to each tick.
    offset: u64,
    latest: SavedTick,
    /// How many pages of slots one list of ids may touch.
    pub(crate) most_pages: usize,
    /// The names of the types, fields and systems that were passed over.
    pub(crate) unknown: BTreeSet<String>,
    /// Whether those are no failure.
    #[cfg(feature = "serde")]
    pub(crate) is_lossy: bool,
}

impl<'a> Loader<'a> {
    /// `latest` is the description's last tick, and `now` that of the world that it goes into.
    ///
    /// The ticks of a file are put after `now`. So to systems that it does not hold, all of it is new.
    pub(crate) fn new(origin: Origin<'a>, latest: SavedTick, now: Tick) -> Self {
        let (offset, latest) = match origin {
            Origin::File(..) => (now.get(), SavedTick(latest.0.clamp(1, u32::MAX.into()))),
            _ => (0, latest),
        };
        Self {
            origin,
            offset,
            latest,
            most_pages: most_pages(0),
            unknown: BTreeSet::new(),
            #[cfg(feature = "serde")]
            is_lossy: false,
        }
    }

    /// For values that a load has left encoded, and ticks that it has already placed.
    #[cfg(feature = "serde")]
    pub(crate) fn resumed(values: Vec<Kept>, most_pages: usize) -> Self {
        Self {
            origin: Origin::File(values, &|_, _| None),
            most_pages,
            ..Self::new(Origin::Snapshot(&[]), SavedTick(u64::MAX), Tick::NEVER)
        }
    }

    pub(crate) fn is_file(&self) -> bool {
        matches!(self.origin, Origin::File(..))
    }

    pub(crate) fn is_snapshot(&self) -> bool {
        matches!(self.origin, Origin::Snapshot(_))
    }

    #[inline]
    pub(crate) fn tick(&self, tick: SavedTick) -> Tick {
        match tick.min(self.latest).0 {
            0 => Tick::NEVER,
            tick => Tick::new(tick + self.offset),
        }
    }

    /// The description's last tick.
    pub(crate) fn now(&self) -> Tick {
        self.tick(self.latest)
    }

    /// The type of this name, if the solver knows one.
    pub(crate) fn find(&self, namespace: Namespace, name: &SavedName) -> Option<&'static Data> {
        match (name, &self.origin) {
            (SavedName::Data(data), _) => Some(data),
            (SavedName::Text(text), Origin::File(_, find)) => find(namespace, text),
            _ => None,
        }
    }

    /// Notes that something which had values is unknown.
    pub(crate) fn pass_over(&mut self, name: impl ToString) {
        if HAS_FILES {
            self.unknown.insert(name.to_string());
        }
    }

    /// The values of `ty` behind `id`, unless they were left out. Clones have `room` for so many.
    pub(crate) fn take(
        &mut self,
        id: Option<ValuesId>,
        ty: &'static TypeInfo,
        room: usize,
    ) -> Result<Option<BlobVec>, Error> {
        let Some(id) = id else { return Ok(None) };
        let values = match self.take_kept(id, room)? {
            Kept::Values(values) => values,
            #[cfg(feature = "serde")]
            Kept::Encoded(encoded) => encoded.decode(ty, &mut self.unknown)?,
            Kept::Gone if ty.vtable.transient => return Ok(None),
            Kept::Gone => return Err(invalid("it refers to values that it lacks")),
        };
        check(
            values.ty().id() == ty.id(),
            "it has values of the wrong type",
        )?;
        Ok(Some(values))
    }

    /// The one value behind `id`, unless that was left out.
    pub(crate) fn take_one(
        &mut self,
        id: Option<ValuesId>,
        ty: &'static TypeInfo,
    ) -> Result<Option<Boxed>, Error> {
        let only = |it| {
            Boxed::of_only(it).ok_or_else(|| invalid("it has several values where one belongs"))
        };
        self.take(id, ty, 1)?.map(only).transpose()
    }

    /// `count` values with `room` for so many: those behind `id`, or the defaults of a `transient` type.
    /// It also tells whether they are defaults.
    pub(crate) fn take_all(
        &mut self,
        id: Option<ValuesId>,
        ty: &'static TypeInfo,
        count: usize,
        room: usize,
    ) -> Result<(BlobVec, bool), Error> {
        if let Some(values) = self.take(id, ty, room)? {
            check(
                values.len() == count,
                "it has too many or too few values of a type",
            )?;
            return Ok((values, false));
        }
        let defaults = BlobVec::of_defaults(ty, count, room);
        Ok((defaults.ok_or_else(|| was_transient(ty))?, true))
    }

    /// Values whose type is not known yet.
    #[cfg(feature = "serde")]
    pub(crate) fn take_encoded(&mut self, id: ValuesId) -> Result<Arc<Encoded>, Error> {
        match self.take_kept(id, 0)? {
            Kept::Encoded(encoded) => Ok(encoded),
            _ => Err(invalid("it gives a system the values of something else")),
        }
    }

    fn take_kept(&mut self, ValuesId(id): ValuesId, room: usize) -> Result<Kept, Error> {
        match &mut self.origin {
            Origin::Snapshot(all) => Ok(match &all[id as usize] {
                Kept::Values(values) => Kept::Values(values.clone_with_room(room)),
                #[cfg(feature = "serde")]
                Kept::Encoded(encoded) => Kept::Encoded(encoded.clone()),
                Kept::Gone => Kept::Gone,
            }),
            Origin::Fork(all) | Origin::File(all, _) => {
                let kept = all.get_mut(id as usize);
                let kept = kept.ok_or_else(|| invalid("it refers to values that it lacks"))?;
                Ok(core::mem::replace(kept, Kept::Gone))
            }
        }
    }

    /// Fails if an array that is indexed by the slots of `ids` would be out of proportion to the file.
    pub(crate) fn check_spread(&self, ids: impl Iterator<Item = Entity>) -> Result<(), Error> {
        let is_spread =
            HAS_FILES && self.is_file() && count_pages(ids.map(Entity::index)) > self.most_pages;
        check(!is_spread, "its ids lie too far apart")
    }
}

/// Fails unless something that a description must keep `holds`.
pub(crate) fn check(holds: bool, reason: &str) -> Result<(), Error> {
    holds.then_some(()).ok_or_else(|| invalid(reason))
}

/// The error for a description that no world has.
#[cold]
pub(crate) fn invalid(reason: impl core::fmt::Display) -> Error {
    #[cfg(feature = "serde")]
    return crate::error::SaveError::invalid(reason).into();
    #[cfg(not(feature = "serde"))]
    unreachable!("a snapshot is invalid: {reason}")
}

/// Pairs the saved parts of something with its present parts, each at most once.
pub(crate) struct Pairing {
    /// For each present part, the position of its saved one.
    pub(crate) found: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Pairing {
    /// Gives each of the `present` parts the first free one of the `saved` that `fits` it.
    pub(crate) fn new(present: usize, saved: usize, fits: impl Fn(usize, usize) -> bool) -> Self {
        let pairing = Self {
            found: vec![None; present],
            is_taken: vec![false; saved],
        };
        pairing.or(fits)
    }

    /// Does the same for the parts that are left.
    pub(crate) fn or(mut self, fits: impl Fn(usize, usize) -> bool) -> Self {
        // Parts that are in the same order cost one test each.
        let mut first_free = 0;
        for (present, found) in self
            .found
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.is_none())
        {
            while self.is_taken.get(first_free) == Some(&true) {
                first_free += 1;
            }
            let mut free = (first_free..self.is_taken.len()).filter(|it| !self.is_taken[*it]);
            *found = free.find(|saved| fits(present, *saved));
            found.inspect(|it| self.is_taken[*it] = true);
        }
        self
    }

    /// The positions of the saved parts that nothing has taken.
    pub(crate) fn left_over(&self) -> impl Iterator<Item = usize> {
        (0..self.is_taken.len()).filter(|it| !self.is_taken[*it])
    }
}

#[cold]
fn was_transient(ty: &TypeInfo) -> Error {
    let message = format_args!(
        "the save has no values of `{}`, which was `transient` when it was made: keep that option, or \
         give the type another `name` and use `load_lossy`",
        ty.data.ty
    );
    #[cfg(feature = "serde")]
    return crate::error::SaveError::new(crate::error::SaveErrorKind::Value, message).into();
    #[cfg(not(feature = "serde"))]
    invalid(message)
}
