#!/usr/bin/env bash
# Builds the colony as a web page, in target/web. It needs Rust's target wasm32-unknown-unknown.
set -euo pipefail
cd "$(dirname "$0")/../.."

cargo build --locked --release -p ecs-web --target wasm32-unknown-unknown --target-dir target/wasm
mkdir -p target/web
cp examples/web/index.html target/web/
cp target/wasm/wasm32-unknown-unknown/release/ecs_web.wasm target/web/colony.wasm
echo "Built target/web. To serve it: python3 -m http.server --bind 127.0.0.1 --directory target/web"
