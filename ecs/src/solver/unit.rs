//! Running a unit: one step of a stage, or several per-entity jobs that the plan has fused.
//!
//! The plan fuses jobs only if they conflict within a row and nowhere else. So any order of rows gives
//! the same result, as long as each row meets the jobs in plan order.

use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use super::steps::Steps;
use crate::error::SystemError;
use crate::parallel::batches::{Batches, share};
use crate::parallel::threads::Threads;
use crate::plan::graph::{Op, Test};
use crate::query::scan::RowRange;
use crate::storage::ticks::Tick;
use crate::storage::{Storage, TableId};
use crate::system::context::{Context, Input};
use crate::system::dyn_function::BatchPart;
use crate::system::effects::flush_after;
use crate::system::function::SystemFn;
use crate::world::cell::UnsafeWorldCell;

/// Rows that stay in the first-level cache while all jobs pass over them.
pub(super) const TILE: usize = 512;
/// The most jobs in one pass. More gain nothing, and this many need no allocation.
const MOST_FUSED: usize = 32;

/// What all steps of one stage share.
pub(super) struct StageContext<'a> {
    pub(super) steps: &'a Steps,
    pub(super) world: UnsafeWorldCell<'a>,
    pub(super) input: Input,
    /// The first step, and its tick. Each later step has the next tick, so jobs share no counter.
    pub(super) first: (usize, Tick),
    /// Set when a step has a fault.
    pub(super) faulted: &'a AtomicBool,
}

// SAFETY: only the input is not `Sync` to the compiler. The steps of a stage are jobs, and `Fits` has
// checked that the input of a job is thread-safe.
unsafe impl Sync for StageContext<'_> {}

/// Runs the steps of one unit, and splits their rows over the threads that are available.
///
/// # Safety
/// The world is the solver's, and the input fits the steps. Every step with an edge to one of them has
/// ended, and only steps that have no path of edges to or from them are running.
#[inline]
pub(super) unsafe fn run_unit(unit: Range<usize>, stage: &StageContext<'_>) {
    let storage = stage.world.storage();
    let goes_by_rows = Threads::available() > 1 || unit.len() > 1 && storage.entities.len() > TILE;
    let mut jobs = Jobs::default();
    for index in unit.clone() {
        let slot = &stage.steps.slots[index];
        let Some(callee) = &slot.callee else {
            // SAFETY: the plan has a path of edges to the step from its guard and from its operands.
            unsafe { stage.steps.decide(index) };
            continue;
        };
        // SAFETY: the plan puts edges between a guard and its steps, and between the runs of a system.
        // A unit has each system once, so the borrows in `jobs` are of other systems.
        let (gate, state, system) = unsafe {
            let system = stage.steps.systems[callee.system].write();
            (stage.steps.gate(index), slot.state.write(), system)
        };
        let context = Context {
            // SAFETY: the context is used only until the functions end, below.
            world: unsafe { stage.world.detach() },
            input: stage.input,
            commands: state.commands.as_ptr(),
            now: stage.first.1.plus(index - stage.first.0),
            seed: stage.world.seed(),
        };
        let (due, faults) = (callee.functions.clone(), &mut state.faults);
        let mut answer = 0;
        // SAFETY: the plan grants the step the accesses of its functions, and it has its own queue and
        // tick. Functions that have begun together are fused, so they are split by rows alike.
        unsafe {
            if system.reach(callee, &mut state.muted, gate)
                && system.instance.is_ready(due.clone(), context, faults)
            {
                for function in &mut system.instance.functions[due] {
                    if goes_by_rows && function.is_splittable() {
                        if function.begin(context, faults) {
                            jobs.push(function);
                        }
                    } else {
                        if jobs.len > 0 {
                            jobs.run(storage, faults);
                        }
                        answer = function.call(context, faults).unwrap_or(0);
                    }
                }
            }
            if jobs.len == MOST_FUSED || jobs.len > 0 && index + 1 == unit.end {
                jobs.run(storage, faults);
            }
        }
        match slot.step.op {
            Op::Test(_, test) => state.gate = state.block.judge(gate, test, answer != 0),
            Op::Ask(_) => state.gate = state.block.judge(gate, Test::When, answer != 0),
            _ => {}
        }
        if !faults.is_empty() {
            stage.faulted.store(true, Relaxed);
        }
    }
}

/// Splittable functions that have begun, in plan order.
#[derive(Default)]
struct Jobs<'a> {
    list: [Option<&'a mut SystemFn>; MOST_FUSED],
    len: usize,
}

