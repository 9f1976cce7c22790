#!/usr/bin/env bash
# The runtime's tests under ThreadSanitizer. It suppresses no race in our own code.
source "$(dirname "$0")/common.sh"

source .ci/sanitizer.sh

# The sanitizer must see the standard library's locks, so cargo builds that too, from its source.
if [[ ! -d $(rustc --print sysroot)/lib/rustlib/src/rust/library ]]; then
    version=$(rustc --version | cut -d' ' -f2)
    sources=$(conda_env "rust-src-$version" --no-deps "rust-src=$version")
    # Cargo has no other way to take them from outside the toolchain.
    export __CARGO_TESTS_ONLY_SRC_ROOT=$sources/lib/rustlib/src/rust/library
fi

export TSAN_OPTIONS="halt_on_error=1 suppressions='$PWD/.ci/tsan.supp'"
# A sample of the generated solvers. Every second one has a mistake, so 12 run.
export ECS_SANITIZER=thread ECS_SCHEDULES=${ECS_SCHEDULES:-24}
# These take long, and run on one thread.
serial=(hook_chains:: the_world_agrees_with_an_obvious_one fuzz:: damage::)
sanitize thread -Zbuild-std -- "${serial[@]/#/--skip=}"
