//! The world and its data: `docs/world.md` and `docs/data.md`.

mod calls;
mod declarations;
mod hook_chains;
mod hook_order;
mod hooks;
mod large_values;
mod resource_scopes;
mod small_calls;
mod storage;
