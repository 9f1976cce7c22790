//! The planner's input: what `schedule!` and `solver!` say, as a tree of constants.

use super::system::SystemDesc;

/// What stands in a schedule.
#[derive(Clone, Copy, Debug)]
pub enum Node {
    /// A job, an action or a condition.
    System(&'static SystemDesc),
}

impl Node {
    /// The node of a job, an action or a condition.
    pub const fn system(system: &'static SystemDesc) -> Self {
        Self::System(system)
    }
}
