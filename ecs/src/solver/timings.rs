//! Where a solver's time goes.

use core::fmt;
use core::time::Duration;

use super::steps::Steps;
use crate::plan::graph::{Graph, Phase, Section};
use crate::plan::{Plan, Splitting, SystemInfo};
use crate::system::meter::{Reading, Stopwatch, Thread};
#[cfg(feature = "tracing")]
use crate::system::spans::{self, Spans};

/// What a solver has measured since [`Solver::start_timings`](crate::Solver::start_timings).
///
/// `Display` prints a table, whose layout may change between releases.
#[derive(Clone, Debug)]
pub struct Timings {
    plan: &'static Plan,
    update: Timing,
    /// In the order of the plan's systems, or empty.
    systems: Vec<Timing>,
}

impl Timings {
    /// The time of the whole `update` on the wall clock, if there was one. It includes what belongs
    /// to no system: applying commands, pairing tuples, and waiting for threads.
    pub fn update(&self) -> Option<Timing> {
        self.update.if_sampled()
    }

    /// The figures of `system`, if it is an item of this solver's plan and has run.
    pub fn of(&self, system: SystemInfo) -> Option<Timing> {
        self.systems
            .get(self.plan.find(system)?.index())?
            .if_sampled()
    }

    /// The systems that have run, in the order of [`Plan::systems`].
    pub fn iter(&self) -> impl Iterator<Item = (SystemInfo, Timing)> {
        let systems = self.plan.systems().zip(&self.systems);
        systems.filter_map(|(system, timing)| Some((system, timing.if_sampled()?)))
    }
}

/// The figures of one system.
///
/// A *sample* is all that it did in one call of `update` or of a group: eight substeps make one sample
/// of eight runs. Calls in which it did not run give none. The time of a split job is the sum over its
/// threads, and that of a fused job is the sum over its own tiles. On WebAssembly all times are zero.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timing {
    /// `None` for the whole update.
    system: Option<SystemInfo>,
    last: Reading,
    total: Duration,
    worst: Duration,
    samples: u64,
}

impl Timing {
    /// The time of the last sample.
    pub fn last(&self) -> Duration {
        self.last.time
    }

    /// The mean time of all samples.
    pub fn mean(&self) -> Duration {
        Duration::from_nanos((self.total.as_nanos() / u128::from(self.samples.max(1))) as u64)
    }

    /// The time of the slowest sample.
    pub fn worst(&self) -> Duration {
        self.worst
    }

    /// The number of samples.
    pub fn samples(&self) -> u64 {
        self.samples
    }

    /// How often it ran in the last sample.
    pub fn runs(&self) -> u64 {
        self.last.runs
    }

    /// If it is per-entity: how often it was called for an entity, over all runs of the last sample.
    pub fn entities(&self) -> Option<u64> {
        self.last.entities
    }

    /// Where the last sample ran. Threads that the system uses by itself do not count.
    pub fn thread(&self) -> Thread {
        self.last.thread.unwrap_or(Thread::Caller)
    }

    /// If it is a per-entity job, whether it splits. [`thread`](Self::thread) says whether it did.
    pub fn splitting(&self) -> Option<Splitting> {
        self.system?.splitting()
    }

    fn add(&mut self, sample: Reading) {
        self.last = sample;
        self.total += sample.time;
        self.worst = self.worst.max(sample.time);
        self.samples += 1;
    }

    fn if_sampled(self) -> Option<Self> {
        (self.samples > 0).then_some(self)
    }
}

impl fmt::Display for Thread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Caller => f.pad("caller"),
            Self::Worker(index) => f.pad(&format!("worker {index}")),
            Self::Several => f.pad("several"),
        }
    }
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let systems = self
            .iter()
            .map(|(system, timing)| (system.name().to_owned(), timing));
        let update = self
            .update()
            .map(|timing| (format!("{}::update", self.plan.name()), timing));
        let rows: Vec<_> = systems.chain(update).collect();
        if rows.is_empty() {
            return write!(
                f,
                "`{}` has not run since a call of `start_timings`",
                self.plan.name()
            );
        }
        let width = rows
            .iter()
            .map(|(name, _)| name.chars().count())
            .fold(6, usize::max);
        write!(
            f,
            "{:width$} {:>9} {:>9} {:>9} {:>5} {:>9}  {:9}  splitting",
            "system", "last", "mean", "worst", "runs", "entities", "thread"
        )?;
        for (name, timing) in rows {
            write!(f, "\n{name:width$}")?;
            for time in [timing.last(), timing.mean(), timing.worst()] {
                write!(f, " {time:>9.1?}")?;
            }
            let entities = timing
                .entities()
                .map_or("-".to_owned(), |count| count.to_string());
            let splitting = (timing.splitting()).map_or("-".to_owned(), |it| it.to_string());
            write!(
                f,
                " {:>5} {entities:>9}  {:9}  {splitting}",
                timing.runs(),
                timing.thread()
            )?;
        }
        Ok(())
    }
}

