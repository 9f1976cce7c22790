//! Change records, as a snapshot or a save holds them.

use super::{ChangeTicks, Tick};
use crate::error::Error;
use crate::storage::loader::{Loader, check};
use crate::storage::saver::{HAS_FILES, Purpose, SavedTick, Saver};

/// The ticks of some rows.
#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::storage) enum SavedStamps {
    /// Each tick, with the number of rows in turn that have it.
    Runs(Vec<(SavedTick, u32)>),
    /// The record itself, which is quicker to copy.
    #[cfg_attr(feature = "serde", serde(skip))]
    Whole(Box<ChangeTicks>),
}

impl SavedStamps {
    /// A file leaves out a record in which all is new, since a load fills one that is missing with `now`.
    pub(in crate::storage) fn of(
        stamps: Option<&ChangeTicks>,
        now: Tick,
        saver: &Saver<'_>,
    ) -> Option<Self> {
        let stamps = stamps?;
        match saver.purpose {
            Purpose::Copy => Some(Self::Whole(Box::new(stamps.clone()))),
            Purpose::File if HAS_FILES => {
                let mut runs: Vec<(SavedTick, u32)> = Vec::new();
                for rows in stamps.rows.chunk_by(|a, b| a.get() == b.get()) {
                    let (tick, len) = (saver.tick(rows[0].get()), rows.len() as u32);
                    match runs.last_mut() {
                        Some((last, count)) if *last == tick => *count += len,
                        _ => runs.push((tick, len)),
                    }
                }
                let now = saver.tick(now);
                runs.iter()
                    .any(|(tick, _)| *tick != now)
                    .then_some(Self::Runs(runs))
            }
            Purpose::File | Purpose::Checksum => None,
        }
    }

    pub(in crate::storage) fn revive(
        self,
        rows: usize,
        loader: &Loader<'_>,
    ) -> Result<Box<ChangeTicks>, Error> {
        let runs = match self {
            Self::Whole(stamps) => return Ok(stamps),
            Self::Runs(runs) => runs,
        };
        let count: u64 = runs.iter().map(|(_, count)| u64::from(*count)).sum();
        check(count == rows as u64, "a change record has the wrong length")?;
        let mut stamps = Box::<ChangeTicks>::default();
        for (tick, count) in runs {
            (0..count).for_each(|_| stamps.push(loader.tick(tick)));
        }
        Ok(stamps)
    }
}
