//! Ways for a test to see what happened: a log, counted drops, panics, and meetings of threads.

use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use ecs::prelude::*;

/// What systems and hooks have noted, in order.
#[resource(default)]
#[derive(Clone, Default)]
pub struct Log(Vec<String>);

impl Log {
    /// Adds a note.
    pub fn note(&mut self, note: impl Display) {
        self.0.push(note.to_string());
    }

    /// Adds a note to the log of `world`, which gets one if it has none.
    pub fn note_in(world: &mut World, note: impl Display) {
        if world.resource::<Self>().is_none() {
            world.insert_resource(Self::default());
        }
        world
            .resource_mut::<Self>()
            .expect("it is there")
            .note(note);
    }

    /// Takes the notes of `world`, with spaces between them.
    pub fn take(world: &mut World) -> String {
        let notes = world.resource_mut::<Self>().map(|log| log.0.split_off(0));
        notes.unwrap_or_default().join(" ")
    }
}

/// Declares jobs or actions that note their own names in the [`Log`].
#[macro_export]
macro_rules! noting {
    ($(#[$how:meta] $($name:ident),+;)+) => {$($(
        #[$how]
        fn $name(mut log: ::ecs::ResMut<$crate::Log>) {
            log.note(stringify!($name));
        }
    )+)+};
}

/// Hands out [`Token`]s, and counts those that were not dropped.
#[derive(Clone, Default)]
pub struct Tokens(Arc<AtomicUsize>);

/// A value that must be dropped once.
pub struct Token(Tokens);

impl Tokens {
    /// A new token.
    pub fn issue(&self) -> Token {
        self.0.fetch_add(1, SeqCst);
        Token(self.clone())
    }

    /// How many tokens are not yet dropped. A second drop makes this too low, or wrap.
    pub fn live(&self) -> usize {
        self.0.load(SeqCst)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.0.fetch_sub(1, SeqCst);
    }
}

/// The message with which `run` panics.
///
/// # Panics
/// If it does not.
pub fn panic_of<T>(run: impl FnOnce() -> T) -> String {
    let Err(payload) = panic::catch_unwind(AssertUnwindSafe(run)) else {
        panic!("expected a panic");
    };
    match payload.downcast::<String>() {
        Ok(message) => *message,
        Err(payload) => (*payload.downcast::<&str>().expect("a message")).into(),
    }
}

/// A place where two threads meet, which proves that they run at once.
#[resource(default)]
#[derive(Default)]
pub struct Rendezvous(Mutex<usize>, Condvar);

impl Rendezvous {
    /// Waits until the other of a pair of callers has come.
    ///
    /// # Panics
    /// If nobody comes in a minute.
    pub fn meet(&self) {
        let mut arrived = self.0.lock().expect("nobody panics with the lock");
        *arrived += 1;
        let complete = arrived.next_multiple_of(2);
        self.1.notify_all();
        let patience = Duration::from_secs(60);
        let waited = self
            .1
            .wait_timeout_while(arrived, patience, |it| *it < complete);
        let alone = waited.expect("nobody panics with the lock").1.timed_out();
        assert!(!alone, "no other thread came to the rendezvous");
    }
}

/// Calls `run` in a rayon pool of its own.
///
/// # Panics
/// If the threads cannot be started.
pub fn with_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.expect("threads can be started").install(run)
}

/// The items in ascending order, for results whose order is not promised.
pub fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort();
    items
}
