//! The spans of the feature `tracing`.

use tracing::level_filters::{LevelFilter, STATIC_MAX_LEVEL};
use tracing::{Dispatch, Level, Metadata, Span, dispatcher, info_span};
use tracing_core::callsite::{Callsite, DefaultCallsite};
use tracing_core::{Kind, metadata};

const TARGET: &str = "ecs";

/// A call site that asks about a span without opening it. `span_enabled!` cannot state the span's name,
/// which a filter may go by.
macro_rules! probe {
    ($name:literal, $($field:literal),*) => {{
        static SITE: DefaultCallsite = DefaultCallsite::new(&METADATA);
        static METADATA: Metadata<'static> = metadata! {
            name: $name,
            target: TARGET,
            level: Level::INFO,
            fields: &[$($field),*],
            callsite: &SITE,
            kind: Kind::SPAN.hint(),
        };
        &SITE
    }};
}

static SOLVER: &DefaultCallsite = probe!("solver", "name", "call");
static SYSTEM: &DefaultCallsite = probe!("system", "name");

/// Whether the current subscriber wants any of this crate's spans.
#[inline]
pub(crate) fn are_wanted() -> bool {
    Level::INFO <= STATIC_MAX_LEVEL
        && Level::INFO <= LevelFilter::current()
        && (is_wanted(SOLVER) || is_wanted(SYSTEM))
}

fn is_wanted(site: &'static DefaultCallsite) -> bool {
    !site.interest().is_never() && dispatcher::get_default(|it| it.enabled(site.metadata()))
}

/// The span of one call of a solver: `update`, or a group.
pub(crate) fn of_call(solver: &'static str, call: &'static str) -> Span {
    info_span!(target: TARGET, "solver", name = %solver, call)
}

/// The spans of one function, for one call of its solver.
pub(crate) struct Spans {
    system: &'static str,
    /// The subscriber and the innermost span of the thread that called the solver. A worker has neither.
    caller: Option<(Dispatch, Span)>,
    run: Span,
}

impl Spans {
    pub(crate) const NONE: Self = Self {
        system: "",
        caller: None,
        run: Span::none(),
    };

    /// `call` is the span of the solver's call, which a filter may have left out.
    pub(crate) fn new(system: &'static str, call: Span) -> Self {
        Self {
            system,
            caller: Some((dispatcher::get_default(Dispatch::clone), call.or_current())),
            run: Span::none(),
        }
    }

    /// Closes the span of the last run, and opens that of the next.
    pub(super) fn start_run(&mut self) -> &Span {
        if let Some((subscriber, parent)) = &self.caller {
            dispatcher::with_default(subscriber, || {
                // A filter such as `ecs[solver]` goes by the spans that this thread has entered. For
                // others the parent is not entered, since that would show in a trace.
                let must_enter =
                    !SYSTEM.interest().is_always() && Span::current().id() != parent.id();
                let _entered = must_enter.then(|| parent.enter());
                self.run =
                    info_span!(target: TARGET, parent: parent, "system", name = %self.system);
            });
        }
        &self.run
    }

    pub(super) fn run(&self) -> &Span {
        &self.run
    }
}
