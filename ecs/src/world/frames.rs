//! The frames by which events age.

/// Counts a world's frames. A frame ends when the host repeats a call: an update of one solver, a
/// group, a `SystemList`, or `run_system` with one system. So events age once a frame, however many solvers there are.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct FrameCount(pub(super) u64);
