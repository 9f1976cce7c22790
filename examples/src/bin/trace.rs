//! Writes a Chrome trace of the soft bodies, with a bar for each run of each system.

use anyhow::Context;
use clap::Parser;
use ecs::prelude::*;
use ecs_examples::soft_bodies;
use std::fmt::Debug;
use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing_chrome::{ChromeLayerBuilder, EventOrSpan};
use tracing_subscriber::layer::{self, Layer, Layered, SubscriberExt};
use tracing_subscriber::registry::Registry;

/// Writes a trace of the soft bodies for ui.perfetto.dev or chrome://tracing, and prints their timings.
#[derive(Parser)]
#[command(name = "trace")]
struct Options {
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "trace.json")]
    out: PathBuf,

    /// How many frames to run
    #[arg(long, value_name = "N", default_value_t = 120)]
    frames: u32,
}

/// A span's field `name`, which is that of its system or solver.
struct Name(String);

/// Keeps the [`Name`] of each span, for the trace to show in place of "system".
struct KeepNames;

impl Layer<Registry> for KeepNames {
    fn on_new_span(
        &self,
        attributes: &Attributes<'_>,
        id: &Id,
        context: layer::Context<'_, Registry>,
    ) {
        attributes.record(&mut |field: &Field, value: &dyn Debug| {
            if let ("name", Some(span)) = (field.name(), context.span(id)) {
                span.extensions_mut().insert(Name(format!("{value:?}")));
            }
        });
    }
}

fn name(item: &EventOrSpan<'_, '_, Layered<KeepNames, Registry>>) -> String {
    match item {
        EventOrSpan::Span(span) => span
            .extensions()
            .get::<Name>()
            .map_or(span.name(), |name| &name.0)
            .to_owned(),
        EventOrSpan::Event(event) => event.metadata().name().to_owned(),
    }
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let file = File::create(&options.out)
        .with_context(|| format!("cannot write {}", options.out.display()))?;
    let (chrome, flush) = ChromeLayerBuilder::new()
        .writer(file)
        .name_fn(Box::new(name))
        .build();
    tracing::subscriber::set_global_default(Registry::default().with(KeepNames).with(chrome))?;

    let (mut world, mut solver) = soft_bodies::build(1)?;
    solver.start_timings();
    for _ in 0..options.frames {
        world.advance_time(Duration::from_secs_f64(1.0 / 60.0));
        solver.update(&mut world)?;
    }
    drop(flush);
    println!("{}\n\nWrote {}", solver.timings(), options.out.display());
    Ok(())
}
