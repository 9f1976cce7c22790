//! Running tasks on several threads, as the edges between them allow.

use core::cmp::Reverse;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::collections::BinaryHeap;
use std::sync::{Arc, Mutex};

use super::gate::{Gate, OpenGate, Role, lock};
use super::threads::Threads;

/// Tasks that are numbered from 0, with edges from earlier ones to later ones.
#[derive(Default)]
pub(crate) struct TaskGraph {
    /// Sorted, and each once.
    edges: Vec<(usize, usize)>,
    /// For each task, the number of edges to it.
    predecessors: Vec<u32>,
    /// Each task waits for the one before it, so there is nothing to overlap.
    is_chain: bool,
}

/// The state of one run.
struct Progress {
    /// For each task, how many of its predecessors have not ended.
    waiting: Vec<u32>,
    ready: BinaryHeap<Reverse<usize>>,
    running: usize,
    /// The workers that were invited and have not left.
    helpers: usize,
}

impl TaskGraph {
    /// Makes this the graph of `tasks` tasks, with the edges that `connect` adds. It keeps its memory.
    pub(crate) fn rebuild(&mut self, tasks: usize, connect: impl FnOnce(&mut Vec<(usize, usize)>)) {
        self.edges.clear();
        connect(&mut self.edges);
        self.edges.sort_unstable();
        self.edges.dedup();
        self.predecessors.clear();
        self.predecessors.resize(tasks, 0);
        for &(from, to) in &self.edges {
            assert!(from < to, "an edge leads to a later task");
            self.predecessors[to] += 1;
        }
        let links = self.edges.iter().filter(|(from, to)| from + 1 == *to);
        self.is_chain = links.count() + 1 >= tasks;
    }

    pub(crate) fn edges(&self) -> &[(usize, usize)] {
        &self.edges
    }

    pub(crate) fn is_chain(&self) -> bool {
        self.is_chain
    }

    /// Calls `work` once with each task, after it has returned for the task's predecessors.
    ///
    /// After a panic no task starts, and the panic reaches the caller once the running ones have ended.
    #[inline]
    pub(crate) fn run(&self, work: impl Fn(usize) + Sync) {
        let threads = if self.is_chain {
            1
        } else {
            Threads::available()
        };
        if threads == 1 {
            return (0..self.predecessors.len()).for_each(work);
        }
        let roots = (0..self.predecessors.len()).filter(|task| self.predecessors[*task] == 0);
        let progress = Mutex::new(Progress {
            waiting: self.predecessors.clone(),
            ready: roots.map(Reverse).collect(),
            running: 0,
            helpers: 0,
        });
        // Whether a task is ready or all have ended, which a thread can watch without the lock.
        let has_news = AtomicBool::new(true);
        let take_tasks = |gate: &Arc<Gate>, role| {
            let (mut ended, mut is_patient) = (None, true);
            loop {
                let mut state = lock(&progress);
                if let Some(task) = ended.take() {
                    self.end(task, &mut state);
                }
                let next = state.ready.pop().filter(|_| !gate.is_over());
                state.running += usize::from(next.is_some());
                let is_done = state.running == 0 || gate.is_over();
                let is_leaving = next.is_none() && (is_done || !is_patient);
                state.helpers -= usize::from(is_leaving && role == Role::Helper);
                let wanted = threads.min(state.running + state.ready.len());
                while !state.ready.is_empty() && state.helpers + 1 < wanted && gate.invite() {
                    state.helpers += 1;
                }
                has_news.store(is_done || !state.ready.is_empty(), Relaxed);
                drop(state);
                if role != Role::Caller && has_news.load(Relaxed) {
                    gate.wake_caller();
                }
                if let Some(Reverse(task)) = next {
                    work(task);
                    (ended, is_patient) = (Some(task), true);
                } else if is_leaving {
                    return;
                } else {
                    is_patient = gate.wait_until(role, || has_news.load(Relaxed) || gate.is_over());
                }
            }
        };
        // SAFETY: the gate is closed below, or dropped by a panic, before `take_tasks` goes.
        let open = unsafe { OpenGate::new(&take_tasks) };
        take_tasks(open.gate(), Role::Caller);
        open.close();
    }

    fn end(&self, task: usize, progress: &mut Progress) {
        progress.running -= 1;
        let edges = &self.edges[self.edges.partition_point(|edge| edge.0 < task)..];
        for &(_, successor) in edges.iter().take_while(|edge| edge.0 == task) {
            progress.waiting[successor] -= 1;
            if progress.waiting[successor] == 0 {
                progress.ready.push(Reverse(successor));
            }
        }
    }
}
