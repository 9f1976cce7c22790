#!/usr/bin/env bash
# The programs in the manual of the last release still run.
source "$(dirname "$0")/common.sh"

release=4ec19b2

crate=target/released pages=0
rm -rf $crate/{docs,src}
mkdir -p $crate/src
git archive $release README.md docs | tar -x -C $crate
# That page says that the text of a plan may change, and the changelog says how it has.
sed -i 's/^assert_eq!(Game::PLAN.to_string(),/_ = (Game::PLAN.to_string(),/' $crate/docs/plan.md
cat >$crate/Cargo.toml <<END
[package]
name = "released"
edition = "2024"

[dependencies]
ecs = { path = "../../ecs" }
rayon = "1"

[workspace]
END
for page in $crate/README.md $crate/docs/*.md; do
    echo "#[doc = include_str!(\"$root/$page\")] mod page_$((++pages)) {}"
done >$crate/src/lib.rs
step cargo test --doc --manifest-path $crate/Cargo.toml
