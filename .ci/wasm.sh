#!/usr/bin/env bash
# A solver runs under Node on wasm32-unknown-unknown, where threads and clocks are absent.
# It also loads saves that this machine writes, and must go on from them alike.
source "$(dirname "$0")/common.sh"

saves=target/wasm/saves
step cargo run --locked -p ecs-wasm --bin write_saves --target-dir target/wasm/host -- $saves

target=wasm32-unknown-unknown
if [[ ! -d $(rustc --print sysroot)/lib/rustlib/$target ]]; then
    # A target's standard library fits only the compiler that built it.
    PATH=$(conda_env wasm rust=1.96 "rust-std-$target=1.96")/bin:$PATH
fi
command -v node >/dev/null || PATH=$PATH:$(conda_env node nodejs)/bin

step cargo build --locked -p ecs-wasm --lib --target $target --target-dir target/wasm
step node tests/crates/wasm/run.mjs target/wasm/$target/debug/ecs_wasm.wasm $saves
