#!/usr/bin/env bash
# Each feature that the workspace's default build leaves out, or could do without.
source "$(dirname "$0")/common.sh"

step cargo clippy --locked -p ecs --no-default-features -- -D warnings
step cargo clippy --locked -p ecs-examples --no-default-features -- -D warnings

all=(--locked --workspace --all-features)
step cargo clippy "${all[@]}" --all-targets -- -D warnings
step env RUSTDOCFLAGS='-D warnings' cargo doc --locked -p ecs --all-features --no-deps
step cargo test --locked -p ecs-tests --features tracing,glam-assert --test tools --test hierarchy
step cargo test --locked -p ecs-examples --features inspector,tracing --test inspector --test trace
