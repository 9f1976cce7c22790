//! Hiding entities from queries.

use crate::error::Error;
use crate::meta::entity::Entity;
use crate::world::World;
use crate::world::component::managed;

/// Marks an entity that [`World::disable`] has hidden, itself or through an ancestor.
///
/// Only queries and filters that name this type see such entities.
#[derive(Debug)]
pub struct Disabled {
    /// It was disabled itself, so it stays hidden when its ancestors are enabled.
    own: bool,
}

managed!(
    Disabled,
    |it| Disabled { ..*it },
    bool,
    Disabled::is_own,
    Disabled::new
);

impl Disabled {
    pub(super) fn new(own: bool) -> Self {
        Self { own }
    }

    /// Whether [`World::disable`] was called for this very entity. If not, it is hidden only through an
    /// ancestor. When the answer flips, that counts as a change to `Disabled`.
    pub fn is_own(&self) -> bool {
        self.own
    }
}

const LIVE: &str = "a hierarchy holds only live entities that are not despawned";

impl World {
    /// Hides `entity` and its descendants from queries and tuples. They keep their data, and
    /// [`get`](Self::get) still reaches it.
    ///
    /// # Errors
    /// Fails if `entity` is dead or despawned.
    pub fn disable(&mut self, entity: Entity) -> Result<(), Error> {
        self.require_present(entity, "disable")?;
        if self.has::<Disabled>(entity) {
            self.set_own(entity, true);
            return Ok(());
        }
        self.attach(entity, Disabled { own: true })?;
        self.spread_disabled(self.children_of(entity).collect());
        Ok(())
    }

    /// Undoes [`disable`](Self::disable). The entity stays hidden while an ancestor is disabled, and so
    /// does a descendant that was disabled on its own.
    ///
    /// # Errors
    /// Fails if `entity` is dead or despawned.
    pub fn enable(&mut self, entity: Entity) -> Result<(), Error> {
        self.require_present(entity, "enable")?;
        if self.has::<Disabled>(entity) {
            self.set_own(entity, false);
            self.inherit_disabled(entity);
        }
        Ok(())
    }

    /// Sets the flag of a hidden entity, and records a change only if it flips.
    fn set_own(&mut self, entity: Entity, own: bool) {
        if self.get(entity).map(Disabled::is_own) == Some(!own) {
            self.write::<Disabled>(entity).expect("it is hidden").own = own;
        }
    }

    /// Hides or shows `entity` and its subtree, after its own flag or its parent has changed.
    pub(in crate::world) fn inherit_disabled(&mut self, entity: Entity) {
        if self.follow_parent(entity) {
            self.spread_disabled(self.children_of(entity).collect());
        }
    }

    fn spread_disabled(&mut self, mut pending: Vec<Entity>) {
        while let Some(entity) = pending.pop() {
            if self.follow_parent(entity) {
                pending.extend(self.children_of(entity));
            }
        }
    }

    /// Hides or shows one entity as its parent is, and tells whether that changed anything.
    fn follow_parent(&mut self, entity: Entity) -> bool {
        let inherited = self
            .parent_of(entity)
            .is_some_and(|parent| self.has::<Disabled>(parent));
        match self.get::<Disabled>(entity) {
            None if inherited => self.attach(entity, Disabled { own: false }).expect(LIVE),
            Some(Disabled { own: false }) if !inherited => self.reveal(entity),
            _ => return false,
        }
        true
    }

    /// Shows one hidden entity, whatever its parent is.
    pub(in crate::world) fn reveal(&mut self, entity: Entity) {
        self.detach::<Disabled>(entity).expect(LIVE);
        self.storage.expose(entity);
    }
}
