//! Parents and children, disabling, cleanup components and transforms: `docs/hierarchy.md` and
//! `docs/transforms.md`.

mod cascades;
mod changes;
mod cleanup;
mod cloning;
mod disabling;
mod extremes;
mod helpers;
mod in_place;
mod links;
mod model;
mod poses;
mod spawning;
mod stage;
