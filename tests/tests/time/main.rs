//! Clocks and the game loop: `docs/time.md`.

mod clocks;
mod game_loop;
mod timers;
