#!/usr/bin/env bash
# The runtime's tests under AddressSanitizer.
source "$(dirname "$0")/common.sh"

source .ci/sanitizer.sh

# These panic in the middle of a change, which may leak. No other test may.
leaky=(a_panic_inside_a_call_leaves_the_world_consistent the_world_agrees_with_an_obvious_one)

ASAN_OPTIONS=detect_leaks=1 sanitize address -- "${leaky[@]/#/--skip=}"
ASAN_OPTIONS=detect_leaks=0 sanitize address -- "${leaky[@]}"
