//! The spans of the feature `tracing`.

use tracing::{Level, Span, info_span, span_enabled};

const TARGET: &str = "ecs";

/// Whether the current subscriber wants this crate's spans.
#[inline]
pub(crate) fn are_wanted() -> bool {
    span_enabled!(target: TARGET, Level::INFO)
}

/// The span of one call of a solver: `update`, or a group.
pub(crate) fn of_call(solver: &'static str, call: &'static str) -> Span {
    info_span!(target: TARGET, "solver", name = %solver, call)
}

/// The spans of one function, for one call of its solver.
pub(crate) struct Spans {
    system: &'static str,
    /// The parent is stated, since a worker thread is not inside it.
    call: Span,
    run: Span,
}

impl Spans {
    pub(crate) const NONE: Self = Self::new("", Span::none());

    pub(crate) const fn new(system: &'static str, call: Span) -> Self {
        Self {
            system,
            call,
            run: Span::none(),
        }
    }

    /// Closes the span of the last run, and opens that of the next.
    pub(super) fn start_run(&mut self) -> &Span {
        // The call's subscriber, which may be the calling thread's alone.
        let run = self.call.with_subscriber(|(call, subscriber)| {
            tracing::dispatcher::with_default(
                subscriber,
                || info_span!(target: TARGET, parent: call, "system", name = %self.system),
            )
        });
        self.run = run.unwrap_or_else(Span::none);
        &self.run
    }

    pub(super) fn run(&self) -> &Span {
        &self.run
    }
}
