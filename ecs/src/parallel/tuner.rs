//! Choosing between one thread and many.

use core::time::Duration;
use std::time::Instant;

use super::threads::{ThreadScope, Threads};

/// Work that takes less than this never repays the waking of a thread.
const WORTH_A_THREAD: Duration = Duration::from_micros(12);
/// Cheap work is timed this seldom, since reading the clock may cost more than the work.
const UNTIMED_RUNS: u32 = 31;
/// Each choice is judged by the median of this many runs.
const SAMPLES: usize = 5;
/// A trial that is slower by this factor ends early.
const CLEARLY_SLOWER: f64 = 1.3;
/// A run that is this long needs no other to warm the caches.
const LONG_RUN: Duration = Duration::from_millis(1);
/// Trials of the slower choice cost about one part in this many.
const TRIAL_SHARE: f64 = 100.0;
/// The fewest and the most runs between two trials.
const TRIAL_INTERVAL: (u32, u32) = (32, 4096);

/// Which threads a solver's jobs run on. The result is the same for all three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias("ExecutorKind", "set_threads"))]
pub enum Executor {
    /// Times each stage of jobs and each action, and uses threads only where they make it faster.
    #[default]
    Auto,
    /// Runs everything on the calling thread, and reads no clock.
    Serial,
    /// Always overlaps independent jobs and splits per-entity ones, on the current rayon pool.
    Parallel,
}

impl Executor {
    /// Starts a run of a solver, and gives the executor that it must use: `Serial` on WebAssembly, and
    /// inside the run of a serial solver.
    #[inline]
    pub(crate) fn enter(self) -> (Self, ThreadScope) {
        if self == Self::Serial
            || cfg!(target_family = "wasm")
            || Threads::current() == Threads::Serial
        {
            (Self::Serial, Threads::Serial.enter())
        } else {
            (self, Threads::Pool.enter())
        }
    }
}

/// The latest times of one choice.
#[derive(Clone, Copy, Debug, Default)]
struct Samples {
    times: [Duration; SAMPLES],
    count: usize,
}

impl Samples {
    fn push(&mut self, time: Duration) {
        self.times.rotate_right(1);
        self.times[0] = time;
        self.count = SAMPLES.min(self.count + 1);
    }

    /// The shortest time and the median.
    fn shortest_and_median(mut self) -> (Duration, Duration) {
        let times = &mut self.times[..self.count.max(1)];
        times.sort_unstable();
        (times[0], times[(times.len() - 1) / 2])
    }
}

/// What the next timed run is for.
#[derive(Clone, Copy, Debug, Default)]
enum Phase {
    /// It makes the choice that was faster.
    #[default]
    Steady,
    /// It runs on one thread and times each part, ahead of a trial.
    Profile,
    /// It makes the other choice, which has had these times so far.
    Trial(Samples),
}

/// Runs one piece of work with the threads that made it faster, and tries the other choice now and then.
#[derive(Debug, Default)]
pub(crate) struct Tuner {
    uses_pool: bool,
    recent: Samples,
    phase: Phase,
    /// The median at the last trial. When the work changes much, the next trial is due at once.
    at_last_trial: Duration,
    interval: u32,
    until_trial: u32,
    /// The runs that go untimed, unless the world grows past `untimed_up_to` entities.
    untimed: u32,
    untimed_up_to: usize,
}

/// One run of tuned work. While it lives, the current thread has the tuner's choice.
pub(crate) struct Lap {
    start: Option<Instant>,
    /// The run is on one thread, and should find out [which of its parts are cheap](is_cheap).
    pub(crate) profiles: bool,
    _threads: ThreadScope,
}

/// Runs `part`, and tells whether it was too quick to be worth splitting.
pub(crate) fn is_cheap(part: impl FnOnce()) -> bool {
    let start = Instant::now();
    part();
    start.elapsed() < WORTH_A_THREAD
}

impl Tuner {
    /// Starts a run in a world of so many entities.
    #[inline]
    pub(crate) fn start(&mut self, executor: Executor, entities: usize) -> Lap {
        let is_timed =
            executor == Executor::Auto && (self.untimed == 0 || entities > self.untimed_up_to);
        let threads = match executor {
            Executor::Serial => Threads::Serial,
            Executor::Parallel => Threads::Pool,
            Executor::Auto if self.chooses_pool() => Threads::Pool,
            Executor::Auto => Threads::Caller,
        };
        self.untimed = self.untimed.saturating_sub(1);
        Lap {
            start: is_timed.then(Instant::now),
            profiles: is_timed && matches!(self.phase, Phase::Profile),
            _threads: threads.enter(),
        }
    }

