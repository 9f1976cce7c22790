# shellcheck shell=bash
# What every job sources first.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD

# Incremental state costs time and disk, and a clean build gains nothing from it.
export CARGO_INCREMENTAL=0

step() {
    printf '\n== %s\n' "$*"
    "$@"
}

# conda_env NAME PACKAGE..: installs these from conda-forge, once, and prints their folder.
conda_env() {
    local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/ecs-ci/$1
    shift
    mkdir -p "$(dirname "$prefix")"
    (
        # Two jobs may ask at once.
        flock 9
        [[ -e $prefix/.complete ]] && exit
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2 && touch "$prefix/.complete"
    ) 9>"$prefix.lock" && echo "$prefix"
}

# Prints the folder of the newest Rust that conda-forge had when it was first asked. A target's standard
# library fits only the compiler that built it, so that for WebAssembly comes along.
newest_rust() {
    conda_env newest-rust rust rust-std-wasm32-unknown-unknown
}
