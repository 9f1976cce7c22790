//! A workload that is set up and ready to run.

use crate::Checksum;
use std::any::Any;
use std::hint::black_box;
use std::time::{Duration, Instant};

type Step<S> = Box<dyn FnMut(&mut S)>;
type Probe<S, T> = Box<dyn Fn(&mut S) -> T>;

/// The name of each quantity that a random workload ends with, and one or more samples of it.
pub type Samples = Vec<(&'static str, Vec<f64>)>;

/// A contender's state, the steps that make one frame, and how to digest the state.
pub struct Trial<S> {
    state: S,
    prepare: Option<Step<S>>,
    steps: Vec<Step<S>>,
    checksum: Probe<S, Checksum>,
    sample: Probe<S, Samples>,
    kept: Vec<Box<dyn Any>>,
}

impl<S> Trial<S> {
    /// A trial whose frame is `step`.
    pub fn new(
        state: S,
        step: impl FnMut(&mut S) + 'static,
        checksum: impl Fn(&mut S) -> Checksum + 'static,
    ) -> Self {
        Self {
            state,
            prepare: None,
            steps: vec![Box::new(step)],
            checksum: Box::new(checksum),
            sample: Box::new(|_| Samples::new()),
            kept: Vec::new(),
        }
    }

    /// A trial whose frame is `step`, and whose outcome is random, so that it has samples and no checksum.
    pub fn sampled(
        state: S,
        step: impl FnMut(&mut S) + 'static,
        sample: impl Fn(&mut S) -> Samples + 'static,
    ) -> Self {
        let checksum = |_: &mut S| panic!("a sampled trial needs a row that is compared by means");
        Self {
            sample: Box::new(sample),
            ..Self::new(state, step, checksum)
        }
    }

    /// Adds a step to the frame. The checksum covers the state after each step, so work that a
    /// later step undoes still shows.
    pub fn then(mut self, step: impl FnMut(&mut S) + 'static) -> Self {
        self.steps.push(Box::new(step));
        self
    }

    /// Keeps `value` alive for as long as the trial.
    pub fn keeping(mut self, value: impl Any) -> Self {
        self.kept.push(Box::new(value));
        self
    }

    /// Runs `prepare` before each frame, off the clock.
    pub fn prepared_by(mut self, prepare: impl FnMut(&mut S) + 'static) -> Self {
        self.prepare = Some(Box::new(prepare));
        self
    }
}

/// A [`Trial`] of any state.
pub trait Running {
    /// Runs `frames` frames, and gives the time that their steps took.
    fn time(&mut self, frames: u64) -> Duration;

    /// Does what comes before a frame, off the clock.
    fn prepare(&mut self) {}

    /// Runs the steps of one frame that is prepared.
    fn step(&mut self);

    /// Runs one frame, and digests the state after each of its steps.
    fn checked_frame(&mut self) -> Checksum;

    /// Runs one frame, and samples the state after it.
    fn sampled_frame(&mut self) -> Samples;
}

impl<S> Running for Trial<S> {
    fn time(&mut self, frames: u64) -> Duration {
        let mut clock = |state: &mut S, frames| {
            let start = Instant::now();
            for _ in 0..frames {
                for step in &mut self.steps {
                    step(black_box(state));
                }
            }
            start.elapsed()
        };
        let Some(prepare) = &mut self.prepare else {
            return clock(&mut self.state, frames);
        };
        let frame = |_| {
            prepare(&mut self.state);
            clock(&mut self.state, 1)
        };
        (0..frames).map(frame).sum()
    }

    fn prepare(&mut self) {
        if let Some(prepare) = &mut self.prepare {
            prepare(&mut self.state);
        }
    }

    fn step(&mut self) {
        for step in &mut self.steps {
            step(black_box(&mut self.state));
        }
    }

    fn checked_frame(&mut self) -> Checksum {
        self.prepare();
        self.steps
            .iter_mut()
            .fold(Checksum::default(), |sum, step| {
                step(&mut self.state);
                sum.then((self.checksum)(&mut self.state))
            })
    }

    fn sampled_frame(&mut self) -> Samples {
        self.prepare();
        self.step();
        (self.sample)(&mut self.state)
    }
}

/// Equal trials, whose frame is one of each.
pub(crate) struct Several(pub(crate) Vec<Box<dyn Running>>);

impl Running for Several {
    fn time(&mut self, frames: u64) -> Duration {
        let frame = |_| {
            self.prepare();
            let start = Instant::now();
            self.step();
            start.elapsed()
        };
        (0..frames).map(frame).sum()
    }

    fn prepare(&mut self) {
        self.0.iter_mut().for_each(|trial| trial.prepare());
    }

    fn step(&mut self) {
        self.0.iter_mut().for_each(|trial| trial.step());
    }

    fn checked_frame(&mut self) -> Checksum {
        let sums = self.0.iter_mut().map(|trial| trial.checked_frame());
        sums.reduce(|first, next| {
            assert!(first == next, "equal trials did different work");
            first
        })
        .unwrap_or_default()
    }

    fn sampled_frame(&mut self) -> Samples {
        let trials = self.0.iter_mut();
        trials.flat_map(|trial| trial.sampled_frame()).collect()
    }
}