    #[inline]
    pub(crate) fn finish(&mut self, lap: Lap, entities: usize) {
        if let Some(start) = lap.start {
            self.record(start.elapsed(), entities);
        }
    }

    #[inline]
    fn chooses_pool(&self) -> bool {
        match self.phase {
            Phase::Steady => self.uses_pool,
            Phase::Profile => false,
            Phase::Trial(_) => !self.uses_pool,
        }
    }

    fn record(&mut self, time: Duration, entities: usize) {
        self.untimed = 0;
        match self.phase {
            Phase::Steady => self.record_steady(time, entities),
            // A long profile is the first run of a trial of one thread. Clocks and caches distort a short one.
            Phase::Profile if self.uses_pool && time > LONG_RUN => {
                self.record_trial(Samples::default(), time);
            }
            Phase::Profile => self.phase = Phase::Trial(Samples::default()),
            Phase::Trial(samples) => self.record_trial(samples, time),
        }
    }

    fn record_steady(&mut self, time: Duration, entities: usize) {
        self.recent.push(time);
        self.until_trial = self.until_trial.saturating_sub(1);
        if time < WORTH_A_THREAD && !self.uses_pool {
            (self.untimed, self.untimed_up_to) = (UNTIMED_RUNS, 2 * entities + 64);
            return;
        }
        let (_, median) = self.recent.shortest_and_median();
        if median > 2 * self.at_last_trial || 2 * median < self.at_last_trial {
            (self.until_trial, self.interval) = (0, 0);
        }
        if self.until_trial == 0 {
            self.phase = Phase::Profile;
        }
    }

    fn record_trial(&mut self, mut samples: Samples, time: Duration) {
        samples.push(time);
        let (_, current) = self.recent.shortest_and_median();
        let (shortest, median) = samples.shortest_and_median();
        let ratio = shortest.div_duration_f64(current);
        // The first run on the pool may have to start its threads.
        let is_warm = samples.count > 1 || (self.uses_pool && time > LONG_RUN);
        if samples.count < SAMPLES && !(is_warm && ratio > CLEARLY_SLOWER) {
            self.phase = Phase::Trial(samples);
            return;
        }
        if median < current {
            (self.uses_pool, self.recent, self.interval) = (!self.uses_pool, samples, 0);
        }
        // The interval grows towards what the trial's cost asks for, since one trial may have met noise.
        let affordable = (TRIAL_SHARE * samples.count as f64 * (ratio - 1.0)) as u32;
        self.interval =
            (affordable.min(4 * self.interval)).clamp(TRIAL_INTERVAL.0, TRIAL_INTERVAL.1);
        self.until_trial = self.interval;
        self.at_last_trial = median.min(current);
        self.phase = Phase::Steady;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of 2,000 runs that take so many microseconds each way, over that of the better way.
    fn regret(tuner: &mut Tuner, serial: u64, parallel: u64) -> f64 {
        let mut total = 0;
        for _ in 0..2000 {
            let time = if tuner.chooses_pool() {
                parallel
            } else {
                serial
            };
            tuner.record(Duration::from_micros(time), 0);
            total += time;
        }
        total as f64 / (2000 * serial.min(parallel)) as f64
    }

    #[test]
    fn it_stays_near_the_better_choice_as_the_work_changes() {
        let mut tuner = Tuner::default();
        let works = [
            (40, 70),
            (400, 230),
            (30, 90),
            (5000, 2600),
            (5, 40),
            (100, 95),
            (9000, 20_000),
        ];
        for (serial, parallel) in works {
            let regret = regret(&mut tuner, serial, parallel);
            assert!(
                regret < 1.1,
                "{serial} against {parallel} microseconds cost {regret} times the best"
            );
        }
    }

    #[test]
    fn it_notices_when_only_the_other_choice_gets_faster_whatever_the_cost() {
        for cost in [100, 50_000] {
            let mut tuner = Tuner::default();
            for (serial, parallel) in [(2 * cost, cost), (cost / 2, cost), (cost / 2, cost / 4)] {
                let regret = regret(&mut tuner, serial, parallel);
                assert!(
                    regret < 1.15,
                    "{serial} against {parallel} microseconds cost {regret} times the best"
                );
            }
        }
    }
}
