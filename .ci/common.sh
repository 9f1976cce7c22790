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
    if [[ ! -e $prefix/.complete ]]; then
        micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2 || return
        touch "$prefix/.complete"
    fi
    echo "$prefix"
}
