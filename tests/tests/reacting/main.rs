//! Reacting to change: filters, groups, events, hooks, stateful systems, blocks and the game loop.

mod blocks;
mod change_model;
mod changes;
mod clocks;
mod event_model;
mod events;
mod filters;
mod game_loop;
mod hooks;
mod stateful;
