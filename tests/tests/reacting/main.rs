//! Reacting to change: filters, groups, events, hooks, stateful systems, blocks and the game loop.

mod backlogs;
mod blocks;
mod change_model;
mod changes;
mod clocks;
mod conditions;
mod event_model;
mod events;
mod filters;
mod game_loop;
mod hidden_changes;
mod hook_chains;
mod hook_order;
mod hooks;
mod stateful;
mod waiting_events;
mod whole_systems;
