#!/usr/bin/env bash
# The README's test command, and what only optimised code can show.
source "$(dirname "$0")/common.sh"

step cargo test --workspace --locked
# Loops are inlined and compiled for AVX2 only in a release build.
step cargo test --release --locked -p ecs-tests --test exact_floats
