//! Values of which a world has at most one.

use core::any::TypeId;
use std::sync::{Arc, Weak};

use crate::error::Error;
use crate::meta::data::Data;
use crate::meta::keyed::Keyed;
use crate::meta::type_info::TypeInfo;
use crate::storage::TypeMap;
use crate::storage::boxed::Boxed;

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

    /// Whether any of those solvers lives.
    pub(crate) fn any(&self) -> bool {
        self.0.iter().any(|claim| claim.strong_count() > 0)
    }
}

#[derive(Default)]
struct ResourceSlot {
    value: Option<Boxed>,
    claims: Claims,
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
    pub(super) fn values(&self) -> impl Iterator<Item = &Boxed> {
        self.slots.iter().filter_map(|slot| slot.value.as_ref())
    }

    pub(crate) fn value_mut(&mut self, ty: TypeId) -> &mut Option<Boxed> {
        let id = self.id(ty);
        &mut self.slots[id.0].value
    }

    /// Creates a resource that is absent, if it has the option `default`.
    pub(crate) fn supply(&mut self, ty: &'static TypeInfo) {
        let value = self.value_mut(ty.id());
        if value.is_none() {
            *value = Boxed::default_of(ty);
        }
    }

    pub(crate) fn claim(&mut self, ty: TypeId, claim: &Claim) {
        let id = self.id(ty);
        self.slots[id.0].claims.add(claim);
    }

    pub(super) fn is_claimed(&self, ty: TypeId) -> bool {
        self.ids
            .get(&ty)
            .is_some_and(|id| self.slots[id.0].claims.any())
    }

    /// Clones the values, by id. A `transient` resource counts as absent.
    pub(super) fn save(&self) -> Result<Vec<Option<Boxed>>, Error> {
        self.slots
            .iter()
            .map(|slot| slot.value.as_ref().map_or(Ok(None), Boxed::save))
            .collect()
    }

    /// Swaps the values with `revived`. One that `revived` lacks stays if it is `transient` or claimed.
    pub(super) fn restore(&mut self, revived: &mut Vec<Option<Boxed>>) {
        revived.resize_with(self.slots.len(), || None);
        for (slot, revived) in self.slots.iter_mut().zip(revived) {
            let transient = slot
                .value
                .as_ref()
                .is_some_and(|value| value.ty().vtable.transient);
            if revived.is_some() || !(transient || slot.claims.any()) {
                core::mem::swap(&mut slot.value, revived);
            }
        }
    }
}
