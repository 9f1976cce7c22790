#!/usr/bin/env bash
# The tests of the features that the workspace's default build leaves out.
source "$(dirname "$0")/common.sh"

step cargo test --locked --workspace --all-features --test tools --test hierarchy --test inspector --test trace
