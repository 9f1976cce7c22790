//! A stage on one thread: its units in plan order, with cues in place of those that have few rows.

use core::ops::Range;

use super::fusion::{self, TILE};
use super::program::{Edition, Frame, Gate, Program};
use crate::query::split::Threads;
use crate::storage::Storage;
use crate::system::cue::{Cue, Scene};
use crate::world::World;

/// Room for cues is set aside once, so that no frame allocates.
const CUES_PER_STEP: usize = 4;
/// Cues are made anew at most once in so many runs, so that a restless world pays little for them.
const RUNS_BETWEEN_WRITINGS: u32 = 32;

/// One step, or several that are fused.
struct Part {
    steps: Range<usize>,
    /// If every job here has cues: their positions.
    cues: Option<Range<usize>>,
}

/// Invariant: while `written_for` is the present, the cues of a part are those of its enabled jobs.
pub(super) struct Script {
    parts: Box<[Part]>,
    cues: Vec<Cue>,
    /// The storage's count of moves, and the program's edition.
    written_for: Option<(u64, Edition)>,
    /// Whether some part went without cues for the size of a table, which may yet shrink.
    hopeful: bool,
    until_writing: u32,
}

impl Script {
    pub(super) fn new(units: impl Iterator<Item = Range<usize>>) -> Self {
        let parts: Box<[_]> = units.map(|steps| Part { steps, cues: None }).collect();
        let steps: usize = parts.iter().map(|part| part.steps.len()).sum();
        Self {
            parts,
            cues: Vec::with_capacity(steps * CUES_PER_STEP),
            written_for: None,
            hopeful: false,
            until_writing: 0,
        }
    }

    /// # Safety
    /// As for the methods of [`Program`], with nothing else running. The frame is this stage's.
    #[inline]
    pub(super) unsafe fn run(&mut self, program: &Program, frame: &Frame) {
        // SAFETY: the caller's promise. Plan order keeps every edge, and no job moves a column.
        unsafe {
            let storage = &(*frame.world).storage;
            let present = Some((storage.version().moves, program.edition));
            if self.until_writing > 0 {
                self.until_writing -= 1;
            } else if self.written_for != present || self.hopeful {
                self.write(program, &*frame.world, frame.first);
                (self.written_for, self.until_writing) = (present, RUNS_BETWEEN_WRITINGS);
            }
            for Part { steps, cues } in &self.parts {
                match cues {
                    Some(cues) if self.written_for == present => {
                        if program.gate(&program.tasks[steps.start]) == Gate::Open
                            && play(&self.cues[cues.clone()], storage, frame) > TILE
                        {
                            self.written_for = None;
                        }
                    }
                    _ if storage.entities.len() <= TILE => {
                        steps.clone().for_each(|step| program.run_step(step, frame));
                    }
                    _ => fusion::run(program, steps.clone(), frame, Threads::One),
                }
            }
        }
    }

    /// # Safety
    /// `world` is the solver's, and no step is running.
    #[cold]
    unsafe fn write(&mut self, program: &Program, world: &World, first_step: usize) {
        self.cues.clear();
        self.hopeful = false;
        for part in &mut self.parts {
            let first = self.cues.len();
            let complete = part.steps.clone().all(|step| {
                let mut take = |mut cue: Cue| {
                    let small = world.storage.table(cue.table).len() <= TILE;
                    let taken = small && self.cues.len() < self.cues.capacity();
                    if taken {
                        cue.delay = (step - first_step) as u32;
                        self.cues.push(cue);
                    }
                    self.hopeful |= !small;
                    taken
                };
                // SAFETY: the caller's promise.
                unsafe { program.cue_step(step, world, &mut take) }
            });
            part.cues = complete.then_some(first..self.cues.len());
            if !complete {
                self.cues.truncate(first);
            }
        }
    }
}

/// Plays cues in order, and gives the most rows that one had.
///
/// # Safety
/// They are current for `storage`, and it is their turn.
#[inline(never)]
unsafe fn play(cues: &[Cue], storage: &Storage, frame: &Frame) -> usize {
    let (mut most, mut cues) = (0, cues.iter());
    let mut next = cues.next();
    while let Some(Cue { table: id, .. }) = next {
        let (id, table) = (*id, storage.table(*id));
        let base = frame.base;
        let scene = Scene {
            storage,
            table,
            base,
        };
        most = most.max(table.len());
        while let Some(cue) = next
            && cue.table == id
        {
            // SAFETY: the caller's promise.
            unsafe { cue.play(&scene) };
            next = cues.next();
        }
    }
    most
}
