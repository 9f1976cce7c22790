//! The clock that systems read. Only the host moves it.

use core::time::Duration;

use super::World;
use super::resource::Resource;
use crate::plan::data::{Data, DataKind, ResourceData};
use crate::storage::keyed::{Keyed, keyed};
use crate::storage::probe::Probe;
use crate::storage::value::{Abilities, Casts, ValueType};

/// The length of this frame and the time so far. Every world has it, and jobs can only read it.
///
/// [`World::advance_time`] sets it. Inside `fixed` and `substeps` it is that block's own clock, whose
/// frames are the block's steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Time {
    delta: Duration,
    delta_secs: f32,
    elapsed: Duration,
    frame: u64,
}

keyed!("ecs": Time);

// SAFETY: it describes `Self`.
unsafe impl Resource for Time {
    const DATA: &'static Data = &Data {
        ty: Self::TYPE,
        kind: DataKind::Resource(ResourceData {
            configuration: true,
            supplied: true,
        }),
    };
    const VALUE: &'static ValueType = &ValueType::new::<Self>(
        Self::DATA,
        Abilities {
            clone: Probe::<Self>::CLONE,
            debug: Probe::<Self>::DEBUG,
            transient: false,
            default: None,
        },
        Casts::All(&[]),
    );
}

impl Time {
    pub(crate) const START: Self = Self {
        delta: Duration::ZERO,
        delta_secs: 0.0,
        elapsed: Duration::ZERO,
        frame: 0,
    };

    /// The length of this frame.
    #[inline]
    pub fn delta(&self) -> Duration {
        self.delta
    }

    /// The length of this frame, in seconds.
    #[inline]
    pub fn delta_secs(&self) -> f32 {
        self.delta_secs
    }

    /// The length of all frames so far, this one included. It stops at `Duration::MAX`.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The length of all frames so far, in seconds.
    #[inline]
    pub fn elapsed_secs(&self) -> f32 {
        self.elapsed.as_secs_f32()
    }

    /// The number of frames so far, this one included.
    #[inline]
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Starts a frame. `delta_secs` may be more exact than a whole number of nanoseconds.
    pub(crate) fn advance(&mut self, delta: Duration, delta_secs: f32) {
        *self = Self {
            delta,
            delta_secs,
            elapsed: self.elapsed.saturating_add(delta),
            frame: self.frame + 1,
        };
    }

    /// Counts time that passed in no frame of its own.
    pub(crate) fn add_elapsed(&mut self, extra: Duration) {
        self.elapsed = self.elapsed.saturating_add(extra);
    }
}

impl World {
    /// Starts a frame of length `delta`, by setting the [`Time`] resource.
    pub fn advance_time(&mut self, delta: Duration) {
        self.time_mut().advance(delta, delta.as_secs_f32());
    }

    pub(crate) fn time_mut(&mut self) -> &mut Time {
        self.resource_mut().expect("every world has a `Time`")
    }
}
