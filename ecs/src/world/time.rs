//! The clock that systems read. Only the host moves it.

use core::fmt;
use core::time::Duration;

use super::resource::{Resource, describe_resource};
use crate::meta::data::{Data, DataKind, ResourceData};
use crate::meta::keyed::{Keyed, keyed};
use crate::meta::probe::Probe;
use crate::meta::type_info::{Casts, TypeInfo, VTable};

/// The length of this frame and the time so far. Every world has it, and jobs can only read it.
///
/// [`World::advance_time`](crate::World::advance_time) sets it. Inside `fixed` and `substeps` it is that block's own clock, whose
/// frames are the block's steps.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Time {
    pub(crate) delta: Delta,
    pub(crate) elapsed: Duration,
    pub(crate) elapsed_secs: f64,
    pub(crate) frame: u64,
    pub(crate) overstep: f32,
    pub(crate) dropped: Duration,
    /// Whether this is the clock of a `fixed` block, or of `substeps` inside one.
    pub(crate) in_fixed: bool,
}

/// The length of a frame, in each form that is asked for.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Delta {
    pub(crate) exact: FineDuration,
    pub(crate) duration: Duration,
    pub(crate) secs: f32,
    pub(crate) secs_f64: f64,
}

/// A length of time in units so small that adding up steps such as 1/60 s causes no drift.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "u128")
)]
pub(crate) struct FineDuration(pub(crate) u128);

impl TryFrom<u128> for FineDuration {
    type Error = &'static str;

    fn try_from(units: u128) -> Result<Self, Self::Error> {
        (units <= Self::MAX.0)
            .then_some(Self(units))
            .ok_or("a time is longer than any `Duration`")
    }
}

impl FineDuration {
    pub(crate) const ZERO: Self = Self(0);
    /// Its factors make the steps of the usual rates whole, from 24 to 44,100 a second. It is small
    /// enough for `Duration::MAX` to fit.
    pub(crate) const PER_NANO: u128 = 1024 * 81 * 25 * 49 * 11 * 13;
    const PER_SEC: u128 = Self::PER_NANO * 1_000_000_000;
    const MAX: Self = Self::new(Duration::MAX);

    pub(super) const fn new(duration: Duration) -> Self {
        Self(duration.as_nanos() * Self::PER_NANO)
    }

    /// `1 / hz` seconds. It is never zero.
    pub(crate) fn period(hz: f64) -> Self {
        Self(((Self::PER_SEC as f64 / hz).round() as u128).clamp(1, Self::MAX.0))
    }

    /// Stops at `Duration::MAX`.
    pub(crate) fn add(&mut self, units: u128) {
        self.0 = self.0.saturating_add(units).min(Self::MAX.0);
    }

    pub(crate) fn floor(self) -> Duration {
        Duration::from_nanos_u128(self.0 / Self::PER_NANO)
    }

    pub(crate) fn round(self) -> Duration {
        Self(self.0 + Self::PER_NANO / 2).floor()
    }

    pub(crate) fn as_secs_f64(self) -> f64 {
        let (whole, part) = (self.0 / Self::PER_SEC, self.0 % Self::PER_SEC);
        whole as u64 as f64 + part as u64 as f64 / Self::PER_SEC as f64
    }
}

keyed!(built_in Time);

// SAFETY: it describes `Self`.
unsafe impl Resource for Time {
    const DATA: &'static Data = &Data {
        ty: Self::TYPE,
        kind: DataKind::Resource(ResourceData {
            configuration: true,
            supplied: true,
            state: None,
        }),
        describe: describe_resource::<Self>,
        is_saved: true,
    };
    const VALUE: &'static TypeInfo = &TypeInfo::new::<Self>(
        Self::DATA,
        VTable {
            clone: Probe::<Self>::CLONE,
            debug: Probe::<Self>::DEBUG,
            codec: Probe::<Self>::CODEC,
            ..VTable::NONE
        },
        Casts::All(&[]),
    );
}

impl Time {
    pub(crate) const START: Self = Self {
        delta: Delta {
            exact: FineDuration::ZERO,
            duration: Duration::ZERO,
            secs: 0.0,
            secs_f64: 0.0,
        },
        elapsed: Duration::ZERO,
        elapsed_secs: 0.0,
        frame: 0,
        overstep: 0.0,
        dropped: Duration::ZERO,
        in_fixed: false,
    };

    /// The length of this frame. That of a block's step is rounded down to whole nanoseconds.
    #[inline]
    pub fn delta(&self) -> Duration {
        self.delta.duration
    }

    /// The length of this frame, in seconds.
    #[inline]
    pub fn delta_secs(&self) -> f32 {
        self.delta.secs
    }

    /// The length of this frame, in seconds. In `fixed(60)` it is exactly `1.0 / 60.0`.
    #[inline]
    pub fn delta_secs_f64(&self) -> f64 {
        self.delta.secs_f64
    }

    /// The length of all frames so far, this one included. It stops at `Duration::MAX`.
    ///
    /// A block's steps are added up before they are rounded, so 60 steps of `fixed(60)` make one second.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The length of all frames so far, in seconds. After a day it moves in steps of 8 ms, so prefer
    /// [`elapsed_secs_f64`](Self::elapsed_secs_f64) in a program that runs for long.
    #[inline]
    pub fn elapsed_secs(&self) -> f32 {
        self.elapsed.as_secs_f32()
    }

    /// The length of all frames so far, in seconds.
    #[inline]
    pub fn elapsed_secs_f64(&self) -> f64 {
        self.elapsed_secs
    }

    /// The number of frames so far, this one included.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The part of a step that the `fixed` block which was reached last has left over, from 0 to below 1.
    /// Use it to draw between the last two steps.
    ///
    /// After nested blocks it is that of the outer one.
    #[inline]
    pub fn overstep(&self) -> f32 {
        self.overstep
    }

    /// All the time that a `fixed` block has dropped because more steps were due than its limit.
    ///
    /// Inside a `fixed` block it is that block's. Elsewhere it is that of the same block as
    /// [`overstep`](Self::overstep).
    #[inline]
    pub fn dropped(&self) -> Duration {
        self.dropped
    }
}

/// The time of a new world, before its first frame.
impl Default for Time {
    fn default() -> Self {
        Self::START
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Time")
            .field("delta", &self.delta())
            .field("elapsed", &self.elapsed)
            .field("frame", &self.frame)
            .field("overstep", &self.overstep)
            .field("dropped", &self.dropped)
            .finish()
    }
}