/// A solver's timings, and whether it adds to them.
pub(super) struct Recorder {
    pub(super) timings: Timings,
    timing: bool,
    /// Some function may have a meter around it. It is so whenever `timing` is.
    metered: bool,
}

impl Recorder {
    pub(super) fn new(plan: &'static Plan) -> Self {
        let timings = Timings {
            plan,
            update: Timing::default(),
            systems: Vec::new(),
        };
        Self {
            timings,
            timing: false,
            metered: false,
        }
    }

    pub(super) fn start(&mut self) {
        self.timings.update = Timing::default();
        let blank = |system| Timing {
            system: Some(system),
            ..Timing::default()
        };
        self.timings.systems = self.timings.plan.systems().map(blank).collect();
        (self.timing, self.metered) = (true, true);
    }

    pub(super) fn stop(&mut self) {
        self.timing = false;
    }

    /// Starts to measure an update or a group, if anyone wants that. Otherwise it costs one branch.
    #[inline]
    pub(super) fn start_run(
        &mut self,
        graph: &Graph,
        group: Option<&Section>,
        steps: &mut Steps,
    ) -> Option<Measurement> {
        if self.metered || is_traced() {
            self.start_measuring(graph, group, steps)
        } else {
            None
        }
    }
}

#[inline]
fn is_traced() -> bool {
    #[cfg(feature = "tracing")]
    return spans::are_wanted();
    #[cfg(not(feature = "tracing"))]
    false
}

/// One call of a solver that is being measured.
pub(super) struct Measurement {
    is_update: bool,
    stopwatch: Stopwatch,
    #[cfg(feature = "tracing")]
    _span: tracing::span::EnteredSpan,
}

impl Recorder {
    /// Puts a meter around every function, for one run. If nobody wants the
    /// figures any more, it takes the meters away instead.
    #[cold]
    fn start_measuring(
        &mut self,
        graph: &Graph,
        group: Option<&Section>,
        steps: &mut Steps,
    ) -> Option<Measurement> {
        self.metered = self.timing || is_traced();
        let systems = steps.systems.iter_mut().zip(graph.systems);
        let functions = systems.flat_map(|(system, scheduled)| {
            let functions = system.get_mut().instance.functions.iter_mut();
            functions.map(|function| (function, scheduled.name))
        });
        if !self.metered {
            functions.for_each(|(function, _)| function.remove_meter());
            return None;
        }
        let group = match group.map(|it| it.phase) {
            Some(Phase::Group(name)) => Some(name),
            _ => None,
        };
        #[cfg(feature = "tracing")]
        let span = spans::of_call(graph.name, group.unwrap_or("update"));
        for (function, _system) in functions {
            let _meter = function.meter();
            #[cfg(feature = "tracing")]
            _meter.trace(Spans::new(_system, span.clone()));
        }
        Some(Measurement {
            is_update: group.is_none(),
            #[cfg(feature = "tracing")]
            _span: span.entered(),
            stopwatch: Stopwatch::start(),
        })
    }

    /// Reads the meters, which gives each system that ran one sample.
    #[cold]
    pub(super) fn end_run(&mut self, measurement: Measurement, steps: &mut Steps) {
        let Recorder {
            timings, timing, ..
        } = self;
        if *timing && measurement.is_update {
            let time = measurement.stopwatch.elapsed();
            timings.update.add(Reading {
                time,
                runs: 1,
                ..Reading::default()
            });
        }
        for (index, system) in steps.systems.iter_mut().enumerate() {
            let instance = &mut system.get_mut().instance;
            // Each place of a condition has its own copy of the function, and its own runs.
            let copies = instance
                .functions
                .chunks_mut(instance.desc.functions.len().max(1));
            let sample = copies.fold(Reading::default(), |sum, functions| {
                let readings = functions.iter_mut().map(|it| it.meter().take_reading());
                let copy = readings.fold(Reading::default(), Reading::join);
                Reading {
                    runs: sum.runs + copy.runs,
                    ..sum.join(copy)
                }
            });
            if *timing && sample.runs > 0 {
                timings.systems[index].add(sample);
            }
        }
    }
}
