//! Following the world when it despawns or clones entities that have links.

use std::collections::VecDeque;

use super::copy;
use crate::error::Error;
use crate::meta::entity::Entity;
use crate::pairs::edges::adjacency::{LinkDirection, Position};
use crate::pairs::registry::{StoreId, relations};
use crate::storage::ticks::Tick;
use crate::world::extensions::Extensions;
use crate::world::link_upkeep::{LinkCopy, LinkUpkeep};
use crate::world::observer::Observers;

/// All the relations of a world, as despawning and cloning see them.
pub(super) struct AllRelations;

impl LinkUpkeep for AllRelations {
    fn end_links_of(
        &self,
        extensions: &Extensions,
        observers: &mut Observers,
        entity: Entity,
        doomed: &mut VecDeque<Entity>,
    ) {
        let relations = relations(extensions);
        loop {
            // The relation with the entity's oldest link has its turn, up to the oldest link of any other.
            let (mut oldest, mut until) = (None::<(Tick, StoreId)>, None::<Tick>);
            for &id in relations {
                let edges = &id.get_mut(observers).edges;
                let mut links = edges.adjacency().walk(entity, LinkDirection::Both);
                let Some((position, _)) = links.next() else {
                    continue;
                };
                let born = edges.links()[position as usize].born;
                if oldest.is_none_or(|(first, _)| born < first) {
                    until = oldest.replace((born, id)).map(|(first, _)| first);
                } else if until.is_none_or(|second| born < second) {
                    until = Some(born);
                }
            }
            let Some((_, id)) = oldest else { return };
            let (table, edges) = id.get_mut(observers).as_relation();
            table.end_links_of(edges, entity, until, doomed);
            if until.is_none() {
                return;
            }
        }
    }

    fn end_all_links(&self, extensions: &Extensions, observers: &mut Observers) {
        let relations = relations(extensions);
        let mut links = Vec::new();
        for &id in relations {
            let edges = &id.get_mut(observers).edges;
            links.extend((edges.positions()).map(|at| (edges.links()[at].born, id, at)));
        }
        links.sort_by_key(|(born, ..)| *born);
        for (_, id, position) in links {
            let (table, edges) = id.get_mut(observers).as_relation();
            table.end(edges, position as Position);
        }
        for &id in relations {
            let (table, edges) = id.get_mut(observers).as_relation();
            table.tidy(edges);
        }
    }

    fn copy_links(
        &self,
        extensions: &Extensions,
        observers: &mut Observers,
        originals: &[Entity],
        is_copied: &dyn Fn(Entity) -> bool,
    ) -> Result<Vec<LinkCopy>, Error> {
        copy::copy_links(extensions, observers, originals, is_copied)
    }

    fn add_copy(
        &self,
        extensions: &Extensions,
        observers: &mut Observers,
        link: LinkCopy,
        born: Tick,
    ) {
        copy::add_copy(extensions, observers, link, born);
    }
}
