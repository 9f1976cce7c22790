//! One function of a system, ready to be called.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::context::Context;
use super::dyn_function::{BatchPart, DynSystemFn};
use super::effects::{Split, flush_after};
use super::meta::SystemMeta;
use super::meter::Metered;
use super::param::{ParamError, Run, Setup};
use super::signature::Factory;
use crate::error::SystemError;
use crate::meta::key::Key;
use crate::meta::system::{Access, Function, SystemDesc, SystemKind, is_per_entity};
use crate::parallel::batches::Batches;
use crate::query::scan::RowRange;
use crate::query::state::TableList;
use crate::world::World;
use crate::world::resource::Claim;

/// A function with all its state.
///
/// A [`Context`] is *valid* for it if the context is for its world and grants its accesses, with an
/// input that fits, a queue of its own, and a tick later than any that the function has had.
///
/// The fields are in the order in which a short run needs them.
#[repr(C, align(64))]
pub(crate) struct SystemFn {
    dyn_fn: Box<dyn DynSystemFn>,
    tracks_changes: bool,
    has_effects: bool,
    per_entity: bool,
    splittable: bool,
    run: Run,
    /// `Some` if the result shows where batches begin, so that one thread must make them too.
    batches: Option<Batches>,
}

impl SystemFn {
    pub(super) fn new(
        (system, function): (&SystemDesc, &'static Function),
        stream: Key,
        state: *mut u8,
        world: &mut World,
        claim: Option<&Claim>,
    ) -> Self {
        let Factory(make) = function
            .runtime
            .downcast_ref()
            .expect("a signature gave the function its runtime");
        let mut meta = SystemMeta::new(world);
        let dyn_fn = make(&mut Setup {
            world,
            meta: &mut meta,
            system: system.ty,
            function,
            stream,
            claim,
        });
        meta.locals.finish(function, system.locals);
        // The upkeep of an index chooses its rows itself.
        let per_entity = system.kind != SystemKind::Index && is_per_entity(function.params);
        let can_nest = function.params.iter().any(Access::writes_world);
        Self {
            dyn_fn,
            tracks_changes: meta.tracks_changes(),
            has_effects: meta.effects.len() > 0,
            per_entity,
            splittable: per_entity && function.unshared_param().is_none(),
            batches: (per_entity && meta.effects.show_batches()).then(Batches::default),
            run: Run::new(state, can_nest, meta),
        }
    }

    pub(crate) fn meta(&self) -> &SystemMeta {
        &self.run.meta
    }

    pub(super) fn meta_mut(&mut self) -> &mut SystemMeta {
        &mut self.run.meta
    }

    /// The function's meter, which measures it from now until [`remove_meter`](Self::remove_meter).
    pub(crate) fn meter(&mut self) -> &mut Metered {
        Metered::install(&mut self.dyn_fn, self.per_entity)
    }

    pub(crate) fn remove_meter(&mut self) {
        Metered::remove(&mut self.dyn_fn);
    }

    /// Whether the function is per-entity, and several threads may visit its rows at once.
    #[inline]
    pub(crate) fn is_splittable(&self) -> bool {
        self.splittable
    }

    /// Runs the function on this thread. Gives a condition's answer, or `None` if a parameter skipped
    /// it or failed.
    ///
    /// # Safety
    /// `context` is valid for this function until the call returns.
    #[inline(always)]
    pub(crate) unsafe fn call(
        &mut self,
        context: Context,
        errors: &mut Vec<SystemError>,
    ) -> Option<u32> {
        // SAFETY: `enter` puts the caller's valid context in the run, before the others use it.
        unsafe {
            self.enter(context);
            let answer = match self.has_effects {
                false => self.dyn_fn.call(&self.run, errors),
                true => self.call_with_effects(errors),
            };
            let answer = answer.map_err(|error| report_failure(error, errors)).ok()?;
            self.end();
            Some(answer)
        }
    }

    /// # Safety
    /// The run has been entered with a valid context.
    #[inline(never)]
    unsafe fn call_with_effects(
        &mut self,
        errors: &mut Vec<SystemError>,
    ) -> Result<u32, ParamError> {
        let (run, function) = (&self.run, &mut *self.dyn_fn);
        // SAFETY: the run is valid throughout. Sweeps follow a successful `begin`, and come in turn. The
        // effects are split before the first item is made, and flushed after the last has ended.
        unsafe {
            if !self.per_entity {
                let outcome = catch_unwind(AssertUnwindSafe(|| function.call(run, errors)));
                return flush_after(outcome, || run.flush());
            }
            function.begin(run)?;
            let sweep = || {
                let Some(batches) = &mut self.batches else {
                    return function.sweep(run, &BatchPart::ALL, errors);
                };
                let (storage, tables) = (run.world().storage(), function.tables().ids());
                batches.cut(tables.iter().map(|table| storage.table(*table).len()));
                run.meta.effects.split(Split {
                    batches: batches.count(),
                    in_order: true,
                });
                for batch in 0..batches.count() {
                    for (table, rows) in batches.parts(batch) {
                        let range = RowRange::of(table, rows);
                        function.sweep(run, &BatchPart { range, batch }, errors);
                    }
                }
            };
            flush_after(catch_unwind(AssertUnwindSafe(sweep)), || run.flush());
        }
        Ok(0)
    }

    /// Whether a parameter would skip a call, or fail.
    ///
    /// # Safety
    /// The context is for its world. If it has a change filter, the context grants its accesses.
    pub(super) unsafe fn check(&mut self, context: Context) -> Result<(), ParamError> {
        self.run.enter(context);
        self.run.meta.missed.begin_run();
        // SAFETY: the run now has the caller's context, which is for this world and grants what change
        // filters read.
        unsafe { self.dyn_fn.check(&self.run) }
    }

    /// Starts a run of a per-entity function. If this gives `true`, the caller sweeps the rows and then
    /// calls [`flush`](Self::flush) and [`end`](Self::end).
    ///
    /// # Safety
    /// `context` is valid for this function until the run ends.
    pub(crate) unsafe fn begin(&mut self, context: Context, errors: &mut Vec<SystemError>) -> bool {
        // SAFETY: `enter` puts the caller's context in the run, and that stays valid until `end`.
        unsafe {
            self.enter(context);
            self.dyn_fn
                .begin(&self.run)
                .map_err(|error| report_failure(error, errors))
                .is_ok()
        }
    }

    /// The tables that matched at the last `begin`.
    #[inline]
    pub(crate) fn tables(&self) -> &TableList {
        self.dyn_fn.tables()
    }

    /// Lets this many batches overlap in the current run.
    ///
    /// # Safety
    /// `begin` gave `true`, and no sweep has followed.
    pub(crate) unsafe fn split(&self, batches: usize) {
        let in_order = false;
        // SAFETY: only sweeps make items.
        unsafe { self.run.meta.effects.split(Split { batches, in_order }) }
    }

    /// Calls the function for each match in `part`.
    ///
    /// # Safety
    /// `begin` gave `true`, and that run has not ended. Sweeps overlap in time only if the function
    /// [is splittable](Self::is_splittable), they share no row, and their batches differ and are below
    /// the number given to [`split`](Self::split).
    #[inline]
    pub(crate) unsafe fn sweep(&self, part: &BatchPart, errors: &mut Vec<SystemError>) {
        // SAFETY: the caller has begun this run, and keeps the same rules on overlap.
        unsafe { self.dyn_fn.sweep(&self.run, part, errors) }
    }

    /// Hands the world what the sweeps have collected.
    ///
    /// # Safety
    /// `begin` gave `true`, that run has not ended, and no sweep is in progress.
    #[inline]
    pub(crate) unsafe fn flush(&self) {
        if self.has_effects {
            // SAFETY: the function is running, and only sweeps make items.
            unsafe { self.run.flush() }
        }
    }

    /// # Safety
    /// `context` is valid for this function.
    #[inline(always)]
    unsafe fn enter(&mut self, context: Context) {
        self.run.enter(context);
        if self.tracks_changes {
            // SAFETY: only a run has a valid context.
            unsafe { self.run.meta.begin(context.world) };
        }
    }

    /// Ends a run, and records its tick.
    ///
    /// # Safety
    /// The run has begun, and its context is still valid.
    #[inline(always)]
    pub(crate) unsafe fn end(&mut self) {
        // SAFETY: the function has begun, and its context is still valid.
        let Context { world, now, .. } = *unsafe { self.run.context() };
        if self.tracks_changes {
            // SAFETY: only a run has a valid context.
            unsafe { self.run.meta.end(world, now) };
        }
        self.run.meta.since = now;
        self.run.meta.runs = self.run.meta.runs.wrapping_add(1);
    }
}

#[cold]
pub(super) fn report_failure(error: ParamError, errors: &mut Vec<SystemError>) {
    if let ParamError::Fail(error) = error {
        errors.push((*error).into());
    }
}
