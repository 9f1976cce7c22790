//! A label for an entity.

use core::fmt;
use core::ops::Deref;
use std::sync::Arc;

use crate::macros::component;
use crate::meta::entity::Entity;
use crate::storage::Storage;

/// A label that tools and errors show beside an entity's id. It need not be unique.
///
/// It is `read_only`, so that a failure can read it beside any job. To rename an entity, insert another.
///
/// ```
/// # use ecs::prelude::*;
/// use ecs::Name;
/// #[component] struct Fuel(u32);
///
/// #[system]
/// fn fly(fuel: &Fuel) -> Result<(), &'static str> {
///     if fuel.0 == 0 { Err("out of fuel") } else { Ok(()) }
/// }
///
/// let mut world = World::new();
/// world.spawn((Name::new("Red Five"), Fuel(0)));
/// let error = world.run_system::<fly>(()).unwrap_err();
/// assert_eq!(error.to_string(), "`fly` failed on \"Red Five\", Entity(0v1): out of fuel");
/// ```
#[component(read_only, name = "ecs::Name")]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(transparent)
)]
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "label")]
pub struct Name(Arc<str>);

impl Name {
    /// A name with a copy of `text`. Its clones share that copy.
    pub fn new(text: impl AsRef<str>) -> Self {
        Self(text.as_ref().into())
    }

    /// Its text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The text of the name of `entity`. Any job may call this, whatever its access.
    pub(crate) fn of(storage: &Storage, entity: Entity) -> Option<Arc<str>> {
        let component = storage.id_of(core::any::TypeId::of::<Self>())?;
        let (column, row) = storage.cell_of(entity, component)?;
        // SAFETY: the cell holds a live `Name`. That type is `read_only`, so only a structural change
        // writes one, and the borrow of the storage bars those.
        Some(unsafe { &*column.at(row).cast::<Self>() }.0.clone())
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}
