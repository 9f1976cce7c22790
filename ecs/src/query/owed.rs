//! Changes that a system could not see because their entities were disabled.
//!
//! A stamp tells only that a change came after a system's last run. So at the end of each run a
//! system notes the hidden entities that it would have been shown, and its filters pass them once
//! they are enabled.

use core::any::TypeId;

use rustc_hash::FxHashSet;

use super::matches::TableList;
use crate::plan::access::Change;
use crate::storage::entity::Entity;
use crate::storage::rows::Rows;
use crate::storage::stamps::{Stamps, Tick};
use crate::world::World;
use crate::world::disable::Disabled;

/// One kind of change that a filter asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Watch {
    /// To a component, or to the implementers of a contract.
    Of(TypeId, Change),
    /// Any insertion.
    Inserts,
}

impl Watch {
    fn stamps(self, rows: &Rows) -> impl Iterator<Item = &Stamps> {
        let of_columns = rows.columns().iter().filter_map(move |column| match self {
            Self::Of(ty, change) => column.stamps(change).filter(|_| column.ty().answers_to(ty)),
            Self::Inserts => None,
        });
        of_columns.chain(rows.inserted().filter(|_| self == Self::Inserts))
    }
}

/// See the module's documentation.
#[derive(Clone, Default)]
pub struct Owed {
    watches: Vec<Watch>,
    /// Only looked up, so its order decides nothing.
    changes: FxHashSet<(Watch, Entity)>,
    hidden: TableList,
    /// The world's count of enablings, and the number of changes, after the last pruning.
    pruned_at: (u64, usize),
}

impl Owed {
    /// Makes the world record `watch`, and keeps track of it here.
    pub(crate) fn watch(&mut self, world: &mut World, watch: Watch) {
        match watch {
            Watch::Of(ty, change) => world.storage.watch(ty, change),
            Watch::Inserts => world.storage.watch_inserts(),
        }
        if !self.watches.contains(&watch) {
            self.watches.push(watch);
        }
    }

    #[inline]
    pub(crate) fn is_watching(&self) -> bool {
        !self.watches.is_empty()
    }

    #[inline]
    pub(crate) fn if_any(&self) -> Option<&Self> {
        (!self.changes.is_empty()).then_some(self)
    }

    pub(super) fn contains(&self, watch: Watch, entity: Entity) -> bool {
        self.changes.contains(&(watch, entity))
    }

    /// Ends a run at `now`, which saw the changes after `since` on every visible entity.
    pub(crate) fn end_run(&mut self, world: &World, since: Tick, now: Tick) {
        let storage = &world.storage;
        if world.enablings != self.pruned_at.0 || self.changes.len() > 2 * self.pruned_at.1 {
            self.changes
                .retain(|(_, entity)| world.has::<Disabled>(*entity));
            self.pruned_at = (world.enablings, self.changes.len());
        }
        self.hidden
            .refresh(storage, &mut |table| table.has::<Disabled>());
        let hidden = self.hidden.ids().iter().map(|id| &storage.table(*id).rows);
        if hidden.clone().all(|rows| rows.len() == 0) {
            return;
        }
        for rows in hidden.chain(storage.sparse_sets().iter().map(|set| set.rows())) {
            for (watch, stamps) in self
                .watches
                .iter()
                .flat_map(|watch| watch.stamps(rows).map(|it| (*watch, it)))
            {
                let mut row = stamps.next_after(0..rows.len(), since);
                while let Some(&entity) = rows.entities().get(row) {
                    if stamps.get(row) != now && world.has::<Disabled>(entity) {
                        self.changes.insert((watch, entity));
                    }
                    row = stamps.next_after(row + 1..rows.len(), since);
                }
            }
        }
    }
}
