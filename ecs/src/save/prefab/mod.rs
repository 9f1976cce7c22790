//! Entities that are typed by hand, and spawned any number of times.

mod blueprint;
mod capture;
mod parse;

use core::fmt;
use std::sync::Arc;

use self::blueprint::Blueprint;
use super::catalog::Catalog;
use super::text::normalised;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::solver::api::Solver;
use crate::storage::owned::own;
use crate::world::World;
use crate::world::commands::Commands;

/// Entities with their components, hierarchy and links, from text in [RON](https://docs.rs/ron). Its clones
/// share their data, and its `Display` is its text.
///
/// The first entry is the root, siblings keep their written order, and an entity is written as its label.
///
/// ```
/// # use ecs::prelude::*;
/// use serde::{Deserialize, Serialize};
///
/// #[component] #[derive(Serialize, Deserialize)] struct Health { now: u32, max: u32 }
/// #[component] #[derive(Serialize, Deserialize)] struct Wields(Entity);
///
/// solver! { Game { stores(Health, Wields) } }
///
/// let prefab = Prefab::parse::<Game>(r#"{
///     "knight": { "Health": (now: 10, max: 10), "Wields": ("sword") },
///     "sword": { "Parent": "knight" },
/// }"#)?;
/// let mut world = World::new();
/// let knight = world.spawn_prefab(&prefab)?;
/// assert!(world.descendants(knight).eq([world.get::<Wields>(knight).unwrap().0]));
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias("scene", "template", "blueprint"))]
pub struct Prefab(Arc<(String, Blueprint)>);

impl Prefab {
    /// Reads a prefab whose types the solver `S` knows.
    ///
    /// # Errors
    /// Fails with the line of the first mistake, and for a misspelt name with the nearest right one. It
    /// checks all that spawning would: kinds, cycles, and the options of relations.
    pub fn parse<S: Solver>(text: &str) -> Result<Self, Error> {
        Self::of(&Catalog::of::<S>()?, text)
    }

    /// The prefab of `root` and its descendants, with the links from them. Their labels are their
    /// [`Name`](crate::Name)s. It leaves out `cleanup` components, and the values of `transient` ones.
    ///
    /// # Errors
    /// Fails if `root` is dead or despawned. Fails by name for a type that `S` does not know or that has
    /// no serde, and for one that names an entity outside the subtree, other than [`Entity::PLACEHOLDER`].
    pub fn capture<S: Solver>(world: &World, root: Entity) -> Result<Self, Error> {
        let catalog = Catalog::of::<S>()?;
        Self::of(&catalog, &capture::text_of(&catalog, world, root)?)
    }

    fn of(catalog: &Catalog, text: &str) -> Result<Self, Error> {
        let text = normalised(text);
        let blueprint = parse::blueprint(catalog, &text)?;
        Ok(Self(Arc::new((text, blueprint))))
    }
}

impl fmt::Display for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Prefab")
            .field("entities", &self.0.1.nodes.len()))
        .finish_non_exhaustive()
    }
}

impl World {
    /// Spawns an instance of `prefab`, and gives its root. Its fields name its own entities before any hook
    /// runs, and the commands of hooks apply once all of it is there.
    ///
    /// # Errors
    /// Fails, and spawns nothing, if a `Deserialize` refuses what it accepted when the prefab was read.
    #[doc(alias = "instantiate")]
    pub fn spawn_prefab(&mut self, prefab: &Prefab) -> Result<Entity, Error> {
        let root = self.storage.entities.allocator.take();
        prefab.0.1.spawn(self, root)?;
        self.apply_hook_commands();
        Ok(root)
    }
}

impl Commands<'_> {
    /// Queues [`World::spawn_prefab`], and gives the id of the root.
    pub fn spawn_prefab(&mut self, prefab: &Prefab) -> Entity {
        let prefab = prefab.clone();
        own!(prefab);
        self.push_spawn(prefab, |root, prefab, world| {
            prefab.into_inner().0.1.spawn(world, root)
        })
    }
}
