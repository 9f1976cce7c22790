//! Turns times into ratios, and ratios into Markdown tables.

use crate::measure::{Measured, Timing};
use crate::row::Sense;
use anyhow::{Context, Result};
use workloads::Side;

/// This share of the hand-tuned speed meets a row's target too.
const SHARE_OF_TUNED: f64 = 0.85;
/// How many times as long as the better of `Serial` and `Parallel` `Auto` may take.
const AUTO_ALLOWANCE: f64 = 1.15;

/// What the benchmarks were compiled for.
#[derive(Clone, Copy)]
pub(crate) enum Build {
    Default,
    /// With `-C target-cpu`: the peers have vector code too, and every target is to be level.
    Native,
}

/// Our first contender against the others of a row that has a target.
pub(crate) struct Standing<'a> {
    pub title: &'static str,
    pub target: f64,
    pub peer: &'a Timing,
    ours: f64,
    plain: Option<f64>,
    tuned: Option<f64>,
    build: Build,
}

impl<'a> Standing<'a> {
    pub fn all(rows: &'a [Measured], build: Build) -> Result<Vec<Self>> {
        let standing = |(measured, target): (&'a Measured, f64)| {
            let fastest = |side| measured.fastest(|label| label.side == side);
            let ours = measured
                .timings
                .iter()
                .find(|timing| timing.label.side == Side::Ours);
            let lacking = || {
                format!(
                    "the row `{}` has a target, so it needs `ecs` and a peer",
                    measured.row.id
                )
            };
            Ok(Self {
                title: measured.row.title,
                target: match build {
                    Build::Default => target,
                    Build::Native => 1.0,
                },
                peer: fastest(Side::Peer).with_context(lacking)?,
                ours: ours.with_context(lacking)?.median,
                plain: fastest(Side::Plain).map(|timing| timing.median),
                tuned: fastest(Side::Tuned).map(|timing| timing.median),
                build,
            })
        };
        let targeted = rows
            .iter()
            .filter_map(|measured| Some((measured, measured.row.target?)));
        targeted.map(standing).collect()
    }

    /// How many times as fast as the fastest peer we are.
    pub fn lead(&self) -> f64 {
        self.peer.median / self.ours
    }

    /// The same for the hand-tuned version.
    pub fn tuned_lead(&self) -> Option<f64> {
        Some(self.peer.median / self.tuned?)
    }

    fn verdict(&self) -> &'static str {
        let near_the_limit = self
            .tuned
            .is_some_and(|tuned| tuned / self.ours >= SHARE_OF_TUNED);
        match (self.lead() >= self.target, self.build) {
            (false, Build::Default) if near_the_limit => "near the limit",
            (met, _) => verdict(met),
        }
    }
}

fn verdict(met: bool) -> &'static str {
    if met { "yes" } else { "**no**" }
}

/// A time with three digits and its unit.
fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units
        .into_iter()
        .find(|(scale, _)| seconds >= *scale)
        .unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    let decimals = usize::from(value < 100.0) + usize::from(value < 10.0);
    format!("{value:.decimals$} {unit}")
}

/// A Markdown table and a blank line, or nothing if there are no lines.
fn table<const N: usize>(
    header: [&str; N],
    lines: impl IntoIterator<Item = [String; N]>,
) -> String {
    let body: String = lines
        .into_iter()
        .map(|cells| format!("| {} |\n", cells.join(" | ")))
        .collect();
    if body.is_empty() {
        return body;
    }
    format!(
        "| {} |\n|{}\n{body}\n",
        header.join(" | "),
        "---|".repeat(N)
    )
}

pub(crate) fn against_peers(standings: &[Standing]) -> String {
    let header = [
        "Work",
        "ecs",
        "Fastest peer",
        "Times as fast",
        "Target",
        "Met",
        "Against `Vec` loops",
        "Against hand-tuned",
    ];
    let line = |standing: &Standing| {
        let against = |other: Option<f64>| {
            other
                .map(|other| format!("{:.2}", other / standing.ours))
                .unwrap_or_default()
        };
        [
            standing.title.into(),
            time(standing.ours),
            format!("{} ({})", time(standing.peer.median), standing.peer.label),
            format!("**{:.2}**", standing.lead()),
            standing.target.to_string(),
            standing.verdict().into(),
            against(standing.plain),
            against(standing.tuned),
        ]
    };
    table(header, standings.iter().map(line))
}

/// The rows in which we run on all three executors.
pub(crate) fn executors(rows: &[Measured]) -> String {
    let line = |measured: &Measured| {
        let [serial, parallel, auto] =
            ["ecs Serial", "ecs Parallel", "ecs Auto"].map(|name| measured.named(name).ok());
        let (serial, parallel, auto) = (serial?, parallel?, auto?);
        let ratio = auto / serial.min(parallel);
        Some([
            measured.row.title.into(),
            time(serial),
            time(parallel),
            time(auto),
            format!("{ratio:.2}"),
            verdict(ratio <= AUTO_ALLOWANCE).into(),
        ])
    };
    let allowance = format!("At most {AUTO_ALLOWANCE}");
    let header = [
        "Work",
        "`Serial`",
        "`Parallel`",
        "`Auto`",
        "`Auto` ÷ the better",
        &allowance,
    ];
    table(header, rows.iter().filter_map(line))
}

