//! `Links`, for systems and for the host.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::declare::Tuple;
use super::edges::Edges;
use super::edges::adjacency::{GONE, LinkDirection, Walk};
use super::registry::StoreId;
use super::store::Store;
use crate::meta::entity::Entity;
use crate::meta::system::Access;
use crate::meta::term::{Mode, Term};
use crate::query::erased_cache::Covariant;
use crate::system::diagnostics::Parameter;
use crate::system::locals::LocalsThat;
use crate::system::param::{Param, ParamError, Run, Setup, Visit};
use crate::world::World;

/// The links of a relation, or the pairs of a tuple, by entity.
///
/// `T` is `&Relation` or `&mut Relation`. Links come oldest first, those of disabled entities too. A dead
/// entity has none. A tuple shows its last pairing, with `a` as the source. In a `symmetric` relation or an
/// `unordered` tuple, each link serves both ways.
///
/// ```
/// # use ecs::prelude::*;
/// #[component] struct Weight(u32);
/// #[component] struct Load(u32);
/// #[relation(one_target)] struct HeldBy;
///
/// #[system]
/// fn weigh(hero: Entity, load: &mut Load, held: Links<&HeldBy>, weights: Query<&Weight>) {
///     let items = held.sources(hero).filter_map(|(item, _)| weights.get(item).ok());
///     load.0 = items.map(|weight| weight.0).sum();
/// }
///
/// let mut world = World::new();
/// let (hero, sword) = (world.spawn(Load(0)), world.spawn(Weight(3)));
/// world.link(sword, hero, HeldBy)?;
/// world.run_system::<weigh>(())?;
/// assert_eq!(world.get::<Load>(hero).unwrap().0, 3);
/// # Ok::<(), ecs::Error>(())
/// ```
#[doc(alias("Relationship", "RelationshipTarget", "related"))]
pub struct Links<'w, T> {
    /// Invariant: this is the store of the type that `T` borrows, and for `'w` this `Links` holds that
    /// borrow of its states. It is `None` if the world has never met the type.
    store: Option<&'w Store>,
    borrow: Covariant<T>,
}

/// The argument of [`Links`]: `&T` or `&mut T`, where `T` is a relation or a tuple.
///
/// # Safety
/// Only this crate may implement it.
#[diagnostic::on_unimplemented(
    message = "[ECS13] `Links` takes a borrow of a relation or a tuple, and `{Self}` is none",
    label = "not `&T` or `&mut T` for a relation or a tuple `T`",
    note = "write `Links<&T>` or `Links<&mut T>`, where `T` has `#[relation]` or `#[tuple(A, B)]`",
    note = "for all the implementers of a contract, take `Pairs<&dyn C, Entity, Entity>`"
)]
pub unsafe trait LinkState {
    #[doc(hidden)]
    type Target: Tuple;
    #[doc(hidden)]
    const MODE: Mode;
}

/// The iterator of [`Links::targets`] and [`Links::sources`]: the other entity of each link, and its data.
pub struct LinkIter<'a, T> {
    /// Invariant: the states of these edges are `T`s, which nothing writes during `'a`.
    edges: Option<&'a Edges>,
    walk: Walk<'a>,
    data: PhantomData<&'a T>,
}

impl<'a, T> Iterator for LinkIter<'a, T> {
    type Item = (Entity, &'a T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let (position, other) = self.walk.next()?;
        let state = self.edges?.state(position as usize)?;
        // SAFETY: the state is live, and by the invariant it is a `T` that nothing writes during `'a`.
        Some((other, unsafe { &*state.cast() }))
    }
}

impl<T> FusedIterator for LinkIter<'_, T> {}

impl<T> Clone for LinkIter<'_, T> {
    fn clone(&self) -> Self {
        let walk = self.walk.clone();
        Self { walk, ..*self }
    }
}

impl<T: fmt::Debug> fmt::Debug for LinkIter<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

impl<'w, T: LinkState> Links<'w, T> {
    /// The number of links, in constant time.
    #[inline]
    pub fn count(&self) -> usize {
        self.store.map_or(0, |store| store.edges.count())
    }

    /// Whether there are no links.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    /// # Safety
    /// Nothing writes the states through `self` during `'a`.
    #[inline(always)]
    unsafe fn walk<'a>(&self, entity: Entity, direction: LinkDirection) -> LinkIter<'a, T::Target>
    where
        'w: 'a,
    {
        let is_unordered = T::Target::RULES.unordered;
        let direction = if is_unordered {
            LinkDirection::Both
        } else {
            direction
        };
        let edges = self.store.map(|store| &store.edges);
        LinkIter {
            edges,
            walk: edges.map_or(Walk::EMPTY, |it| it.adjacency().walk(entity, direction)),
            data: PhantomData,
        }
    }

    /// The address of the state of the oldest link between two entities.
    #[inline]
    fn find(&self, entities: [Entity; 2]) -> Option<*mut T::Target> {
        let (store, mut oldest) = (self.store?, GONE);
        store.between(entities, |position| oldest = oldest.min(position));
        Some(store.edges.state(oldest as usize)?.cast())
    }
}

