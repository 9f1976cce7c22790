//! Choosing the sparse set whose holders a query visits, in place of all its rows.

use core::any::TypeId;

use crate::meta::term::Term;
use crate::storage::sparse_set::SparseId;
use crate::storage::{Storage, TableId};

/// Listing and sorting one holder costs about as much as testing this many rows.
const ROWS_PER_HOLDER: usize = 8;

/// The sparse components that every match of a query has.
#[derive(Clone, Default)]
pub(super) struct RequiredSets(Vec<TypeId>);

impl RequiredSets {
    /// Adds those that every match of one of `alternatives` has, whichever that is.
    pub(super) fn add(&mut self, alternatives: &[Term]) {
        let Some(first) = alternatives.first() else {
            return;
        };
        first.for_each_leaf(&mut |leaf| {
            if let Some(data) = leaf.data()
                && data.component().is_some_and(|it| it.sparse)
                && alternatives.iter().all(|it| requires(it, data.ty.id))
            {
                self.0.push(data.ty.id);
            }
        });
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The smallest of the sets, if going by its holders is quicker than testing the rows of `tables`.
    pub(super) fn driver(
        &self,
        storage: &Storage,
        tables: impl Iterator<Item = TableId>,
    ) -> Option<SparseId> {
        let len = |set: &SparseId| storage.sparse(*set).rows().len();
        let sets = self.0.iter().filter_map(|ty| storage.find_sparse(*ty));
        let smallest = sets.min_by_key(len)?;
        let rows: usize = tables.map(|it| storage.table(it).len()).sum();
        (len(&smallest) <= rows / ROWS_PER_HOLDER).then_some(smallest)
    }
}

/// How many sparse components `term` requires. `None` if it has any other condition that its tables do
/// not settle.
pub(super) const fn count_sparse_conditions(term: &Term) -> Option<usize> {
    match *term {
        Term::Entity | Term::Optional(_) | Term::Has(_) => Some(0),
        Term::Borrow(data, _) | Term::With(data) | Term::Without(data) => match data.component() {
            Some(component) if !component.sparse => Some(0),
            Some(_) if !matches!(term, Term::Without(_)) => Some(1),
            _ => None,
        },
        Term::All(mut rest) => {
            let mut sum = 0;
            while let [first, tail @ ..] = rest {
                let Some(count) = count_sparse_conditions(first) else {
                    return None;
                };
                (sum, rest) = (sum + count, tail);
            }
            Some(sum)
        }
        Term::Any(_) | Term::Each(..) | Term::Changed(..) | Term::Reactive => None,
    }
}

fn requires(term: &Term, ty: TypeId) -> bool {
    match *term {
        Term::Borrow(data, _) | Term::Changed(data, _) | Term::With(data) => data.ty.id == ty,
        Term::All(terms) => terms.iter().any(|it| requires(it, ty)),
        Term::Any(terms) => terms.iter().all(|it| requires(it, ty)),
        Term::Entity
        | Term::Each(..)
        | Term::Optional(_)
        | Term::Has(_)
        | Term::Without(_)
        | Term::Reactive => false,
    }
}

#[cfg(test)]
mod tests {
    use crate::prelude::*;
    use crate::query::data::QueryData;
    use crate::query::filter::QueryFilter;
    use crate::query::state::matches_of;

    #[component]
    struct Dense;
    #[component(sparse)]
    struct Every<const N: usize>;

    /// How many of 1,000 rows the query looks at.
    fn visits<D: QueryData, F: QueryFilter>() -> usize {
        let mut world = World::new();
        for (at, entity) in world
            .spawn_batch((0..1000).map(|_| Dense))
            .into_iter()
            .enumerate()
        {
            (at % 2 == 0).then(|| world.insert(entity, Every::<2>));
            (at % 10 == 0).then(|| world.insert(entity, Every::<10>));
            (at % 100 == 0).then(|| world.insert(entity, Every::<100>));
        }
        let (mut matches, storage) = (matches_of::<D, F>(), &world.storage);
        matches.refresh(storage);
        let (driver, table) = (matches.tables().driver(), matches.tables().ids()[0]);
        let mut candidates = storage.candidates(driver, table, 0);
        (0..1000)
            .filter(|row| candidates.first_in(*row..1000) == *row)
            .count()
    }

    #[test]
    fn the_smallest_set_that_a_query_requires_drives_it() {
        type Rare = Every<100>;
        assert_eq!(visits::<(&Dense, (&mut Rare,)), ()>(), 10);
        assert_eq!(visits::<Mut<Rare>, With<Every<10>>>(), 10);
        assert_eq!(visits::<&Every<10>, (With<Dense>, Changed<Rare>)>(), 10);
        assert_eq!(
            visits::<(), Or<(Added<Rare>, (With<Rare>, With<Dense>))>>(),
            10
        );
        assert_eq!(visits::<(Option<&Rare>, Has<Rare>), With<Every<10>>>(), 100);
        assert_eq!(visits::<(), Or<(With<Rare>, With<Dense>)>>(), 1000);
        assert_eq!(visits::<&Every<2>, Without<Rare>>(), 1000);
    }
}
