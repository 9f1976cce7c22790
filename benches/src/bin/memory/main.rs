//! Counts the bytes that worlds hold, and prints them against the targets.

mod bursts;
mod churn;
mod pairs;

use anyhow::Result;
use ecs_benches::bodies::{Parts, staged};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use std::alloc::System;
use workloads::motion::{Scene, Systems};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The bytes that are allocated and not yet freed.
fn live_bytes() -> f64 {
    let stats = ALLOCATOR.stats();
    stats.bytes_allocated as f64 - stats.bytes_deallocated as f64
}

/// The bytes that a world of `scene` holds after `shrink_to_fit`.
fn footprint(scene: Scene) -> f64 {
    let before = live_bytes();
    let mut world = staged(scene);
    world.shrink_to_fit();
    live_bytes() - before
}

fn print_line(title: &str, figure: f64, limit: f64) {
    let met = if figure <= limit { "yes" } else { "**no**" };
    println!("| {title} | **{figure:.2}** | {limit} | {met} |");
}

fn main() -> Result<()> {
    println!("| Memory | Measured | At most | Met |\n|---|---|---|---|");

    let [small, large] =
        [1_000_000, 10_000_000].map(|count| footprint(Scene::new(Systems::One, count)));
    let beyond = small / 1e6 - size_of::<Parts>() as f64;
    print_line(
        "Bytes an entity beyond its components, among 1,000,000",
        beyond,
        24.0,
    );
    print_line("10,000,000 entities ÷ 1,000,000", large / small, 10.0);

    let [few, many] = [1_000, 10_000].map(|tables| footprint(Scene::scattered(tables)));
    print_line("10,000 tables of 20 ÷ 1,000", many / few, 10.0);

    let title =
        "Most held in 100,000 frames of spawns, despawns and events ÷ most in the first 1,000";
    print_line(title, churn::growth(1_000, 100_000)?, 1.0);
    let title =
        "The same against the first 10,000, if one row of 1,000 spawns up to 200 in each frame";
    print_line(title, bursts::growth(10_000, 100_000, true)?, 1.0);
    let title = "The same, if each row does so one time in 1,000";
    print_line(title, bursts::growth(10_000, 100_000, false)?, 1.0);
    let title = "1,000,000 spawns from one row of 1,000 ÷ from a system that is called once";
    print_line(title, bursts::cost_of_gaps()?, 2.0);
    pairs::print_lines();
    Ok(())
}
