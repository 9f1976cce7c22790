//! Telling the systems that a restore does not put back of the values that it does.
//!
//! A restore brings back the change records of the snapshot, so that its own solver replays exactly.
//! Another solver has run since, and would take those records for old.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use rustc_hash::FxHashSet;

use super::resource::Claim;
use crate::meta::entity::Entity;
use crate::storage::Storage;
use crate::storage::saved::RevivedStorage;
use crate::storage::watch::Watch;

/// The entities that restores have changed, for one change filter of one function.
pub(crate) struct Rewrites {
    pub(crate) watch: Watch,
    /// The function's solver. A restore by that solver puts the function back too.
    solver: Option<Weak<()>>,
    /// `None` if there was no restore since the function last looked. Only looked up, so the order of
    /// the set decides nothing.
    entities: Mutex<Option<FxHashSet<Entity>>>,
    /// Spares most runs the lock.
    is_due: AtomicBool,
}

impl Rewrites {
    fn entities(&self) -> MutexGuard<'_, Option<FxHashSet<Entity>>> {
        self.entities.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What was changed, if the world was restored since the last call.
    #[inline]
    pub(crate) fn take(&self) -> Option<FxHashSet<Entity>> {
        if !self.is_due.load(Relaxed) {
            return None;
        }
        self.is_due.store(false, Relaxed);
        self.entities().take()
    }

    /// What [`take`](Self::take) would give.
    pub(crate) fn peek(&self) -> Option<FxHashSet<Entity>> {
        self.entities().clone()
    }
}

/// The [`Rewrites`] of all the functions that run on one world.
#[derive(Default)]
pub(super) struct RewriteList(Vec<Weak<Rewrites>>);

impl RewriteList {
    pub(super) fn add(&mut self, watch: Watch, solver: Option<&Claim>) -> Arc<Rewrites> {
        let rewrites = Arc::new(Rewrites {
            watch,
            solver: solver.map(Claim::token),
            entities: Mutex::default(),
            is_due: false.into(),
        });
        self.0.retain(|it| it.strong_count() > 0);
        self.0.push(Arc::downgrade(&rewrites));
        rewrites
    }

    /// Notes, for all but `solver`, what a restore of `saved` is about to change in `storage`.
    pub(super) fn announce_restore(
        &self,
        storage: &Storage,
        saved: &RevivedStorage,
        solver: &Claim,
    ) {
        let token = solver.token();
        for rewrites in self.0.iter().filter_map(Weak::upgrade) {
            if (rewrites.solver.as_ref()).is_none_or(|it| !it.ptr_eq(&token)) {
                let mut entities = rewrites.entities();
                let entities = entities.get_or_insert_default();
                entities.retain(|entity| storage.entities.locate(*entity).is_some());
                saved.differences(storage, rewrites.watch, |it| _ = entities.insert(it));
                rewrites.is_due.store(true, Relaxed);
            }
        }
    }
}
