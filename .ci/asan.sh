#!/usr/bin/env bash
# The runtime's tests under AddressSanitizer.
source "$(dirname "$0")/common.sh"

source .ci/sanitizer.sh

sanitize address
