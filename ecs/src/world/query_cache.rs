//! What a world remembers of the host's queries.

use core::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::meta::term::Term;

/// The address of a query's terms, and the type of its state. The terms themselves have lifetimes, and
/// so no `TypeId`. The compiler may copy a constant, which only gives one query several entries.
type Key = (usize, TypeId);

/// The state of each query that the host has made.
#[derive(Default)]
pub(crate) struct QueryCache(Mutex<FxHashMap<Key, Arc<dyn Any + Send + Sync>>>);

impl QueryCache {
    /// The `S` for `terms`, which is made if it is missing and refreshed unless it is fresh.
    #[inline]
    pub(crate) fn get<S: Any + Send + Sync>(
        &self,
        terms: &'static Term,
        make: impl FnOnce() -> S,
        is_fresh: impl FnOnce(&S) -> bool,
        refresh: impl FnOnce(&mut S),
    ) -> Arc<dyn Any + Send + Sync> {
        let mut states = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (core::ptr::from_ref(terms).addr(), TypeId::of::<S>());
        if let Some(state) = states.get(&key)
            && state.downcast_ref().is_some_and(is_fresh)
        {
            return state.clone();
        }
        // A stale state is shared only if a query was leaked.
        let known = states.remove(&key).and_then(|it| it.downcast().ok());
        let mut state = known.and_then(Arc::into_inner).unwrap_or_else(make);
        refresh(&mut state);
        states.entry(key).or_insert(Arc::new(state)).clone()
    }
}
