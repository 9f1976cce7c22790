//! The procedural macros of `ecs`. Depend on `ecs`, which re-exports them.
