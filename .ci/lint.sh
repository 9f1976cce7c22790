#!/usr/bin/env bash
# Formatting, lints and documentation.
source "$(dirname "$0")/common.sh"

step cargo fmt --all --check
step cargo clippy --workspace --all-targets --locked -- -D warnings
step env RUSTDOCFLAGS='-D warnings' cargo doc --workspace --no-deps --locked
