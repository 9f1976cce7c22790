//! Running per-entity jobs together, tile by tile, and splitting their rows across threads.
//!
//! The plan fuses jobs only if they conflict within a row and nowhere else. So any order of rows gives
//! the same result, as long as each row meets the jobs in plan order.

use core::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::program::{Frame, Program};
use crate::error::Fault;
use crate::query::scan::Span;
use crate::query::split::{Pieces, Threads};
use crate::storage::{Storage, TableId};
use crate::system::callable::Callable;

/// Rows that stay in the first-level cache while all jobs pass over them.
pub(super) const TILE: usize = 512;
/// The most jobs in one pass. More gain nothing, and this many need no allocation.
const MOST_FUSED: usize = 32;

/// Runs one step, or several that the plan has fused.
///
/// # Safety
/// As for the methods of [`Program`].
pub(super) unsafe fn run(program: &Program, steps: Range<usize>, frame: &Frame, threads: Threads) {
    for start in steps.clone().step_by(MOST_FUSED) {
        let steps = start..steps.end.min(start + MOST_FUSED);
        // SAFETY: the caller's promise.
        unsafe {
            match (steps.len(), threads) {
                (1, Threads::One) => program.run_step(start, frame),
                (1, Threads::Pool) => split(program, start, frame),
                _ => fuse(program, steps, frame, threads),
            }
        }
    }
}

/// Runs one step, and splits each of its functions that allows it.
unsafe fn split(program: &Program, index: usize, frame: &Frame) {
    let task = &program.tasks[index];
    // SAFETY: the promise of the caller of `run`. Each function is swept between its begin and its end.
    unsafe {
        if !matches!(task.step.op, crate::plan::graph::Op::Run { .. }) {
            return program.run_step(index, frame);
        }
        let state = task.state.write();
        for function in program.admit(index, state, program.gate(task), frame) {
            let context = frame.context(index, &mut state.commands);
            if !function.is_splittable() {
                function.call(context, &mut state.faults);
            } else if function.begin(context, &mut state.faults) {
                sweep_in_pieces(function, &(*frame.world).storage, &mut state.faults);
                function.end();
            }
        }
        program.note_faults(state);
    }
}

/// Sweeps a splittable function that has begun, and keeps its faults in row order.
unsafe fn sweep_in_pieces(function: &Callable, storage: &Storage, faults: &mut Vec<Fault>) {
    let pieces = Pieces::new(storage, function.tables().ids(), Threads::Pool);
    let found = Mutex::new(Vec::new());
    pieces.share(&|piece| {
        let mut faults = Vec::new();
        // SAFETY: the caller's promise, and no two pieces have a row in common.
        pieces.spans(piece, |position, rows| unsafe {
            function.sweep(&Span::of(position, rows), &mut faults)
        });
        if !faults.is_empty() {
            found
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push((piece, faults));
        }
    });
    let mut found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
    found.sort_unstable_by_key(|(piece, _)| *piece);
    faults.extend(found.into_iter().flat_map(|(_, faults)| faults));
}

unsafe fn fuse(program: &Program, steps: Range<usize>, frame: &Frame, threads: Threads) {
    let mut jobs: [Option<&mut Callable>; MOST_FUSED] = [const { None }; MOST_FUSED];
    let mut count = 0;
    for index in steps {
        let task = &program.tasks[index];
        // SAFETY: the promise of the caller of `run`. Fused steps have one per-entity function each, of
        // different systems, and none writes what another's parameters lease.
        unsafe {
            let state = task.state.write();
            if let [function] = program.admit(index, state, program.gate(task), frame)
                && function.begin(frame.context(index, &mut state.commands), &mut state.faults)
            {
                jobs[count] = Some(function);
                count += 1;
            }
            program.note_faults(state);
        }
    }
    // SAFETY: as above, and each job is swept between its begin and its end.
    unsafe {
        Fused(&jobs[..count]).sweep(&(*frame.world).storage, threads);
        jobs[..count].iter_mut().flatten().for_each(|job| job.end());
    }
}

/// Jobs that have begun. They are infallible, so their sweeps give no faults.
struct Fused<'a, 'j>(&'a [Option<&'j mut Callable>]);

impl Fused<'_, '_> {
    fn jobs(&self) -> impl Iterator<Item = &Callable> + Clone {
        self.0.iter().flatten().map(|job| &**job)
    }

    /// Each table that some job matches, once: with the first job that does.
    fn tables(&self) -> impl Iterator<Item = TableId> {
        self.jobs().enumerate().flat_map(move |(index, job)| {
            let is_new = move |table: &TableId| {
                self.jobs()
                    .take(index)
                    .all(|earlier| !earlier.tables().contains(*table))
            };
            job.tables().ids().iter().copied().filter(is_new)
        })
    }

    unsafe fn sweep(&self, storage: &Storage, threads: Threads) {
        if threads.count() > 1 && self.jobs().all(Callable::is_splittable) {
            let tables: Vec<TableId> = self.tables().collect();
            let pieces = Pieces::new(storage, &tables, threads);
            pieces.share(&|piece| {
                // SAFETY: the caller's promise, and no two pieces have a row in common.
                pieces.spans(piece, |position, rows| unsafe {
                    self.sweep_tiles(tables[position], rows)
                })
            });
        } else if self.has_large_tables(storage) {
            // SAFETY: the caller's promise.
            self.tables().for_each(|table| unsafe {
                self.sweep_tiles(table, 0..storage.table(table).len())
            });
        } else {
            // SAFETY: the caller's promise.
            self.jobs()
                .for_each(|job| unsafe { job.sweep(&Span::ALL, &mut Vec::new()) });
        }
    }

    /// Whether tiles gain anything. Over small tables, a job's own loop beats a call for each.
    fn has_large_tables(&self, storage: &Storage) -> bool {
        self.jobs().next().is_some_and(|job| {
            let tables = job.tables().ids();
            let rows: usize = tables.iter().map(|table| storage.table(*table).len()).sum();
            tables.is_empty() || rows > tables.len() * TILE / 8
        })
    }

    unsafe fn sweep_tiles(&self, table: TableId, rows: Range<usize>) {
        let mut here = [None; MOST_FUSED];
        let matching = self.jobs().filter(|job| job.tables().contains(table));
        let count = here
            .iter_mut()
            .zip(matching)
            .map(|(slot, job)| *slot = Some((job, job.tables().position(table))))
            .count();
        let tile = if count > 1 { TILE } else { rows.len().max(1) };
        for start in rows.clone().step_by(tile) {
            for (job, position) in here[..count].iter().flatten() {
                // SAFETY: the caller's promise.
                unsafe {
                    job.sweep(
                        &Span::of(*position, start..rows.end.min(start + tile)),
                        &mut Vec::new(),
                    )
                }
            }
        }
    }
}
