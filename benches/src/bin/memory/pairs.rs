//! The memory of tuples.

use crate::{ALLOCATOR, live_bytes, print_line};
use ecs_benches::pairs::{Narrowing, crowd, rechecked};
use workloads::Running;

pub fn print_lines() {
    for (option, narrowing) in [("bounds", Narrowing::Bounds), ("key", Narrowing::Key)] {
        let [(small, calls), (large, _)] = [10_000, 100_000].map(|count| {
            let before = live_bytes();
            let mut trial = rechecked(narrowing, crowd(count), Some(1));
            trial.time(50);
            let (bytes, warm) = (live_bytes() - before, ALLOCATOR.stats());
            trial.time(50);
            let steady = ALLOCATOR.stats() - warm;
            (bytes, steady.allocations + steady.reallocations)
        });
        let title = format!("100,000 members with `{option}` ÷ 10,000");
        print_line(&title, large / small, 12.0);
        let title = format!("Allocations in 50 rechecks of 10,000 moving members with `{option}`");
        print_line(&title, calls as f64, 0.0);
    }
}
