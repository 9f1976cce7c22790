//! Walking a hierarchy from a system, which need not borrow the whole world for it.

use core::iter;

use super::api::Query;
use super::filter::QueryFilter;
use crate::meta::entity::Entity;
use crate::world::hierarchy::{Children, Parent, descendants};

impl<F: QueryFilter> Query<'_, &Parent, F> {
    /// The parent of `entity`, then its parent, and so on up to the first that does not match.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let parent = |entity: &Entity| self.get(*entity).ok().map(Parent::get);
        iter::successors(parent(&entity), parent)
    }
}

impl<F: QueryFilter> Query<'_, &Children, F> {
    /// The descendants of `entity`, depth first, each before its own children. One that does not
    /// match, such as a disabled one, is given, but its children are not.
    pub fn descendants(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        descendants(entity, |entity| self.get(entity).ok())
    }
}
