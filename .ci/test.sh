#!/usr/bin/env bash
# The README's test command.
source "$(dirname "$0")/common.sh"

step cargo test --workspace --locked
