//! The feature `tracing`.

use std::fmt::Debug;
use std::sync::{Arc, Mutex};

use ecs::prelude::*;
use tracing::Subscriber;
use tracing::field::Field;
use tracing::span::{Attributes, Id};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::{LookupSpan, Registry};

#[component]
struct Position(u32);

#[system]
fn fall(position: &mut Position) {
    position.0 += 1;
}

#[system]
fn bounce(position: &mut Position) {
    position.0 *= 2;
}

#[system]
fn idle() {}

#[solver_action]
fn draw() {}

solver! {
    Game {
        jobs { repeat(2) { fall, bounce }, idle.disabled() }
        group graphics { draw }
    }
}

/// The path of each span that has closed, made of the values of its fields and of its parent's.
#[derive(Clone, Default)]
struct Closed(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Closed {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let span = context.span(id).unwrap();
        let mut path = span
            .parent()
            .and_then(|it| it.extensions().get::<String>().cloned())
            .unwrap_or_default();
        attributes.record(&mut |_: &Field, value: &dyn Debug| {
            path += &format!("/{value:?}").replace('"', "")
        });
        span.extensions_mut().insert(path);
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        let path = context
            .span(&id)
            .unwrap()
            .extensions_mut()
            .remove()
            .unwrap();
        self.0.lock().unwrap().push(path);
    }
}

#[test]
fn each_run_of_a_system_has_a_span_inside_that_of_its_call() {
    for executor in [Executor::Serial, Executor::Parallel] {
        let mut world = World::new();
        world.spawn_batch((0..10_000).map(Position));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let closed = Closed::default();
        tracing::subscriber::with_default(Registry::default().with(closed.clone()), || {
            game.update(&mut world).unwrap();
            game.graphics(&mut world).unwrap();
        });
        game.update(&mut world).unwrap();

        let mut closed = closed.0.lock().unwrap();
        closed.sort();
        let expected = [
            "/Game/graphics",
            "/Game/graphics/draw",
            "/Game/update",
            "/Game/update/bounce",
            "/Game/update/bounce",
            "/Game/update/fall",
            "/Game/update/fall",
        ];
        assert_eq!(*closed, expected);
        assert_eq!(game.timings().iter().count(), 0);
    }
}

/// The spans of one update inside a span of the host's, under a filter for all layers or for one.
fn filtered(directives: &str, executor: Executor, for_one_layer: bool) -> Vec<String> {
    let mut world = World::new();
    world.spawn_batch((0..10_000).map(Position));
    let mut game = Wide::new(&mut world).unwrap();
    game.set_executor(executor);
    let (closed, filter) = (Closed::default(), EnvFilter::new(directives));
    let layer = if for_one_layer {
        closed.clone().with_filter(filter).boxed()
    } else {
        closed.clone().and_then(filter).boxed()
    };
    tracing::subscriber::with_default(Registry::default().with(layer), || {
        let _frame = tracing::info_span!(target: "host", "frame", number = 7).entered();
        game.update(&mut world).unwrap();
    });
    let mut closed = closed.0.lock().unwrap().clone();
    closed.sort();
    closed
}

solver! { Wide { jobs { parallel { fall, idle } } } }

#[test]
fn a_filter_by_span_name_gives_those_spans_on_any_thread() {
    // A filter by name misses a span while another test's thread is still registering its call site.
    filtered("ecs=info", Executor::Serial, false);
    let all = ["/Wide/update", "/Wide/update/fall", "/Wide/update/idle"];
    for (directives, expected) in [
        ("ecs[system]=info", &["/fall", "/idle"][..]),
        ("ecs[system]=info,host=info", &["/7", "/7/fall", "/7/idle"]),
        ("ecs[system{name}]=info", &["/fall", "/idle"]),
        // An `EnvFilter` also passes what is inside a span that it names.
        ("ecs[solver]=info", &all),
        ("ecs=info", &all),
        ("ecs[other]=info", &[]),
        ("ecs=warn", &[]),
    ] {
        for executor in [Executor::Serial, Executor::Parallel] {
            for for_one_layer in [false, true] {
                let spans = filtered(directives, executor, for_one_layer);
                assert_eq!(
                    spans, expected,
                    "{directives}, {executor:?}, {for_one_layer}"
                );
            }
        }
    }
}
