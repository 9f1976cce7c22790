//! Looking at the tuples and relations of a world whose types are not known in advance.

use core::fmt;

use super::edges::adjacency::LinkDirection;
use super::registry::stores;
use super::store::Store;
use crate::meta::entity::Entity;
use crate::world::World;
use crate::world::inspect::ValueRef;

macro_rules! store_ref {
    ($(#[$doc:meta])* $name:ident, $(#[$count:meta])* count) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'w>(&'w Store);

        impl $name<'_> {
            /// The name of its type, with generic arguments and without module paths.
            pub fn name(&self) -> String {
                self.0.rules.value.data.ty.to_string()
            }

            $(#[$count])*
            pub fn count(&self) -> usize {
                self.0.edges.count()
            }
        }

        impl fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} x {}", self.name(), self.count())
            }
        }
    };
}

store_ref! {
    /// A tuple type that a world keeps pairs for. [`World::tuples`] lists them.
    TupleRef,
    /// The number of its pairs when they were last brought up to date, hidden ones included.
    count
}

store_ref! {
    /// A relation that a world keeps links for. [`World::relations`] lists them.
    RelationRef,
    /// The number of its links.
    count
}

/// One link of an entity, in any relation. [`World::links_of`] lists them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LinkRef<'w> {
    /// The link's data, whose [`name`](ValueRef::name) is that of the relation.
    pub data: ValueRef<'w>,
    /// Which way the link points, as seen from the entity.
    pub direction: LinkDirection,
    /// The entity at the other end.
    pub other: Entity,
}

impl World {
    /// The tuple types that a system or [`pairs`](Self::pairs) has named on this world, in name order.
    pub fn tuples(&self) -> impl Iterator<Item = TupleRef<'_>> {
        self.named_stores(false).map(TupleRef)
    }

    /// The relations that were linked on this world, or that a system or [`pairs`](Self::pairs) has
    /// named, in name order.
    pub fn relations(&self) -> impl Iterator<Item = RelationRef<'_>> {
        self.named_stores(true).map(RelationRef)
    }

    /// The links from and to `entity` in all relations, oldest first. A dead entity has none.
    pub fn links_of(&self, entity: Entity) -> impl Iterator<Item = LinkRef<'_>> {
        let mut links = Vec::new();
        for Store { rules, edges, .. } in self.named_stores(true) {
            let adjacency = edges.adjacency();
            for (position, other) in adjacency.walk(entity, LinkDirection::Both) {
                let state = edges.state(position as usize).expect("the link is live");
                let link = LinkRef {
                    // SAFETY: the state is a live value of the store's type, and nothing writes it while
                    // the world is borrowed.
                    data: unsafe { ValueRef::new(&rules.value, state) },
                    direction: match adjacency.entities(position) {
                        _ if rules.unordered => LinkDirection::Both,
                        [source, _] if source == entity => LinkDirection::Outgoing,
                        _ => LinkDirection::Incoming,
                    },
                    other,
                };
                links.push((edges.links()[position as usize].born, link));
            }
        }
        links.sort_by_key(|(born, _)| *born);
        links.into_iter().map(|(_, link)| link)
    }

    fn named_stores(&self, relation: bool) -> impl Iterator<Item = &Store> {
        let all = stores(&self.extensions).iter().map(|(_, id)| id.get(self));
        all.filter(move |it| !it.dormant && it.rules.declared().relation == relation)
    }
}
