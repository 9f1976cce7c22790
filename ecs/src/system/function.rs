//! One function of a system, ready to be called.

use super::dyn_function::DynSystemFn;
use super::meta::SystemMeta;
use super::meter::Metered;
use super::param::{Context, ParamError, Run, Setup};
use super::signature::Factory;
use crate::error::SystemError;
use crate::meta::access::{Access, Mode, Term, is_per_entity};
use crate::meta::key::Type;
use crate::meta::system::Function;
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
    per_entity: bool,
    splittable: bool,
    run: Run,
}

impl SystemFn {
    pub(super) fn new(
        system: &'static Type,
        function: &Function,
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
            system,
            claim,
        });
        let per_entity = is_per_entity(function.params);
        let mut can_nest = false;
        Access::All(function.params)
            .for_each_leaf(&mut |it| can_nest |= matches!(it, Access::World(Mode::Write)));
        let run = Run::new(state, can_nest, meta);
        let splittable = per_entity && function.params.iter().all(can_be_shared);
        Self {
            dyn_fn,
            tracks_changes: run.meta.tracks_changes(),
            per_entity,
            splittable,
            run,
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
        // SAFETY: `enter` puts the caller's valid context in the run, before `call` and `end` use it.
        unsafe {
            self.enter(context);
            match self.dyn_fn.call(&self.run, errors) {
                Ok(answer) => {
                    self.end();
                    Some(answer)
                }
                Err(error) => {
                    report_failure(error, errors);
                    None
                }
            }
        }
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
    /// calls [`end`](Self::end).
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

    /// Calls the function for each match in `range`.
    ///
    /// # Safety
    /// `begin` gave `true`, and that run has not ended. Sweeps overlap in time only if the function
    /// [is splittable](Self::is_splittable) and they share no row.
    #[inline]
    pub(crate) unsafe fn sweep(&self, range: &RowRange, errors: &mut Vec<SystemError>) {
        // SAFETY: the caller has begun this run, and overlaps only sweeps of other rows of a splittable
        // function.
        unsafe { self.dyn_fn.sweep(&self.run, range, errors) }
    }

    #[inline(always)]
    fn enter(&mut self, context: Context) {
        self.run.enter(context);
        if self.tracks_changes {
            self.run.meta.begin(context.world);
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
            self.run.meta.end(world, now);
        }
        self.run.meta.since = now;
    }
}

#[cold]
pub(super) fn report_failure(error: ParamError, errors: &mut Vec<SystemError>) {
    if let ParamError::Fail(error) = error {
        errors.push((*error).into());
    }
}

/// Whether threads that visit different rows may each have an item of this parameter.
fn can_be_shared(access: &Access) -> bool {
    let only_reads = |term: &Term| {
        let mut writes = false;
        term.for_each_leaf(&mut |it| {
            writes |= matches!(
                it,
                Term::Borrow(_, Mode::Write) | Term::Each(_, Mode::Write)
            );
        });
        !writes
    };
    match access {
        Access::Row(_) => true,
        Access::All(members) => members.iter().all(can_be_shared),
        Access::Query(selection) => only_reads(selection.terms),
        Access::Pairs { mode, sides, .. } => {
            *mode == Mode::Read && sides.iter().all(|side| only_reads(side))
        }
        Access::Resource(_, mode) | Access::OptionalResource(_, mode) => *mode == Mode::Read,
        Access::Input(mode) | Access::State(mode) | Access::World(mode) => *mode == Mode::Read,
        Access::Recheck(_)
        | Access::PairReader(_)
        | Access::Event(..)
        | Access::Membership(_)
        | Access::HiddenInput
        | Access::Wrong
        | Access::Commands
        | Access::OneOf(_) => false,
    }
}
