#!/usr/bin/env bash
# The benchmarks still compile. They are not run, since shared machines time badly.
source "$(dirname "$0")/common.sh"

cd benches
# Without `--all`, which would also cover ../ecs, these take the workspace's default members.
step cargo fmt --check
step cargo clippy --all-targets --locked -- -D warnings
