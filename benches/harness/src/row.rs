//! A workload, its contenders, and what is asked of their times.

use workloads::Contender;

/// A workload, its contenders, and what is asked of their times.
pub struct Row {
    /// The short name by which a command selects it.
    pub id: &'static str,
    /// What it measures.
    pub title: &'static str,
    /// Every way to do it.
    pub contenders: Vec<Contender>,
    pub(crate) target: Option<f64>,
    pub(crate) claims: Vec<Claim>,
    pub(crate) sampled_frames: Option<usize>,
}

impl Row {
    /// A row with no contenders yet.
    pub fn new(id: &'static str, title: &'static str) -> Self {
        Self {
            id,
            title,
            contenders: Vec::new(),
            target: None,
            claims: Vec::new(),
            sampled_frames: None,
        }
    }

    /// Adds contenders.
    pub fn with(mut self, contenders: impl IntoIterator<Item = Contender>) -> Self {
        self.contenders.extend(contenders);
        self
    }

    /// Puts the row in the main table and the chart: our first contender should be `lead` times as
    /// fast as the fastest peer.
    pub fn target(mut self, lead: f64) -> Self {
        self.target = Some(lead);
        self
    }

    /// Says that the contenders draw different random numbers. In place of checksums, the means of their
    /// samples over `frames` frames must match those of the plain contender, which `--check` tests.
    pub fn compared_by_means(mut self, frames: usize) -> Self {
        self.sampled_frames = Some(frames);
        self
    }

    /// Adds a line to the table of other ratios.
    pub fn claim(mut self, claim: Claim) -> Self {
        self.claims.push(claim);
        self
    }
}

/// A ratio between two contenders of a row.
///
/// A name is a whole label, such as `ecs Serial`, or a library, such as `hecs`, which then counts at
/// its best time.
pub struct Claim {
    pub(crate) subject: &'static str,
    pub(crate) baseline: &'static str,
    pub(crate) sense: Sense,
    pub(crate) bound: Option<f64>,
}

#[derive(Clone, Copy)]
pub(crate) enum Sense {
    AsFast,
    AsLong,
}

impl Claim {
    /// How many times as fast `subject` is as `baseline`.
    pub fn as_fast(subject: &'static str, baseline: &'static str) -> Self {
        Self {
            subject,
            baseline,
            sense: Sense::AsFast,
            bound: None,
        }
    }

    /// How many times as long `subject` takes as `baseline`.
    pub fn as_long(subject: &'static str, baseline: &'static str) -> Self {
        Self {
            sense: Sense::AsLong,
            ..Self::as_fast(subject, baseline)
        }
    }

    /// The worst ratio that meets the target. Without one the ratio is only reported.
    pub fn target(mut self, bound: f64) -> Self {
        self.bound = Some(bound);
        self
    }
}
