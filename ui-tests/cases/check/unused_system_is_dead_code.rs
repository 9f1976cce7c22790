#![deny(dead_code)]

use ecs::prelude::*;

#[system]
fn idle() {}

#[system]
fn forgotten() {} //~ dead_code | `forgotten` is never used

solver! { Game { jobs { idle } } }

fn main() {}