impl<'a> Jobs<'a> {
    fn push(&mut self, job: &'a mut SystemFn) {
        self.list[self.len] = Some(job);
        self.len += 1;
    }

    fn iter(&self) -> impl Iterator<Item = &SystemFn> {
        self.list[..self.len].iter().flatten().map(|job| &**job)
    }

    /// Each table that some job matches, once: with the first job that does.
    fn tables(&self) -> impl Iterator<Item = TableId> {
        self.iter().enumerate().flat_map(move |(index, job)| {
            let is_new = move |it: &TableId| {
                !self
                    .iter()
                    .take(index)
                    .any(|job| job.tables().contains(*it))
            };
            job.tables().ids().iter().copied().filter(is_new)
        })
    }

    /// Whether tiles gain anything. Over small tables, or the few holders of a sparse component, a job's
    /// own loop beats a call for each.
    fn has_large_tables(&self, storage: &Storage) -> bool {
        self.iter()
            .find(|job| job.tables().driver().is_none())
            .is_some_and(|job| {
                let tables = job.tables().ids();
                let rows: usize = tables.iter().map(|table| storage.table(*table).len()).sum();
                tables.is_empty() || rows > tables.len() * TILE / 8
            })
    }

    /// Visits all rows, ends the functions, and empties the list. Faults are added in row order. Only
    /// a job that is alone can have any.
    ///
    /// # Safety
    /// The contexts that the functions began with are still valid.
    unsafe fn run(&mut self, storage: &Storage, faults: &mut Vec<SystemError>) {
        let len = |table: TableId| storage.table(table).len();
        // One thread makes no batches. Its jobs are fused, and the plan fuses none whose result shows them.
        let sweep = || {
            if Threads::available() > 1 {
                let tables: Vec<TableId> = self.tables().collect();
                let batches = Batches::new(tables.iter().copied().map(len));
                // SAFETY: the functions have begun, and their sweeps come next.
                self.iter()
                    .for_each(|job| unsafe { job.split(batches.count()) });
                let found = Mutex::new(Vec::new());
                share(batches.count(), &|batch| {
                    let mut faults = Vec::new();
                    for (table, rows) in batches.parts(batch) {
                        // SAFETY: the functions have begun and are splittable, and no two batches share a row.
                        unsafe { self.run_tiles(tables[table], rows, batch, &mut faults) };
                    }
                    if !faults.is_empty() {
                        (found.lock().unwrap_or_else(PoisonError::into_inner))
                            .push((batch, faults));
                    }
                });
                let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
                found.sort_unstable_by_key(|(batch, _)| *batch);
                faults.extend(found.into_iter().flat_map(|(_, faults)| faults));
            } else if self.has_large_tables(storage) {
                for table in self.tables() {
                    // SAFETY: the functions have begun, and each table is visited once.
                    unsafe { self.run_tiles(table, 0..len(table), 0, faults) };
                }
            } else {
                for job in self.iter() {
                    // SAFETY: the function has begun, and each row is visited once.
                    unsafe { job.sweep(&BatchPart::ALL, faults) };
                }
            }
        };
        let outcome = catch_unwind(AssertUnwindSafe(sweep));
        flush_after(outcome, || {
            // SAFETY: the functions have begun, and their sweeps have returned or unwound.
            self.iter().for_each(|job| unsafe { job.flush() })
        });
        for job in self.list[..self.len].iter_mut().filter_map(Option::take) {
            // SAFETY: the function has begun, and its rows are done.
            unsafe { job.end() };
        }
        self.len = 0;
    }

    /// Passes each tile of these rows through all jobs that match the table.
    ///
    /// # Safety
    /// The functions have begun, and nothing else visits these rows or this batch.
    unsafe fn run_tiles(
        &self,
        table: TableId,
        rows: Range<usize>,
        batch: usize,
        faults: &mut Vec<SystemError>,
    ) {
        let mut matching = [None; MOST_FUSED];
        let mut count = 0;
        for job in self.iter() {
            let tables = job.tables();
            matching[count] = Some((job, tables.position(table)));
            count += usize::from(tables.contains(table));
        }
        let tile = if count > 1 { TILE } else { rows.len().max(1) };
        for start in rows.clone().step_by(tile) {
            for (job, position) in matching[..count].iter().flatten() {
                let range = RowRange::of(*position, start..rows.end.min(start + tile));
                // SAFETY: the function has begun, and the rows are this call's alone.
                unsafe { job.sweep(&BatchPart { range, batch }, faults) };
            }
        }
    }
}
