//! Values of which a world has at most one.

use core::any::{Any, TypeId};
use std::sync::{Arc, Weak};

use super::resource_changes::{Rewritten, Watchers, Writes};
use crate::error::Error;
use crate::meta::data::{Data, Namespace};
use crate::meta::keyed::Keyed;
use crate::meta::saved_name::SavedName;
use crate::meta::type_info::TypeInfo;
use crate::storage::TypeMap;
use crate::storage::boxed::Boxed;
use crate::storage::cell::PlanCell;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{SavedTick, Saver, ValuesId};
use crate::storage::ticks::Tick;
use crate::storage::value_runs::{Holder, ValueRuns};

/// A value of which a world has at most one. Declare it with [`#[resource]`](macro@crate::resource),
/// `#[derive(Resource)]` or [`#[configuration]`](macro@crate::configuration).
///
/// # Safety
/// Only this crate's macros may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `{Self}` is not a resource",
    label = "not a resource",
    note = "write `#[resource]` or `#[configuration]` on its definition",
    note = "if it comes from another crate, wrap it: `#[resource] struct Wrapper({Self});`"
)]
#[doc(alias = "singleton")]
pub unsafe trait Resource: Keyed + Send + Sync + Sized {
    #[doc(hidden)]
    const DATA: &'static Data;
    #[doc(hidden)]
    const VALUE: &'static TypeInfo;
}

/// The description of the resource `R`, for the layers that do not know its type.
pub fn describe_resource<R: Resource>() -> &'static (dyn Any + Send + Sync) {
    R::VALUE
}

/// A resource type's number in one world. Its order must never decide anything.
#[derive(Clone, Copy, Debug)]
pub struct ResourceId(usize);

/// A solver's hold on the resources that it needs. While it lives, they cannot be removed.
#[derive(Default)]
pub(crate) struct Claim(Arc<()>);

impl Claim {
    /// What recognises this claim, without keeping it alive.
    pub(crate) fn token(&self) -> Weak<()> {
        Arc::downgrade(&self.0)
    }
}

/// The solvers that need one thing.
#[derive(Default)]
pub(crate) struct Claims(Vec<Weak<()>>);

impl Claims {
    pub(crate) fn add(&mut self, claim: &Claim) {
        let token = claim.token();
        self.0
            .retain(|other| other.strong_count() > 0 && !other.ptr_eq(&token));
        self.0.push(token);
    }

    pub(crate) fn contains(&self, claim: &Claim) -> bool {
        self.0.iter().any(|other| other.ptr_eq(&claim.token()))
    }

    /// Whether any of those solvers lives.
    pub(crate) fn any(&self) -> bool {
        self.0.iter().any(|claim| claim.strong_count() > 0)
    }
}

#[derive(Default)]
struct ResourceSlot {
    value: Option<Boxed>,
    /// Whoever may read or write the value may do the same to this.
    writes: PlanCell<Writes>,
    watchers: Watchers,
    /// The type of the value, while a `resource_scope` has it. That ends when its token dies.
    loan: Option<(&'static TypeInfo, Weak<()>)>,
    claims: Claims,
}

impl ResourceSlot {
    fn lent(&self) -> Option<&'static TypeInfo> {
        let loan = self.loan.as_ref();
        loan.and_then(|(ty, token)| (token.strong_count() > 0).then_some(*ty))
    }
}

/// A resource, as a snapshot or a save holds it. One that is left out as `transient` counts as absent.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct SavedResource {
    name: SavedName,
    value: ValuesId,
    written: SavedTick,
}

/// The resources that one restore puts in place.
pub(super) struct RevivedResources {
    /// Each with the tick of its last write.
    values: Vec<(Boxed, Tick)>,
    /// The tick of the host's writes, both just before the snapshot and just after it.
    now: Tick,
}

impl RevivedResources {
    pub(super) fn of(saved: Vec<SavedResource>, loader: &mut Loader<'_>) -> Result<Self, Error> {
        let (mut values, mut seen) = (Vec::new(), TypeMap::default());
        for SavedResource {
            name,
            value,
            written,
        } in saved
        {
            let Some(ty) = loader
                .find(Namespace::Resource, &name)
                .and_then(Data::info::<TypeInfo>)
            else {
                loader.pass_over(name);
                continue;
            };
            check(
                seen.insert(ty.id(), ()).is_none(),
                "it has one resource twice",
            )?;
            values.extend(
                loader
                    .take_one(Some(value), ty)?
                    .map(|it| (it, loader.tick(written))),
            );
        }
        let now = loader.now();
        Ok(Self { values, now })
    }

    pub(super) fn types(&self) -> impl Iterator<Item = &'static TypeInfo> {
        self.values.iter().map(|(value, _)| value.ty())
    }
}

#[derive(Default)]
pub(crate) struct Resources {
    slots: Vec<ResourceSlot>,
    ids: TypeMap<ResourceId>,
}

impl Resources {
    /// The id of a resource type, whether or not the world has a value of it.
    pub(crate) fn id(&mut self, ty: TypeId) -> ResourceId {
        *self.ids.entry(ty).or_insert_with(|| {
            self.slots.push(ResourceSlot::default());
            ResourceId(self.slots.len() - 1)
        })
    }

