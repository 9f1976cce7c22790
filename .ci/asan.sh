#!/usr/bin/env bash
# The runtime's tests under AddressSanitizer.
source "$(dirname "$0")/common.sh"

source .ci/sanitizer.sh

# A panic may leak, and tests cause many. The model test and `memory` look for other leaks.
export ASAN_OPTIONS=detect_leaks=0
sanitize address
