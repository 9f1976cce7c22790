//! Looking at values whose types are not known in advance.

use core::any::TypeId;
use core::fmt;
use core::marker::PhantomData;

use super::World;
use crate::storage::entity::Entity;
use crate::storage::value::ValueType;

/// A stored value of any type, borrowed from a world.
///
/// `Display` prints the name of its type. `Debug` prints the value where its type has `Debug`, and
/// the name elsewhere.
#[derive(Clone, Copy)]
pub struct ValueRef<'w> {
    ty: &'static ValueType,
    /// Invariant: a live value of `ty`, which nothing writes during `'w`.
    value: *const u8,
    world: PhantomData<&'w World>,
}

impl ValueRef<'_> {
    /// The name of its type, with generic arguments and without module paths.
    pub fn name(&self) -> String {
        self.to_string()
    }

    /// Whether it is a `T`.
    pub fn is<T: 'static>(&self) -> bool {
        self.ty.id() == TypeId::of::<T>()
    }
}

impl fmt::Display for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ty.data.ty.fmt(f)
    }
}

impl fmt::Debug for ValueRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ty.abilities.debug {
            // SAFETY: the invariant.
            Some(debug) => unsafe { debug(self.value, f) },
            None => fmt::Display::fmt(self, f),
        }
    }
}

impl World {
    /// The components of `entity`. A dead entity has none.
    pub fn components_of(&self, entity: Entity) -> impl Iterator<Item = ValueRef<'_>> {
        let cells = self
            .storage
            .entities
            .locate(entity)
            .into_iter()
            .flat_map(|location| self.storage.cells(location));
        cells.map(|(_, column, row)| ValueRef {
            ty: column.ty(),
            value: column.at(row),
            world: PhantomData,
        })
    }
}
