//! Filters as values, tested at run time.

use core::fmt;

use super::driver::RequiredSets;
use super::state::DisabledPolicy;
use crate::meta::data::Data;
use crate::meta::entity::Entity;
use crate::meta::term::Term;
use crate::storage::fetch::Row;
use crate::storage::sparse_set::SparseId;
use crate::storage::table::Table;
use crate::storage::{Storage, TableId};
use crate::world::World;
use crate::world::structure::bundle::{Bundle, types_of};

/// A test of which components an entity has, as a value.
///
/// Each call adds a condition, and all must hold. Like a query, it leaves out disabled entities
/// unless it names [`Disabled`](crate::Disabled).
///
/// ```
/// # use ecs::prelude::*;
/// # #[component] struct Unit; #[component] struct Bow; #[component] struct Sling; #[component] struct Asleep;
/// let archers = Filter::new().all_of::<Unit>().any_of::<(Bow, Sling)>().none_of::<Asleep>();
///
/// let mut world = World::new();
/// let awake = world.spawn((Unit, Sling));
/// world.spawn((Unit, Bow, Asleep));
/// assert!(world.matches(awake, &archers));
/// assert_eq!(world.matching(&archers).collect::<Vec<_>>(), [awake]);
/// ```
#[doc(alias("QueryBuilder", "dynamic query"))]
#[derive(Clone, Default)]
pub struct Filter {
    /// Each clause must have a term that holds. Terms are `With` and `Without`, and trees of those.
    clauses: Vec<Vec<Term>>,
    policy: DisabledPolicy,
    pub(super) required: RequiredSets,
}

impl Filter {
    /// The filter that every enabled entity passes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires every component of `B`.
    #[must_use]
    pub fn all_of<B: Bundle>(self) -> Self {
        data_of::<B>().fold(self, |filter, data| filter.and(vec![Term::With(data)]))
    }

    /// Requires at least one component of `B`.
    #[must_use]
    pub fn any_of<B: Bundle>(self) -> Self {
        self.and(data_of::<B>().map(Term::With).collect())
    }

    /// Forbids every component of `B`.
    #[must_use]
    pub fn none_of<B: Bundle>(self) -> Self {
        data_of::<B>().fold(self, |filter, data| filter.and(vec![Term::Without(data)]))
    }

    /// The value of a filter type that has no change filter.
    pub(crate) fn of(term: Term) -> Self {
        Self::new().and(vec![term])
    }

    fn and(mut self, alternatives: Vec<Term>) -> Self {
        if self.policy == DisabledPolicy::Enabled {
            self.policy = DisabledPolicy::of(&alternatives);
        }
        self.required.add(&alternatives);
        self.clauses.push(alternatives);
        self
    }

    /// Evaluates the filter. `can` tells whether an entity may have, or may lack, a type.
    fn holds(&self, can: &impl Fn(&Data, Presence) -> bool) -> bool {
        fn holds(term: &Term, can: &impl Fn(&Data, Presence) -> bool) -> bool {
            match term {
                Term::With(data) => can(data, Presence::Has),
                Term::Without(data) => can(data, Presence::Lacks),
                Term::All(all) => all.iter().all(|term| holds(term, can)),
                Term::Any(any) => any.iter().any(|term| holds(term, can)),
                _ => unreachable!("a filter value tests only for presence"),
            }
        }
        self.clauses
            .iter()
            .all(|any| any.iter().any(|term| holds(term, can)))
    }

    /// Whether all, none, or only some of the rows of `table` pass.
    pub(super) fn table_match(&self, storage: &Storage, table: &Table) -> TableMatch {
        let known = |data: &Data| match table.find(data.ty.id) {
            Some(_) => Some(Presence::Has),
            None if storage.find_sparse(data.ty.id).is_some()
                || table.find_contract(data.ty.id).is_some() =>
            {
                None
            }
            None => Some(Presence::Lacks),
        };
        if !self.policy.sees(table)
            || !self.holds(&|data, presence| known(data).is_none_or(|known| known == presence))
        {
            TableMatch::None
        } else if self.holds(&|data, presence| known(data) == Some(presence)) {
            TableMatch::All
        } else {
            TableMatch::Some
        }
    }

    /// Whether `entity`, in `table`, has the right components. It does not look at `Disabled` of its own
    /// accord.
    pub(super) fn admits(&self, storage: &Storage, table: &Table, entity: Entity) -> bool {
        self.holds(&|data, presence| {
            storage.has(table, entity, data.ty.id) == (presence == Presence::Has)
        })
    }

    pub(crate) fn matches(&self, storage: &Storage, entity: Entity) -> bool {
        Row::of(storage, entity).is_some_and(|row| {
            self.policy.sees(row.table) && self.admits(storage, row.table, entity)
        })
    }

    pub(crate) fn entities<'a>(&'a self, storage: &'a Storage) -> impl Iterator<Item = Entity> {
        let may_pass =
            |it: &TableId| self.table_match(storage, storage.table(*it)) != TableMatch::None;
        let driver = (self.required).driver(storage, storage.table_ids().filter(may_pass));
        (storage.table_ids()).flat_map(move |table| self.entities_in(storage, table, driver))
    }

    /// The entities of one table that pass. All of them are in the set `driver`, if there is one.
    pub(super) fn entities_in<'a>(
        &'a self,
        storage: &'a Storage,
        id: TableId,
        driver: Option<SparseId>,
    ) -> impl Iterator<Item = Entity> {
        let table = storage.table(id);
        let table_match = self.table_match(storage, table);
        let entities = match table_match {
            TableMatch::None => &[],
            TableMatch::Some | TableMatch::All => table.rows.entities(),
        };
        let (mut candidates, mut next) = (storage.candidates(driver, id, 0), 0);
        let candidates = core::iter::from_fn(move || {
            let row = candidates.first_in(next..entities.len());
            let entity = *entities.get(row)?;
            next = row + 1;
            Some(entity)
        });
        candidates
            .filter(move |it| table_match == TableMatch::All || self.admits(storage, table, *it))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Has,
    Lacks,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TableMatch {
    None,
    Some,
    All,
}

fn data_of<B: Bundle>() -> impl Iterator<Item = &'static Data> {
    types_of::<B>().into_iter().map(|info| info.value.data)
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |term: &Term| match term {
            Term::With(data) => data.ty.to_string(),
            Term::Without(data) => format!("!{}", data.ty),
            _ => "..".into(),
        };
        let clauses = self
            .clauses
            .iter()
            .map(|any| any.iter().map(text).collect::<Vec<_>>().join(" | "));
        write!(f, "Filter({})", clauses.collect::<Vec<_>>().join(", "))
    }
}

impl World {
    /// Whether `entity` is alive and passes `filter`.
    pub fn matches(&self, entity: Entity, filter: &Filter) -> bool {
        filter.matches(&self.storage, entity)
    }

    /// The entities that pass `filter`, in the order of a query.
    pub fn matching<'a>(&'a self, filter: &'a Filter) -> impl Iterator<Item = Entity> {
        filter.entities(&self.storage)
    }
}
