#!/usr/bin/env bash
# The README's test command, and what only optimised code can show.
source "$(dirname "$0")/common.sh"

step cargo test --workspace --locked
# Only a release build inlines loops and compiles them for AVX2, and runs Circles at a published size.
step cargo test --release --locked -p ecs-tests -p ecs-examples --no-default-features --test exact_floats --test circles
