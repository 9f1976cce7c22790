//! Overlapping the units of a stage, as its edges allow.

use core::ops::Range;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};
use core::sync::atomic::{AtomicBool, AtomicU32};
use std::time::Instant;

use rayon_core::Scope;

use super::pacer::WORTH_A_THREAD;
use crate::plan::graph::{Graph, Op};
use crate::query::split::Threads;
use crate::storage::Storage;
use crate::storage::stamps::Writers;

/// Whether cheap units are kept off other threads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Thrift {
    None,
    Measured,
}

/// One step, or several that are fused.
struct Unit {
    steps: Range<usize>,
    successors: Vec<usize>,
    predecessors: u32,
    /// How many of those have not ended, in this run.
    waiting: AtomicU32,
    /// Whether its last measured run took less than it costs to wake a thread.
    cheap: AtomicBool,
    /// How often it has run while it did not count as cheap.
    splits: AtomicU32,
}

/// The units of one stage, in plan order.
pub(super) struct Dag {
    units: Vec<Unit>,
    /// Each unit waits for the one before it, so there is nothing to overlap.
    chain: bool,
}

/// Runs the steps of one unit, which it may split across these threads.
type Work<'a> = &'a (dyn Fn(Range<usize>, Threads) + Sync);

impl Dag {
    /// `fuse` decides for each step that the plan lets join the unit before it, and is told whether the
    /// step waits for that unit.
    pub(super) fn new(graph: &Graph, steps: Range<usize>, fuse: impl Fn(bool) -> bool) -> Self {
        let (mut units, mut unit_of) = (Vec::<Unit>::new(), Vec::new());
        let mut edges = &graph.edges[graph
            .edges
            .partition_point(|edge| edge.to.index() < steps.start)..];
        for step in steps.clone() {
            let incoming;
            (incoming, edges) =
                edges.split_at(edges.partition_point(|edge| edge.to.index() == step));
            let sources = incoming
                .iter()
                .filter_map(|edge| edge.from.index().checked_sub(steps.start));
            let waits = sources
                .clone()
                .any(|source| unit_of[source] == units.len() - 1);
            match units.last_mut() {
                Some(unit)
                    if matches!(graph.steps[step].op, Op::Run { fused: true, .. })
                        && fuse(waits) =>
                {
                    unit.steps.end += 1
                }
                _ => units.push(Unit {
                    steps: step..step + 1,
                    successors: Vec::new(),
                    predecessors: 0,
                    waiting: 0.into(),
                    cheap: false.into(),
                    splits: 0.into(),
                }),
            }
            let this = units.len() - 1;
            for source in sources {
                let source: usize = unit_of[source];
                if source != this && units[source].successors.last() != Some(&this) {
                    units[source].successors.push(this);
                    units[this].predecessors += 1;
                }
            }
            unit_of.push(this);
        }
        let chain = (1..units.len()).all(|next| units[next - 1].successors.contains(&next));
        Self { units, chain }
    }

    /// Who may stamp one column of `storage` while this runs.
    pub(super) fn writers(&self, storage: &Storage) -> Writers {
        let fused = self.units.iter().any(|unit| unit.steps.len() > 1);
        if fused || !(self.chain || storage.sparse_sets().is_empty()) {
            Writers::ManyTicks
        } else {
            Writers::OneTick
        }
    }

    pub(super) fn units(&self) -> impl Iterator<Item = Range<usize>> {
        self.units.iter().map(|unit| unit.steps.clone())
    }

    /// Runs each unit once its predecessors have ended. After a panic, which reaches the caller when
    /// the running ones have ended, no further unit starts.
    pub(super) fn run(&self, thrift: Thrift, work: Work<'_>) {
        let run = Run {
            units: &self.units,
            thrift,
            work,
            panicked: AtomicBool::new(false),
        };
        if self.chain || rayon_core::current_num_threads() == 1 {
            return self.units.iter().for_each(|unit| run.execute(unit));
        }
        self.units
            .iter()
            .for_each(|unit| unit.waiting.store(unit.predecessors, Relaxed));
        let roots = (0..self.units.len())
            .rev()
            .filter(|unit| self.units[*unit].predecessors == 0)
            .collect();
        rayon_core::in_place_scope(|scope| run.drain(scope, roots));
    }
}

struct Run<'a> {
    units: &'a [Unit],
    thrift: Thrift,
    work: Work<'a>,
    panicked: AtomicBool,
}

impl Run<'_> {
    /// Runs these ready units, and those that they free. No thread ever waits for another here.
    fn drain<'s>(&'s self, scope: &Scope<'s>, mut ready: Vec<usize>) {
        while let Some(next) = ready.pop()
            && !self.panicked.load(Relaxed)
        {
            let unit = &self.units[next];
            if !self.is_cheap(unit) {
                // This thread will be busy for a while, so the others that are ready go elsewhere.
                let mut cheap = Vec::new();
                for other in ready.drain(..) {
                    if self.is_cheap(&self.units[other]) {
                        cheap.push(other);
                    } else {
                        scope.spawn(move |scope| self.drain(scope, vec![other]));
                    }
                }
                if !cheap.is_empty() {
                    scope.spawn(move |scope| self.drain(scope, cheap));
                }
            }
            self.execute(unit);
            let freed = unit
                .successors
                .iter()
                .rev()
                .filter(|it| self.units[**it].waiting.fetch_sub(1, AcqRel) == 1);
            ready.extend(freed);
        }
    }

    fn is_cheap(&self, unit: &Unit) -> bool {
        self.thrift == Thrift::Measured && unit.cheap.load(Relaxed)
    }

    fn execute(&self, unit: &Unit) {
        struct Alarm<'a>(&'a AtomicBool);
        impl Drop for Alarm<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        let alarm = Alarm(&self.panicked);
        let (cheap, start) = (
            self.is_cheap(unit),
            (self.thrift == Thrift::Measured).then(Instant::now),
        );
        (self.work)(
            unit.steps.clone(),
            if cheap { Threads::One } else { Threads::Pool },
        );
        if let Some(start) = start {
            // A split run may seem costly only for its waking, so now and then a short one is tried whole.
            let on_trial = !cheap && unit.splits.fetch_add(1, Relaxed).is_multiple_of(16);
            let limit = if on_trial {
                4 * WORTH_A_THREAD
            } else {
                WORTH_A_THREAD
            };
            unit.cheap.store(start.elapsed() < limit, Relaxed);
        }
        core::mem::forget(alarm);
    }
}
