#!/usr/bin/env bash
# A crate outside the checkout runs the README's first program, with ecs from git and from a package.
source "$(dirname "$0")/common.sh"

outside=$(mktemp -d)
trap 'rm -rf "$outside"' EXIT
export CARGO_TARGET_DIR=$root/target/install

# run_with NAME MANIFEST: makes a crate whose manifest ends in these lines, and runs it.
run_with() {
    local crate=$outside/$1
    cargo new --quiet --vcs none "$crate"
    echo "$2" >>"$crate/Cargo.toml"
    awk '/^```/ && inside { exit } inside { print } /^```rust/ { inside = 1 }' README.md >"$crate/src/main.rs"
    (cd "$crate" && step cargo run) | tee "$outside/$1.log"
    sed '1,/^== cargo run$/d' "$outside/$1.log" >"$outside/$1.out"
}

# Cargo takes the last commit, so this misses what is not committed. A clone gives it a branch.
git clone --quiet --no-hardlinks "$root" "$outside/ecs.git"
git -C "$outside/ecs.git" checkout --quiet -B installed
run_with from-git "ecs = { git = \"file://$outside/ecs.git\", branch = \"installed\" }"

# The crate below builds the first two packages, so `cargo package` need not.
step cargo package --locked --allow-dirty --no-verify -p ecs-macros -p ecs -p ecs-inspector
version=$(cargo pkgid -p ecs | sed 's/.*[#@]//')
for name in ecs ecs-macros ecs-inspector; do
    tar -xzf "$CARGO_TARGET_DIR/package/$name-$version.crate" -C "$outside"
    for licence in LICENSE-*; do
        cmp "$licence" "$outside/$name-$version/$licence"
    done
done
run_with from-package "ecs = \"=$version\"
[patch.crates-io]
ecs = { path = \"../ecs-$version\" }
ecs-macros = { path = \"../ecs-macros-$version\" }"

step test -s "$outside/from-git.out"
step cmp "$outside/from-git.out" "$outside/from-package.out"
