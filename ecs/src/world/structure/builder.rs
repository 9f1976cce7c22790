//! Sets of components that are known only at run time.

use core::mem::{self, ManuallyDrop};
use core::{fmt, ptr};

use super::bundle::{Bundle, types_of};
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::storage::boxed::Boxed;
use crate::storage::column::Column;
use crate::storage::insert::Values;
use crate::world::World;
use crate::world::component::ComponentInfo;

/// Collects components for one entity, when the set is known only at run time.
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Health(u32);
/// # #[component] struct Boss;
/// # let (mut world, level) = (World::new(), 10);
/// let mut enemy = EntityBuilder::new();
/// enemy.add(Health(20));
/// if level == 10 {
///     enemy.add((Boss, Health(500)));
/// }
/// let enemy = enemy.spawn(&mut world)?;
/// assert_eq!(world.get::<Health>(enemy).unwrap().0, 500);
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Default)]
#[doc(alias = "DynamicBundle")]
pub struct EntityBuilder {
    types: Vec<&'static ComponentInfo>,
    values: Vec<Boxed>,
}

impl EntityBuilder {
    /// A builder with no components.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a component or a bundle. Each value replaces an earlier one of its type.
    pub fn add<B: Bundle>(&mut self, bundle: B) -> &mut Self {
        let mut types = types_of::<B>().into_iter();
        let mut replaced = Vec::new();
        Bundle::visit(&mut *ManuallyDrop::new(bundle), &mut |value, size| {
            let info = types.next().expect("a bundle describes each of its values");
            // SAFETY: the value has this type, and the bundle is forgotten.
            let value = unsafe {
                Boxed::with(Column::packed(&info.value), |room| {
                    ptr::copy_nonoverlapping(value, room, size)
                })
            };
            match self
                .values
                .iter_mut()
                .find(|old| old.ty().id() == info.value.id())
            {
                Some(old) => replaced.push(mem::replace(old, value)),
                None => {
                    self.types.push(info);
                    self.values.push(value);
                }
            }
        });
        self
    }

    /// Spawns the entity, and leaves the builder empty.
    ///
    /// # Errors
    /// Fails, and keeps the components, if they have two kinds or break an `on(..)`.
    pub fn spawn(&mut self, world: &mut World) -> Result<Entity, Error> {
        let edge = world.spawn_edge(&self.types)?;
        let entity = world.storage.entities.allocator.take();
        self.types.clear();
        let memory: Vec<Column> = self.values.drain(..).map(Boxed::into_column).collect();
        let (mut edit, edges) = world.edit_and_edges();
        // SAFETY: the edge was planned for these types, with no source.
        unsafe { edit.spawn(entity, edges.inserts.get(edge), Unboxed(&memory)) };
        world.apply_hook_commands();
        Ok(entity)
    }
}

impl fmt::Debug for EntityBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set()
            .entries(self.types.iter().map(|info| (info.value.name)()))
            .finish()
    }
}

/// Invariant: owns the one value in each column.
struct Unboxed<'a>(&'a [Column]);

// SAFETY: the invariant. The memory belongs to someone else.
unsafe impl Values for Unboxed<'_> {
    fn visit(&mut self, visitor: &mut impl FnMut(*mut u8, usize)) {
        self.0
            .iter()
            .for_each(|column| visitor(column.data(), column.size()));
    }
}

impl Drop for Unboxed<'_> {
    fn drop(&mut self) {
        for column in self.0 {
            // SAFETY: `self` owns the column's one value, and is not used again.
            unsafe { column.drop_rows(0, 1) };
        }
    }
}
