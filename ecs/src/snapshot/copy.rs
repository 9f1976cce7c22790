//! An image with clones of its values, which stays in this process.

#[cfg(feature = "serde")]
use std::sync::Arc;

use super::image::{Image, check_ready};
use crate::error::Error;
use crate::meta::data::DataKind;
use crate::solver::state::ScheduleState;
#[cfg(feature = "serde")]
use crate::storage::encoded::Encoded;
use crate::storage::loader::{Kept, Loader, Origin};
use crate::storage::saver::{Keeper, Purpose, ValuesId};
use crate::storage::ticks::Tick;
use crate::storage::value_runs::ValueRuns;
use crate::world::World;

/// Chooses how a copy holds some values, or gives `None` to leave them out.
pub(crate) type Policy = fn(&ValueRuns<'_>) -> Result<Option<Kept>, Error>;

/// Leaves `transient` values out.
pub(super) fn for_snapshot(values: &ValueRuns<'_>) -> Result<Option<Kept>, Error> {
    if values.is_transient() {
        return Ok(None);
    }
    let clones = values.cloned().ok_or_else(|| values.not_clone())?;
    Ok(Some(Kept::Values(clones)))
}

/// Clones `transient` values where it can. A resource that it cannot clone becomes its default.
pub(super) fn for_fork(values: &ValueRuns<'_>) -> Result<Option<Kept>, Error> {
    if !values.is_transient() {
        return for_snapshot(values);
    }
    let is_resource =
        values.is_of_world() && matches!(values.ty().data.kind, DataKind::Resource(_));
    Ok((values
        .cloned()
        .or_else(|| is_resource.then(|| values.defaults())?))
    .map(Kept::Values))
}

struct Copier {
    policy: Policy,
    values: Vec<Kept>,
}

impl Copier {
    fn add(&mut self, kept: Kept) -> ValuesId {
        self.values.push(kept);
        ValuesId(self.values.len() as u32 - 1)
    }
}

impl Keeper for Copier {
    fn purpose(&self) -> Purpose {
        Purpose::Copy
    }

    fn keep(&mut self, values: &ValueRuns<'_>) -> Result<Option<ValuesId>, Error> {
        Ok((self.policy)(values)?.map(|it| self.add(it)))
    }

    #[cfg(feature = "serde")]
    fn keep_encoded(&mut self, values: &Arc<Encoded>) -> ValuesId {
        self.add(Kept::Encoded(values.clone()))
    }
}

/// Invariant: `image` is as a world made it, and refers to `values`.
pub(crate) struct WorldCopy {
    image: Image,
    values: Vec<Kept>,
}

impl WorldCopy {
    pub(crate) fn of(solver: &ScheduleState, world: &World, policy: Policy) -> Result<Self, Error> {
        let mut copier = Copier {
            policy,
            values: Vec::new(),
        };
        Ok(Self {
            image: Image::of(solver, world, &mut copier)?,
            values: copier.values,
        })
    }

    pub(super) fn entities(&self) -> usize {
        self.image.storage.len()
    }

    /// Puts clones of its values back into the world and the solver that it came from.
    pub(crate) fn restore(
        &self,
        solver: &mut ScheduleState,
        world: &mut World,
    ) -> Result<(), Error> {
        check_ready(solver, world)?;
        restore(
            self.image.clone(),
            Origin::Snapshot(&self.values),
            solver,
            world,
        )
    }

    /// Moves its values into a new world, which has met the same components, and a new solver of its type.
    pub(super) fn move_into(
        self,
        solver: &mut ScheduleState,
        world: &mut World,
    ) -> Result<(), Error> {
        restore(self.image, Origin::Fork(self.values), solver, world)
    }
}

/// `image` is as a world made it.
fn restore(
    image: Image,
    origin: Origin<'_>,
    solver: &mut ScheduleState,
    world: &mut World,
) -> Result<(), Error> {
    let loader = &mut Loader::new(origin, image.storage.now, Tick::NEVER);
    let revived = image.revive(solver, world, loader, |_, saved, loader| {
        World::revive_entities(saved, loader)
    })?;
    // SAFETY: it was just revived for these two, and the invariant of `WorldCopy` holds.
    unsafe { revived.restore(solver, world) };
    Ok(())
}
