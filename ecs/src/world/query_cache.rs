//! What a world remembers of the host's queries.

use core::any::{Any, TypeId};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::meta::term::Term;

/// The address of a query's terms, and the type of its state. The terms themselves have lifetimes, and
/// so no `TypeId`. The compiler may copy a constant, which only gives one query several entries.
type Key = (usize, TypeId);

/// The state of each query that the host has made.
///
/// Invariant: a state stays where it is until the cache is dropped, and is written only while it is stale.
#[derive(Default)]
pub(crate) struct QueryCache(Mutex<FxHashMap<Key, Arc<dyn Any + Send + Sync>>>);

impl QueryCache {
    /// The `S` for `terms`, which is made if it is missing and refreshed unless it is fresh.
    ///
    /// # Safety
    /// `refresh` makes a state fresh, and it stays so for as long as the result is in use.
    #[inline]
    pub(crate) unsafe fn get<S: Any + Send + Sync>(
        &self,
        terms: &'static Term,
        make: impl FnOnce() -> S,
        is_fresh: impl FnOnce(&S) -> bool,
        refresh: impl FnOnce(&mut S),
    ) -> &S {
        let mut states = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (core::ptr::from_ref(terms).addr(), TypeId::of::<S>());
        let state = states.entry(key).or_insert_with(|| Arc::new(make()));
        let state = Arc::as_ptr(state).cast::<S>();
        // SAFETY: the key has the state's type, and its `Arc` is never cloned. No earlier result is in use
        // if it is stale, and the lock bars other calls. By the invariant it then lasts unchanged.
        unsafe {
            if !is_fresh(&*state) {
                refresh(&mut *state.cast_mut());
            }
            &*state
        }
    }
}