pub(crate) fn claims(rows: &[Measured], build: Build) -> Result<String> {
    let mut lines = Vec::new();
    for measured in rows {
        for claim in &measured.row.claims {
            let (subject, baseline) = (
                measured.named(claim.subject)?,
                measured.named(claim.baseline)?,
            );
            let (ratio, words, limit) = match claim.sense {
                Sense::AsFast => (baseline / subject, "as fast", "at least"),
                Sense::AsLong => (subject / baseline, "as long", "at most"),
            };
            let met = |bound| match claim.sense {
                Sense::AsFast => ratio >= bound,
                Sense::AsLong => ratio <= bound,
            };
            let bound = claim.bound.filter(|_| matches!(build, Build::Default));
            lines.push([
                measured.row.title.into(),
                format!("{} ({})", claim.subject, time(subject)),
                format!("{} ({})", claim.baseline, time(baseline)),
                format!("**{ratio:.2}** times {words}"),
                bound
                    .map(|bound| format!("{limit} {bound}"))
                    .unwrap_or_default(),
                bound.map(met).map(verdict).unwrap_or_default().into(),
            ]);
        }
    }
    Ok(table(
        ["Work", "This", "Against", "Ratio", "Target", "Met"],
        lines,
    ))
}

/// Every contender of one row, fastest first.
pub(crate) fn details(measured: &Measured) -> String {
    let mut timings: Vec<_> = measured.timings.iter().collect();
    timings.sort_by(|a, b| a.median.total_cmp(&b.median));
    let line = |timing: &Timing| {
        [
            timing.label.to_string(),
            time(timing.median),
            format!("{:.0}%", timing.spread * 100.0),
        ]
    };
    table(
        [measured.row.title, "Median", "Spread"],
        timings.into_iter().map(line),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Claim, Row};
    use workloads::Label;

    fn measured(row: Row) -> [Measured; 1] {
        let timing = |side, library, variant, median| Timing {
            label: Label {
                side,
                library,
                variant,
            },
            median,
            spread: 0.0,
        };
        let timings = vec![
            timing(Side::Ours, "ecs", "Auto", 2e-6),
            timing(Side::Ours, "ecs", "Serial", 1e-6),
            timing(Side::Ours, "ecs", "Parallel", 8e-6),
            timing(Side::Peer, "hecs", "serial", 9e-6),
            timing(Side::Peer, "hecs", "threads", 4e-6),
            timing(Side::Tuned, "tuned", "", 1.8e-6),
        ];
        [Measured { row, timings }]
    }

    fn row() -> Row {
        Row::new("work", "Work")
    }

    #[test]
    fn our_first_contender_is_set_against_a_peers_better_time() {
        let rows = measured(row().target(2.0));
        let text = against_peers(&Standing::all(&rows, Build::Default).unwrap());
        assert!(
            text.contains("| 2.00 µs | 4.00 µs (hecs threads) | **2.00** | 2 | yes |  | 0.90 |"),
            "{text}"
        );
    }

    #[test]
    fn only_a_speed_near_the_hand_tuned_one_excuses_a_missed_target() {
        let mut rows = measured(row().target(3.0));
        assert_eq!(
            Standing::all(&rows, Build::Default).unwrap()[0].verdict(),
            "near the limit"
        );
        rows[0].timings[5].median = 1.6e-6;
        assert_eq!(
            Standing::all(&rows, Build::Default).unwrap()[0].verdict(),
            "**no**"
        );
    }

    #[test]
    fn auto_is_judged_by_the_better_executor() {
        assert!(executors(&measured(row())).contains("| 2.00 | **no** |"));
    }

    #[test]
    fn a_claim_is_bounded_from_its_worse_side() {
        let row = row()
            .claim(Claim::as_fast("ecs Serial", "hecs").target(3.0))
            .claim(Claim::as_long("hecs", "ecs Serial").target(3.0));
        let text = claims(&measured(row), Build::Default).unwrap();
        assert!(
            text.contains("**4.00** times as fast | at least 3 | yes"),
            "{text}"
        );
        assert!(
            text.contains("**4.00** times as long | at most 3 | **no**"),
            "{text}"
        );
    }

    #[test]
    fn a_claim_about_an_unknown_contender_is_an_error() {
        let rows = measured(row().claim(Claim::as_fast("ecs", "hex")));
        assert!(
            claims(&rows, Build::Default)
                .unwrap_err()
                .to_string()
                .contains("`hex`")
        );
    }
}
