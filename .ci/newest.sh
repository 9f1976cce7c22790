#!/usr/bin/env bash
# On the newest compiler, each mistake still gives one error.
source "$(dirname "$0")/common.sh"

PATH=$(newest_rust)/bin:$PATH
export CARGO_TARGET_DIR=$root/target/newest
step rustc --version
step cargo test --locked --workspace --test ui one_mistake
