#!/usr/bin/env bash
# Solvers on wasm32-unknown-unknown, where threads and clocks are absent: under Node, with saves that this
# machine writes, and as a page in Chromium.
source "$(dirname "$0")/common.sh"

# With a test among the targets, the features are those of the job `test`, which has built nearly all of this.
step cargo build --locked --workspace --test circles --bin write_saves --bin colony
saves=target/wasm/saves
step target/debug/write_saves $saves

target=wasm32-unknown-unknown
[[ -d $(rustc --print sysroot)/lib/rustlib/$target ]] || PATH=$(newest_rust)/bin:$PATH
command -v node >/dev/null || PATH=$PATH:$(conda_env node nodejs)/bin
if ! chromium=$(command -v "${CHROMIUM:-chromium}"); then
    sudo=$( ((EUID == 0)) || echo sudo)
    step $sudo apt-get update -qq
    step $sudo apt-get install -y -qq --no-install-recommends chromium
    chromium=$(command -v chromium)
fi

# One build of `ecs` serves both modules, and has the checks of a debug build.
export CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS=true CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS=true CARGO_PROFILE_RELEASE_OPT_LEVEL=1
step cargo build --locked --release -p ecs-wasm --lib --target $target --target-dir target/wasm
step node tests/crates/wasm/run.mjs target/wasm/$target/release/ecs_wasm.wasm $saves

step examples/web/build.sh
step npm ci --prefix examples/web --no-audit --no-fund
step node examples/web/test.mjs "$chromium" target/debug/colony
