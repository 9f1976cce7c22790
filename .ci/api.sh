#!/usr/bin/env bash
# The listings of the public API are current. With `UPDATE_EXPECT=1` it writes them again.
source "$(dirname "$0")/common.sh"

export CARGO_TARGET_DIR=target/api
step env RUSTC_BOOTSTRAP=1 RUSTDOCFLAGS='-D warnings -Zunstable-options --output-format json' \
    cargo doc --locked --no-deps --all-features -p ecs -p ecs-inspector
for package in ecs ecs-inspector; do
    step cargo run --locked --quiet -p ecs-list-api -- "target/api/doc/${package/-/_}.json" "$root/$package/public-api.txt"
done
