#!/usr/bin/env bash
# What only a release build can show: it inlines loops and compiles them for AVX2, and is fast enough for full sizes.
source "$(dirname "$0")/common.sh"

step cargo test --release --locked -p ecs-tests -p ecs-examples --no-default-features \
    --test exact_floats --test circles --test long_colony
