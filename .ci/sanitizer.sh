# shellcheck shell=bash
# What the two sanitizer jobs share.

# sanitize NAME [CARGO OPTION..] -- [TEST OPTION..]: runs the runtime's tests under that sanitizer.
# `SUITES` chooses other test targets, as in `SUITES='--test world' .ci/run asan`.
sanitize() {
    local name=$1 host suites=(--lib)
    shift
    host=$(rustc --print host-tuple)
    for suite in tests/tests/*; do
        suite=$(basename "$suite" .rs)
        # `memory` only counts bytes. `generated` tests programs that it compiles itself, and
        # instruments them only if `ECS_SANITIZER` is set.
        [[ $suite == memory || ($suite == generated && -z ${ECS_SANITIZER-}) ]] || suites+=(--test "$suite")
    done
    [[ -z ${SUITES-} ]] || read -ra suites <<<"$SUITES"
    # With `--target`, the flags spare build scripts and macros. The planner has no `unsafe`, and
    # the two largest scenes would take many minutes.
    step env RUSTC_BOOTSTRAP=1 RUSTFLAGS="-Zsanitizer=$name" \
        cargo test --locked --no-fail-fast --target "$host" --target-dir "target/$name" \
        -p ecs -p ecs-tests "${suites[@]}" "$@" --skip plan:: --skip a_large_scene --skip nothing_recurses
}
