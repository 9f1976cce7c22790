#!/usr/bin/env bash
# Formatting, lints and documentation, with each set of features.
source "$(dirname "$0")/common.sh"

export CARGO_TARGET_DIR=target/lint RUSTDOCFLAGS='-D warnings'

step cargo fmt --all --check
step cargo clippy --locked --workspace --all-targets -- -D warnings
step cargo doc --locked --workspace --no-deps

step cargo clippy --locked -p ecs --no-default-features -- -D warnings
step cargo clippy --locked -p ecs-examples --no-default-features -- -D warnings
# No other target has code that a feature turns on.
step cargo clippy --locked --workspace --all-features --lib --bins --test tools --test inspector --test trace -- -D warnings
