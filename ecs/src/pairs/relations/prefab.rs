//! The links of prefabs: reading those of an entity, and making those of an instance.

use super::copy::add_copy;
use super::saved::expect_links;
use crate::meta::entity::Entity;
use crate::meta::type_info::TypeInfo;
use crate::pairs::declare::Rules;
use crate::pairs::edges::adjacency::LinkDirection;
use crate::pairs::registry::{StoreId, stores};
use crate::world::World;
use crate::world::link_upkeep::LinkCopy;

/// The other end and the address of the data of some links, oldest first.
type Ends = Vec<(Entity, *const u8)>;

/// The links from `entity`, for each relation that has any. A `symmetric` link between two entities that
/// are both `inside` is given for only one of them.
pub(crate) fn links_from(
    world: &World,
    entity: Entity,
    inside: &dyn Fn(Entity) -> bool,
) -> Vec<(&'static TypeInfo, Ends)> {
    let relations = stores(&world.extensions)
        .iter()
        .filter(|(rules, _)| rules.declared().relation);
    let all = relations.map(|(rules, id)| {
        let edges = &id.get(world).edges;
        let direction = if rules.unordered {
            LinkDirection::Both
        } else {
            LinkDirection::Outgoing
        };
        let links = edges.adjacency().walk(entity, direction);
        let links =
            links.filter(|(_, other)| !rules.unordered || entity < *other || !inside(*other));
        let data = |position| {
            edges
                .state(position as usize)
                .expect("the link is live")
                .cast_const()
        };
        (
            &rules.value,
            links
                .map(|(position, other)| (other, data(position)))
                .collect::<Ends>(),
        )
    });
    all.filter(|(_, links)| !links.is_empty()).collect()
}

/// Makes a link between new entities, which is known to keep the options of its relation.
pub(crate) fn link_new(world: &mut World, rules: &'static Rules, link: LinkCopy) {
    StoreId::find_or_add(world, rules);
    expect_links(world);
    let born = world.storage.take_ticks(0);
    add_copy(&world.extensions, &mut world.observers, link, born);
}
