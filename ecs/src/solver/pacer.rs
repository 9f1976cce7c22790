//! How `Executor::Auto` chooses between one thread and many, for one stage.

use core::time::Duration;
use std::time::Instant;

/// Work that takes less than this never repays the waking of a thread.
pub(super) const WORTH_A_THREAD: Duration = Duration::from_micros(12);
/// Work that takes more than this loses little to the waking at worst, and so is not tried on one thread.
const ALWAYS_WORTH_THREADS: Duration = Duration::from_micros(300);
/// A cheap stage is timed this seldom, since reading the clock may cost more than the stage.
const UNTIMED_RUNS: u32 = 31;
/// A trial counts at its best of this many runs, since the first finds caches and threads cold.
const TRIAL_RUNS: u32 = 4;
/// Trials of the slower way may cost about one part in this many.
const TRIAL_SHARE: f64 = 50.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Way {
    #[default]
    Serial,
    Parallel,
}

impl Way {
    fn other(self) -> Self {
        match self {
            Self::Serial => Self::Parallel,
            Self::Parallel => Self::Serial,
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Trial {
    runs: u32,
    best: Duration,
}

/// Runs a stage the way that was faster, and tries the other way now and then.
#[derive(Debug, Default)]
pub(super) struct Pacer {
    way: Way,
    /// The recent time of `way`, or zero before the first run.
    typical: Duration,
    /// What `typical` was at the last trial. When the work changes much, the next is due at once.
    at_last_trial: Duration,
    until_trial: u32,
    trial: Option<Trial>,
    /// The runs that go untimed, unless the world grows past `untimed_up_to` entities.
    untimed: u32,
    untimed_up_to: usize,
}

impl Pacer {
    #[inline(always)]
    pub(super) fn run(&mut self, entities: usize, serial: impl FnOnce(), parallel: impl FnOnce()) {
        let timed = self.untimed == 0 || entities > self.untimed_up_to;
        let start = timed.then(Instant::now);
        if timed && self.choose() == Way::Parallel {
            parallel()
        } else {
            serial()
        }
        match start {
            Some(start) => self.record(start.elapsed(), entities),
            None => self.untimed -= 1,
        }
    }

    fn choose(&self) -> Way {
        if self.trial.is_some() {
            self.way.other()
        } else {
            self.way
        }
    }

    fn record(&mut self, time: Duration, entities: usize) {
        self.untimed = 0;
        if let Some(trial) = self.trial.take() {
            return self.go_on_trying(Trial {
                runs: trial.runs + 1,
                best: trial.best.min(time),
            });
        }
        // Noise only ever adds time, so the estimate falls at once and rises slowly.
        self.typical = if time < self.typical || self.typical.is_zero() {
            time
        } else {
            self.typical + (time - self.typical).min(self.typical) / 4
        };
        self.until_trial = self.until_trial.saturating_sub(1);
        if self.typical > ALWAYS_WORTH_THREADS {
            self.way = Way::Parallel;
        } else if time < WORTH_A_THREAD && self.way == Way::Serial {
            (self.untimed, self.untimed_up_to) = (UNTIMED_RUNS, 2 * entities + 64);
        } else if self.until_trial == 0
            || self.typical > 2 * self.at_last_trial
            || 2 * self.typical < self.at_last_trial
        {
            self.trial = Some(Trial {
                runs: 0,
                best: Duration::MAX,
            });
        }
    }

    fn go_on_trying(&mut self, trial: Trial) {
        if trial.runs < TRIAL_RUNS {
            self.trial = Some(trial);
            return;
        }
        let (faster, slower) = (self.typical.min(trial.best), self.typical.max(trial.best));
        if trial.best < self.typical {
            self.way = self.way.other();
        }
        (self.typical, self.at_last_trial) = (faster, faster);
        let loss = f64::from(TRIAL_RUNS) * (slower - faster).div_duration_f64(faster);
        self.until_trial = ((TRIAL_SHARE * loss) as u32).clamp(32, 1024);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The time of 2,000 runs that take so many microseconds each way, over that of the better way.
    fn regret(pacer: &mut Pacer, serial: u64, parallel: u64) -> f64 {
        let mut total = 0;
        for _ in 0..2000 {
            let time = if pacer.choose() == Way::Serial {
                serial
            } else {
                parallel
            };
            pacer.record(Duration::from_micros(time), 0);
            total += time;
        }
        total as f64 / (2000 * serial.min(parallel)) as f64
    }

    #[test]
    fn it_stays_near_the_better_way_as_the_work_changes() {
        let mut pacer = Pacer::default();
        for (serial, parallel) in [
            (40, 70),
            (400, 230),
            (30, 90),
            (5000, 2600),
            (5, 40),
            (100, 95),
        ] {
            let regret = regret(&mut pacer, serial, parallel);
            assert!(
                regret < 1.1,
                "{serial} against {parallel} microseconds cost {regret} times the best"
            );
        }
    }
}
