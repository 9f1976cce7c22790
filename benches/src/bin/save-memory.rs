//! Counts the most bytes that are held during a save or a load.

use ecs_benches::units::Game;
use std::alloc::{GlobalAlloc, Layout, System};
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use workloads::saves::UNITS;

static LIVE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

/// Keeps the peak, which `stats_alloc` does not. A block that is resized counts once, at its new size.
struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn count(freed: usize, taken: usize) {
    LIVE.fetch_sub(freed, Relaxed);
    PEAK.fetch_max(LIVE.fetch_add(taken, Relaxed) + taken, Relaxed);
}

// SAFETY: each call is passed on to `System` as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        // SAFETY: the caller's promise.
        unsafe { System.realloc(block, layout, size) }
    }
}

/// The most bytes that are held during `work`, beyond those held before it.
fn rise(work: impl FnOnce()) -> usize {
    let before = LIVE.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    PEAK.load(Relaxed) - before
}

fn main() {
    let before = LIVE.load(Relaxed);
    let mut game = Game::new(UNITS);
    let world = LIVE.load(Relaxed) - before;

    let streamed = rise(|| game.save(io::sink()));
    let mut bytes = Vec::new();
    let grown = rise(|| game.save(&mut bytes));
    let (file, capacity) = (bytes.len(), bytes.capacity());
    let reserved = rise(|| game.save(Vec::with_capacity(file)));
    let mut loaded = Game::empty();
    let fresh = rise(|| loaded.load(&bytes));
    game.verify(&loaded);
    let replaced = rise(|| game.load(&bytes));
    game.verify(&loaded);

    println!("| Memory, for 1,000,000 | MB | ÷ two worlds and the file |\n|---|---|---|");
    for (title, bytes) in [
        ("The world", world),
        ("Its file", file),
        (
            "The capacity of a `Vec` that grew to hold the file",
            capacity,
        ),
        ("Peak of a save to a stream", world + streamed),
        ("Peak of a save into a new `Vec`", world + grown),
        (
            "Peak of a save into a `Vec` with room for the file",
            world + reserved,
        ),
        ("Peak of a load into a new world, without the file", fresh),
        ("The same, with the file in memory", fresh + file),
        (
            "Peak of a load over the world, without the file",
            world + replaced,
        ),
        ("The same, with the file in memory", world + replaced + file),
    ] {
        let share = bytes as f64 / (2 * world + file) as f64;
        println!("| {title} | {:.1} | **{share:.3}** |", bytes as f64 / 1e6);
    }
}
