//! Compares contenders that draw different random numbers, by the means of what they end with.

use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use workloads::{Contender, Side};

/// How many standard errors two means may lie apart.
const ALLOWANCE: f64 = 3.0;

/// The mean of a quantity's samples, and the square of its standard error.
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn new(samples: &[f64]) -> Self {
        let count = samples.len() as f64;
        let mean = samples.iter().sum::<f64>() / count;
        let squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
        Self {
            mean,
            variance: squares / (count - 1.0) / count,
        }
    }
}

/// Runs `frames` frames of a trial of its own, and estimates each quantity.
fn estimates(contender: &Contender, frames: usize) -> BTreeMap<&'static str, Estimate> {
    let mut trial = contender.start();
    let mut all = BTreeMap::<_, Vec<f64>>::new();
    for (quantity, samples) in (0..frames).flat_map(|_| trial.sampled_frame()) {
        all.entry(quantity).or_default().extend(samples);
    }
    let estimate = |(quantity, samples): (_, Vec<_>)| (quantity, Estimate::new(&samples));
    all.into_iter().map(estimate).collect()
}

/// Fails if a mean of any contender is more than three standard errors from that of the plain one.
pub(crate) fn compare(contenders: &[Contender], frames: usize) -> Result<()> {
    let (plain, others): (Vec<_>, Vec<_>) = contenders
        .iter()
        .partition(|contender| contender.label.side == Side::Plain);
    let plain = plain.first().context("it has no plain contender")?;
    let expected = estimates(plain, frames);
    ensure!(!expected.is_empty(), "`{}` gives no samples", plain.label);
    for contender in others {
        let found = estimates(contender, frames);
        for (quantity, expected) in &expected {
            let lacking = || format!("`{}` does not count {quantity}", contender.label);
            let found = found.get(quantity).with_context(lacking)?;
            let error = (found.variance + expected.variance).sqrt();
            ensure!(
                (found.mean - expected.mean).abs() <= ALLOWANCE * error,
                "`{}` has a mean of {:.1} {quantity} and `{}` of {:.1}, with a standard error of {error:.1}",
                contender.label,
                found.mean,
                plain.label,
                expected.mean,
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;
    use workloads::Trial;

    /// Over 100 frames, the standard error between two of these is about 0.04.
    fn uniform(seed: u64, least: f64) -> Trial<Rng> {
        let sample = move |rng: &mut Rng| vec![("sheep", vec![least + rng.f64()])];
        Trial::sampled(Rng::with_seed(seed), |_| {}, sample)
    }

    fn against_plain(least: f64) -> Result<()> {
        let ours = Contender::ours("", move || uniform(1, least));
        compare(&[ours, Contender::plain(|| uniform(2, 0.0))], 100)
    }

    #[test]
    fn other_draws_from_the_same_distribution_agree() {
        against_plain(0.0).unwrap();
    }

    #[test]
    fn a_mean_that_is_off_to_either_side_is_refused_by_name() {
        for least in [-0.25, 0.25] {
            let message = against_plain(least).unwrap_err().to_string();
            assert!(message.starts_with("`ecs` has a mean"), "{message}");
        }
    }

    #[test]
    fn a_contender_with_no_samples_is_refused() {
        let silent = || Trial::sampled((), |_| {}, |_| Vec::new());
        let plain = Contender::plain(|| uniform(2, 0.0));
        assert!(compare(&[Contender::ours("", silent), plain], 100).is_err());
        assert!(compare(&[Contender::plain(silent)], 100).is_err());
    }
}