    #[inline]
    pub(crate) fn get(&self, id: ResourceId) -> Option<&Boxed> {
        self.slots[id.0].value.as_ref()
    }

    pub(crate) fn find(&self, ty: TypeId) -> Option<&Boxed> {
        self.get(*self.ids.get(&ty)?)
    }

    /// The values, in an order that must never decide anything.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Boxed> {
        self.slots.iter().filter_map(|slot| slot.value.as_ref())
    }

    /// The place of a value. Whoever changes it calls `World::mark_resource_changed`.
    pub(crate) fn value_mut(&mut self, ty: TypeId) -> &mut Option<Boxed> {
        &mut self.slot_mut(ty).value
    }

    fn slot_mut(&mut self, ty: TypeId) -> &mut ResourceSlot {
        let id = self.id(ty);
        &mut self.slots[id.0]
    }

    /// Records a write at the tick `now`, and gives the place of the value.
    pub(super) fn mark_changed(&mut self, ty: TypeId, now: Tick) -> &mut Option<Boxed> {
        let slot = self.slot_mut(ty);
        slot.writes.get_mut().record(now);
        &mut slot.value
    }

    #[inline]
    pub(super) fn writes(&self, id: ResourceId) -> &PlanCell<Writes> {
        &self.slots[id.0].writes
    }

    /// What tells one parameter of the restores that change a resource.
    pub(crate) fn watch(&mut self, id: ResourceId) -> Arc<Rewritten> {
        self.slots[id.0].watchers.add()
    }

    /// Takes a value out, and counts it as lent while `loan` lives.
    pub(super) fn lend(&mut self, ty: TypeId, loan: &Claim) -> Option<Boxed> {
        let slot = self.slot_mut(ty);
        let value = slot.value.take()?;
        // A value that was inserted inside one scope may be lent to another, which ends first.
        if slot.lent().is_none() {
            slot.loan = Some((value.ty(), loan.token()));
        }
        Some(value)
    }

    pub(super) fn is_lent(&self, ty: TypeId) -> bool {
        (self.ids.get(&ty)).is_some_and(|id| self.slots[id.0].lent().is_some())
    }

    /// Whether there is no value, not even one that is lent.
    pub(super) fn lacks(&self, ty: TypeId) -> bool {
        self.find(ty).is_none() && !self.is_lent(ty)
    }

    /// Fails if a value that belongs in snapshots is lent.
    pub(crate) fn check_none_lent(&self) -> Result<(), Error> {
        let lent = self.slots.iter().filter_map(ResourceSlot::lent);
        let names = lent.filter(|ty| !ty.vtable.transient).map(|ty| (ty.name)());
        names.min().map_or(Ok(()), |resource| {
            let reason =
                "a snapshot, a save or a restore would miss it. Make that call after the scope";
            Err(Error::ResourceScope { resource, reason })
        })
    }

    pub(crate) fn claim(&mut self, ty: TypeId, claim: &Claim) {
        let id = self.id(ty);
        self.slots[id.0].claims.add(claim);
    }

    pub(crate) fn is_claimed(&self, ty: TypeId) -> bool {
        self.ids
            .get(&ty)
            .is_some_and(|id| self.slots[id.0].claims.any())
    }

    /// # Safety
    /// Nothing writes any resource.
    pub(super) unsafe fn save(&self, saver: &mut Saver<'_>) -> Result<Vec<SavedResource>, Error> {
        let present =
            (self.slots.iter()).filter_map(|slot| Some((slot.value.as_ref()?, &slot.writes)));
        let mut all = Vec::new();
        for (name, (value, writes)) in
            saver.in_order(present.map(|it| (saver.name(it.0.ty().data), it)))
        {
            if let Some(value) =
                saver.values(ValueRuns::of_boxed(value.ty(), value, Holder::World))?
            {
                // SAFETY: the caller keeps writers away from the value, and so from its record.
                let written = saver.record(|| saver.tick(unsafe { writes.read() }.last()));
                all.push(SavedResource {
                    name,
                    value,
                    written,
                });
            }
        }
        Ok(all)
    }

    /// Puts `revived` in place, and gives the values that were there. One that `revived` lacks stays if
    /// it is `transient` or claimed.
    pub(super) fn restore(&mut self, revived: RevivedResources, now: Tick) -> Vec<Boxed> {
        let mut values = Vec::new();
        for value in revived.values {
            let ResourceId(position) = self.id(value.0.ty().id());
            values.resize_with(self.slots.len(), || None);
            values[position] = Some(value);
        }
        let (mut values, mut displaced) = (values.into_iter(), Vec::new());
        for slot in &mut self.slots {
            let Some((value, written)) = values.next().flatten() else {
                let goes = |it: &mut Boxed| !(it.ty().vtable.transient || slot.claims.any());
                displaced.extend(slot.value.take_if(goes));
                continue;
            };
            let writes = slot.writes.get_mut();
            if slot.value.is_none() || writes.last() != written {
                slot.watchers.announce_restore(now);
            }
            // No system had seen a write with the snapshot's own tick, and another may have followed it.
            writes.restore(if written == revived.now { now } else { written }, now);
            displaced.extend(slot.value.replace(value));
        }
        displaced
    }
}
