//! Inserting only what an entity lacks.

use core::any::type_name;

use super::bundle::Bundle;
use super::erased::ErasedComponents;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::meta::key::Type;
use crate::plan::hidden::{Parts, assert_bundle};
use crate::storage::owned::{Owned, own};
use crate::world::World;

impl World {
    /// Adds the components of `bundle` that `entity` lacks, in one move, and drops the others. The
    /// values that it has stay, with no hook and no change.
    ///
    /// ```
    /// # use ecs::prelude::*;
    /// # #[component] struct Health(u32); #[component] struct Mana(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(3));
    /// world.insert_if_new(hero, (Health(10), Mana(10)))?;
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 3);
    /// assert_eq!(world.get::<Mana>(hero).unwrap().0, 10);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    /// Fails where [`insert`](Self::insert) would.
    #[inline]
    #[doc(alias = "or_insert")]
    pub fn insert_if_new<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), Error> {
        const { assert_bundle(&B::PARTS) };
        own!(bundle);
        self.insert_owned_if_new(entity, bundle)
    }

    pub(in crate::world) fn insert_owned_if_new<B: Bundle>(
        &mut self,
        entity: Entity,
        bundle: Owned<'_, B>,
    ) -> Result<(), Error> {
        self.refuse_reserved::<B>(entity)?;
        self.require_present(entity, type_name::<B>())?;
        let from = self.locate(entity, type_name::<B>())?;
        let table = self.storage.table(from.table);
        let has = |ty: &Type| self.storage.has(table, entity, ty.id);
        if !any(&B::PARTS, &has) {
            return self.insert_owned(entity, bundle);
        }
        if !any(&B::PARTS, &|ty| !has(ty)) {
            return Ok(());
        }
        let mut lacking = ErasedComponents::default();
        lacking.merge(bundle);
        lacking.retain(|info| !has(info.value.data.ty));
        self.insert_erased(entity, lacking)
    }
}

/// Whether the type of some component passes `test`.
fn any(parts: &Parts, test: &impl Fn(&Type) -> bool) -> bool {
    match parts {
        Parts::One(data) => test(data.ty),
        Parts::All(all) => all.iter().any(|parts| any(parts, test)),
    }
}
