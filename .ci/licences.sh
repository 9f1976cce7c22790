#!/usr/bin/env bash
# Every dependency has a licence that deny.toml allows.
source "$(dirname "$0")/common.sh"

command -v cargo-deny >/dev/null || PATH=$PATH:$(conda_env cargo-deny cargo-deny)/bin
step cargo deny --locked --all-features check licenses