/// Implements a borrow, with methods whose results last for `$lasts`.
macro_rules! borrow {
    ($mode:ident $(, $mut:tt)? => $lasts:lifetime) => {
        // SAFETY: `MODE` states the borrow.
        #[diagnostic::do_not_recommend]
        unsafe impl<T: Tuple> LinkState for &$($mut)? T {
            type Target = T;
            const MODE: Mode = Mode::$mode;
        }

        impl<'w, T: Tuple> Links<'w, &$($mut)? T> {
            /// The entities that `source` is linked to, each with its link's data, oldest link first.
            #[inline]
            pub fn targets(&self, source: Entity) -> LinkIter<$lasts, T> {
                // SAFETY: only `get_mut` writes, and a `Links` that has it stays borrowed by the result.
                unsafe { self.walk(source, LinkDirection::Outgoing) }
            }

            /// The entities that are linked to `target`, each with its link's data, oldest link first.
            #[inline]
            pub fn sources(&self, target: Entity) -> LinkIter<$lasts, T> {
                // SAFETY: only `get_mut` writes, and a `Links` that has it stays borrowed by the result.
                unsafe { self.walk(target, LinkDirection::Incoming) }
            }

            /// The first of [`targets`](Self::targets), which under `one_target` is the only one.
            #[inline]
            pub fn target(&self, source: Entity) -> Option<(Entity, &$lasts T)> {
                self.targets(source).next()
            }

            /// The first of [`sources`](Self::sources), which under `one_source` is the only one.
            #[inline]
            pub fn source(&self, target: Entity) -> Option<(Entity, &$lasts T)> {
                self.sources(target).next()
            }

            /// The data of the link from `source` to `target`. For a relation it takes constant time on
            /// average. For a tuple it gives the oldest such pair, in logarithmic time.
            #[inline]
            pub fn get(&self, source: Entity, target: Entity) -> Option<&$lasts T> {
                // SAFETY: the state is a live `T`, which `self` borrows. Only `get_mut` writes, and a
                // `Links` that has it stays borrowed by the result.
                self.find([source, target]).map(|state| unsafe { &*state })
            }
        }
    };
}
borrow!(Read => 'w);
borrow!(Write, mut => '_);

impl<T: Tuple> Links<'_, &mut T> {
    /// Like [`get`](Self::get), for writing.
    #[inline]
    pub fn get_mut(&mut self, source: Entity, target: Entity) -> Option<&mut T> {
        // SAFETY: the state is a live `T`, `self` holds the only borrow of the states, and the result
        // borrows `self` mutably.
        self.find([source, target])
            .map(|state| unsafe { &mut *state })
    }
}

impl<T: Tuple> Clone for Links<'_, &T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Tuple> Copy for Links<'_, &T> {}

impl<T: LinkState> fmt::Debug for Links<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Links")
            .field("count", &self.count())
            .finish()
    }
}

impl<T: LinkState> Parameter<Links<'_, T>> for () {}
impl<Can, T: LinkState> LocalsThat<Can> for Links<'_, T> {}

/// The store that a system has found for one run.
#[derive(Clone, Copy)]
pub struct LinksLease(&'static Store);

// SAFETY: `ACCESS` states the borrow of the states, and an item reaches no component.
unsafe impl<T: LinkState> Param for Links<'_, T> {
    const ACCESS: Access = Access::Pairs {
        tuple: T::Target::DATA,
        mode: T::MODE,
        sides: [&Term::All(&[]); 2],
    };
    type Terms = ();
    type State = StoreId;
    type Lease = LinksLease;
    type Item<'a> = Links<'a, T>;

    fn init(setup: &mut Setup<'_>) -> StoreId {
        setup.meta.tuples.push(T::Target::DATA.ty.id);
        StoreId::of(setup.world, T::Target::RULES, setup.claim)
    }

    #[inline]
    unsafe fn lease(id: &mut StoreId, run: &Run) -> Result<LinksLease, ParamError> {
        // SAFETY: `run` is for the store's world and grants `ACCESS`, which conflicts with a recheck. The
        // lease ends before any `&mut World` is used.
        Ok(LinksLease(unsafe { id.read(run.world()) }))
    }

    #[inline(always)]
    unsafe fn item<'a>(lease: LinksLease, _: Option<Visit<'a, '_, ()>>) -> Links<'a, T> {
        Links {
            store: Some(lease.0),
            borrow: PhantomData,
        }
    }
}

impl World {
    /// The [`Links`] of a relation or a tuple. They are empty for a type that was never linked or paired.
    #[inline]
    pub fn links<T: Tuple>(&self) -> Links<'_, &T> {
        Links {
            store: StoreId::find(&self.extensions, T::RULES).map(|id| id.get(self)),
            borrow: PhantomData,
        }
    }

    /// Like [`links`](Self::links), with [`get_mut`](Links::get_mut).
    #[inline]
    pub fn links_mut<T: Tuple>(&mut self) -> Links<'_, &mut T> {
        Links {
            store: self.links::<T>().store,
            borrow: PhantomData,
        }
    }
}
