//! Timings, spans, introspection and plans: `docs/tools.md` and `docs/plan.md`.

mod introspection;
mod plans;
#[cfg(feature = "tracing")]
mod spans;
mod splitting;
mod switches;
mod timings;

use ecs::Solver;
use ecs::plan::SystemInfo;

/// The item of `S::PLAN` with this name.
fn item<S: Solver>(name: &str) -> SystemInfo {
    let mut systems = S::PLAN.systems();
    systems
        .find(|system| system.name() == name)
        .expect("the plan has such a system")
}
