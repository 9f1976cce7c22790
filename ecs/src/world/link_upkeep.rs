//! How despawning reaches the relations, which are in a higher layer.

use std::collections::VecDeque;

use super::extensions::Extensions;
use super::observer::Observers;
use crate::meta::entity::Entity;

/// Ends links, which a world keeps among its observers and lists in its extensions.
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
}
