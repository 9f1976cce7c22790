//! The inspector around the soft bodies, and what takes screenshots of it.

pub mod demo;
pub mod offscreen;
