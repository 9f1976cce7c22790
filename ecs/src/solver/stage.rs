//! A stretch of jobs with no barrier between them, run on one thread or on many.

use core::ops::Range;

use super::Executor;
use super::dag::{Dag, Thrift};
use super::fusion::{self, TILE};
use super::pacer::Pacer;
use super::program::{Frame, Program};
use super::script::Script;
use crate::plan::graph::{Graph, Op};
use crate::query::split::Threads;
use crate::storage::stamps::Writers;

pub(super) struct Stage {
    pub(super) steps: Range<usize>,
    /// The systems here that have change filters.
    pub(super) watchers: Box<[usize]>,
    /// Fuses all that the plan allows, to pass over the rows once.
    tiled: Dag,
    /// Fuses only jobs that wait for each other anyway. With few rows, overlap is worth more.
    loose: Dag,
    script: Script,
    pacer: Pacer,
}

impl Stage {
    /// The stages of a plan. Each ends before a step that runs alone, or with a loop or a section.
    pub(super) fn all(graph: &Graph) -> Vec<Self> {
        let mut ends = vec![false; graph.steps.len() + 1];
        graph
            .sections
            .iter()
            .for_each(|section| ends[section.end.index()] = true);
        for (index, step) in graph.steps.iter().enumerate() {
            ends[index] |= step.alone;
            if let Op::Loop { end, .. } = step.op {
                ends[end.index()] = true;
            }
        }
        let (mut stages, mut start) = (Vec::new(), 0);
        for (index, step) in graph.steps.iter().enumerate() {
            if step.alone {
                start = index + 1;
            } else if ends[index + 1] {
                let steps = start..index + 1;
                let (tiled, loose) = (
                    Dag::new(graph, steps.clone(), |_| true),
                    Dag::new(graph, steps.clone(), |waits| waits),
                );
                stages.push(Self {
                    steps,
                    watchers: Box::default(),
                    script: Script::new(tiled.units()),
                    tiled,
                    loose,
                    pacer: Pacer::default(),
                });
                start = index + 1;
            }
        }
        stages
    }

    /// # Safety
    /// As for the methods of [`Program`], with nothing else running.
    #[inline]
    pub(super) unsafe fn run(&mut self, program: &Program, frame: Frame, executor: Executor) {
        // SAFETY: the caller's promise.
        let entities = unsafe { &*frame.world }.len();
        let mut serial = || {
            let frame = Frame {
                threads: Threads::One,
                ..frame
            };
            // SAFETY: the caller's promise.
            unsafe { self.script.run(program, &frame) }
        };
        let parallel = |thrift| {
            let dag = if entities >= 8 * TILE {
                &self.tiled
            } else {
                &self.loose
            };
            // SAFETY: the caller's promise, and the graph keeps every edge. No job runs before or after it.
            unsafe {
                let writers = dag.writers(&(*frame.world).storage);
                (*frame.world).storage.expect_writers(writers);
                dag.run(thrift, &|unit, threads| {
                    fusion::run(program, unit, &frame, threads)
                });
                (*frame.world).storage.expect_writers(Writers::OneTick);
            }
        };
        match executor {
            _ if cfg!(target_family = "wasm") => serial(),
            Executor::Serial => serial(),
            Executor::Parallel => parallel(Thrift::None),
            Executor::Auto => self
                .pacer
                .run(entities, serial, || parallel(Thrift::Measured)),
        }
    }
}
