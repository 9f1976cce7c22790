//! Copying the links of entities that are cloned.

use crate::error::Error;
use crate::meta::entity::Entity;
use crate::pairs::declare::Origin;
use crate::pairs::edges::adjacency::LinkDirection;
use crate::pairs::registry::{StoreId, relations};
use crate::storage::boxed::Boxed;
use crate::storage::ticks::Tick;
use crate::world::extensions::Extensions;
use crate::world::link_upkeep::LinkCopy;
use crate::world::observer::Observers;

/// See [`LinkUpkeep::copy_links`](crate::world::link_upkeep::LinkUpkeep::copy_links).
pub(super) fn copy_links(
    extensions: &Extensions,
    observers: &mut Observers,
    originals: &[Entity],
    is_copied: &dyn Fn(Entity) -> bool,
) -> Result<Vec<LinkCopy>, Error> {
    let mut links = Vec::new();
    for &id in relations(extensions) {
        let store = id.get_mut(observers);
        let (rules, edges) = (store.rules, &store.edges);
        let Origin::Hand(options) = rules.origin else {
            unreachable!("a relation is made by hand")
        };
        // An outer end that is exclusive keeps its link to the original.
        let (direction, is_exclusive) = match rules.unordered {
            true => (LinkDirection::Both, options.one_target),
            false => (LinkDirection::Outgoing, options.one_source),
        };
        for &source in originals {
            for (position, target) in edges.adjacency().walk(source, direction) {
                let is_wanted = match is_copied(target) {
                    true => !rules.unordered || source < target,
                    false => !is_exclusive,
                };
                if is_wanted {
                    let born = edges.links()[position as usize].born;
                    let state = edges.state(position as usize).expect("the link is live");
                    links.push((born, [source, target], &rules.value, state));
                }
            }
        }
    }
    links.sort_by_key(|(born, ..)| *born);
    if let Some((_, _, ty, _)) = links.iter().find(|(_, _, ty, _)| !ty.can_copy()) {
        return Err(Error::NotClone { name: (ty.name)() });
    }
    // SAFETY: each state is a live value of its type, and the borrow of the observers bars writers.
    let copy =
        |(_, ends, ty, state): (_, _, _, *mut u8)| (ends, unsafe { Boxed::copy_of(ty, state) });
    Ok(links.into_iter().map(copy).collect())
}

/// See [`LinkUpkeep::add_copy`](crate::world::link_upkeep::LinkUpkeep::add_copy).
pub(super) fn add_copy(
    extensions: &Extensions,
    observers: &mut Observers,
    (ends, data): LinkCopy,
    born: Tick,
) {
    let id = StoreId::of_type(extensions, data.ty().id()).expect("the relation has a store");
    let store = id.get_mut(observers);
    let ends = store.rules.orient(ends);
    let (table, edges) = store.as_relation();
    // SAFETY: the store is that of the data's type.
    unsafe { table.add_copy(edges, ends, data, born) };
}
