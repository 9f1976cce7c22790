//! Times the contenders of a row in turns, so that a slow spell of the machine falls on all alike.

use crate::{Row, means};
use anyhow::{Context, Result, ensure};
use std::collections::HashMap;
use std::time::{Duration, Instant};
use workloads::{Contender, Label, Running};

/// How many turns each contender gets in any case.
const MIN_ROUNDS: usize = 5;
/// A turn is as short as gives a steady time, since many short ones even out the machine's spells.
const SHORTEST_TURN: Duration = Duration::from_millis(6);
/// A turn has room for this many frames, unless that leaves too few rounds.
const FRAMES_IN_A_TURN: f64 = 12.0;
/// A frame this long is a turn by itself, since a warm-up would not show in its time.
const LONG_FRAME: Duration = Duration::from_millis(500);
/// The pause before a turn, in which the last contender's threads stop spinning.
const SETTLE: Duration = Duration::from_millis(1);

/// A contender's time for one frame.
pub(crate) struct Timing {
    pub label: Label,
    /// The median over its turns, in seconds.
    pub median: f64,
    /// The distance between the quartiles, as a share of the median.
    pub spread: f64,
}

impl Timing {
    fn new(label: Label, mut turns: Vec<f64>) -> Self {
        turns.sort_by(f64::total_cmp);
        let quartile = |which: usize| turns[(turns.len() - 1) * which / 4];
        Self {
            label,
            median: quartile(2),
            spread: (quartile(3) - quartile(1)) / quartile(2),
        }
    }
}

/// A row and its times.
pub(crate) struct Measured {
    pub row: Row,
    pub timings: Vec<Timing>,
}

impl Measured {
    pub fn fastest(&self, among: impl Fn(Label) -> bool) -> Option<&Timing> {
        let chosen = self.timings.iter().filter(|timing| among(timing.label));
        chosen.min_by(|a, b| a.median.total_cmp(&b.median))
    }

    /// The best time under a label or a library's name.
    pub fn named(&self, name: &str) -> Result<f64> {
        let found = self.fastest(|label| label.library == name || label.to_string() == name);
        let missing = || format!("the row `{}` has no contender `{name}`", self.row.id);
        Ok(found.with_context(missing)?.median)
    }
}

/// Sets up every contender of `row`, and runs two frames of each, or those that its means need.
///
/// # Errors
/// Fails if two contenders of one size end with different checksums, or with means that lie apart.
pub fn verified(row: &Row) -> Result<Vec<Box<dyn Running>>> {
    if let Some(frames) = row.sampled_frames {
        let disagreeing = || format!("the contenders of the row `{}` do not agree", row.id);
        means::compare(&row.contenders, frames).with_context(disagreeing)?;
        return Ok(row.contenders.iter().map(Contender::start).collect());
    }

    let mut first_of_size = HashMap::new();
    let mut trials = Vec::new();
    for contender in &row.contenders {
        let mut trial = contender.start();
        let checksum = trial.checked_frame().then(trial.checked_frame());
        let (other, expected) = *first_of_size
            .entry(contender.size)
            .or_insert((contender.label, checksum));
        ensure!(
            checksum == expected,
            "in the row `{}`, `{}` and `{other}` did different work: their checksums differ",
            row.id,
            contender.label,
        );
        trials.push(trial);
    }
    Ok(trials)
}

/// Runs for about `length`, and gives the seconds per frame. The first third is not counted: it
/// refills the caches, wakes the threads, and shows how many frames fit the rest.
fn turn(trial: &mut dyn Running, length: Duration) -> f64 {
    std::thread::sleep(SETTLE);
    let start = Instant::now();
    let first = trial.time(1);
    if first >= LONG_FRAME {
        return first.as_secs_f64();
    }
    let mut warm = 1;
    while start.elapsed() < length / 3 {
        let frames = 1 + warm / 8;
        trial.time(frames);
        warm += frames;
    }
    let fitting = warm as f64 * (length * 2 / 3).div_duration_f64(start.elapsed());
    let frames = (fitting as u64).max(1);
    trial.time(frames).as_secs_f64() / frames as f64
}

/// Verifies `row`, then times it for about `budget`. Means take far longer to compare than to time, so
/// those are left to `--check`.
pub(crate) fn measure(row: Row, budget: Duration) -> Result<Measured> {
    // Freeing a large block makes glibc keep freed memory from then on. Without this, the page
    // faults of a row would depend on which rows ran before it.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));

    let mut trials = match row.sampled_frames {
        Some(_) => row.contenders.iter().map(Contender::start).collect(),
        None => verified(&row)?,
    };
    let mut order: Vec<_> = (0..trials.len()).collect();
    let mut turns = vec![Vec::new(); trials.len()];
    let longest = (budget / (3 * MIN_ROUNDS * trials.len().max(1)) as u32).max(SHORTEST_TURN);
    let mut rng = fastrand::Rng::with_seed(0);
    let start = Instant::now();
    let mut rounds = 0;
    while rounds < MIN_ROUNDS || start.elapsed() < budget {
        rng.shuffle(&mut order);
        for &index in &order {
            let frame = turns[index].last().copied().unwrap_or(0.0);
            let length =
                Duration::from_secs_f64(frame * FRAMES_IN_A_TURN).clamp(SHORTEST_TURN, longest);
            turns[index].push(turn(&mut *trials[index], length));
        }
        rounds += 1;
    }
    let labels = row.contenders.iter().map(|contender| contender.label);
    let timings = labels
        .zip(turns)
        .map(|(label, turns)| Timing::new(label, turns))
        .collect();
    Ok(Measured { row, timings })
}

#[cfg(test)]
mod tests {
    use super::*;
    use workloads::{Checksum, Trial};

    fn counting(by: u64) -> Trial<u64> {
        Trial::new(0, move |count| *count += by, |count| Checksum::of(*count))
    }

    fn row(ours: Contender, peer: Contender) -> Row {
        Row::new("count", "Counting").with([ours, peer])
    }

    #[test]
    fn contenders_that_do_different_work_are_refused_by_name() {
        let row = row(
            Contender::ours("Auto", || counting(1)),
            Contender::peer("lazy", "", || counting(0)),
        );
        let message = verified(&row).err().unwrap().to_string();
        assert!(message.contains("`lazy` and `ecs Auto`"), "{message}");
    }

    #[test]
    fn work_that_a_later_step_undoes_is_still_compared() {
        let undone = |by| move || counting(by).then(|count| *count = 0);
        assert!(
            verified(&row(
                Contender::ours("", undone(1)),
                Contender::plain(undone(1))
            ))
            .is_ok()
        );
        assert!(
            verified(&row(
                Contender::ours("", undone(1)),
                Contender::plain(undone(0))
            ))
            .is_err()
        );
    }

    #[test]
    fn contenders_of_different_sizes_are_not_compared() {
        let sized = |size| Contender::ours("", move || counting(size as u64)).sized(size, "");
        assert!(verified(&row(sized(1), sized(10))).is_ok());
    }

    #[test]
    fn one_slow_turn_does_not_move_the_median() {
        let label = Contender::plain(|| counting(1)).label;
        let timing = Timing::new(label, vec![3.0, 900.0, 1.0, 4.0, 5.0]);
        assert_eq!((timing.median, timing.spread), (4.0, 0.5));
    }
}
