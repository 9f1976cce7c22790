//! How despawning and cloning reach the relations, which are in a higher layer.

use std::collections::VecDeque;

use super::extensions::Extensions;
use super::observer::Observers;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::storage::boxed::Boxed;
use crate::storage::ticks::Tick;

/// The source and the target of a link, with a copy of its data.
pub(crate) type LinkCopy = ([Entity; 2], Boxed);

/// Ends and copies links, which a world keeps among its observers and lists in its extensions.
pub(crate) trait LinkUpkeep: Sync {
    /// Ends the links of `entity`, oldest first, and adds to `doomed` the sources that die with it.
    fn end_links_of(
        &self,
        extensions: &Extensions,
        observers: &mut Observers,
        entity: Entity,
        doomed: &mut VecDeque<Entity>,
    );

    /// Ends every link, oldest first.
    fn end_all_links(&self, extensions: &Extensions, observers: &mut Observers);

    /// Copies of the links that clones of `originals` get, oldest first. It changes nothing, and checks
    /// every type before it copies a value. `is_copied` tells whether an entity is among `originals`.
    fn copy_links(
        &self,
        extensions: &Extensions,
        observers: &mut Observers,
        originals: &[Entity],
        is_copied: &dyn Fn(Entity) -> bool,
    ) -> Result<Vec<LinkCopy>, Error>;

    /// Makes a link that [`copy_links`](Self::copy_links) gave, with clones in place of the originals.
    fn add_copy(
        &self,
        extensions: &Extensions,
        observers: &mut Observers,
        link: LinkCopy,
        born: Tick,
    );
}
