//! Expansions need no prelude, no lint allowance and not the name `ecs`.
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, unused_qualifications, unused_results, trivial_numeric_casts)]

/// An engine that re-exports `ecs`.
pub mod engine {
    pub use ::ecs as core;
}

/// Names that an expansion might trip over.
#[allow(non_camel_case_types, missing_docs)]
pub mod shadows {
    pub struct Option;
    pub struct Result;
    pub struct Some;
    pub struct None;
    pub struct World;
    pub struct bool;
    pub struct u8;
    pub struct f64;
    pub struct i128;
    pub struct machine;
    pub struct f;
}
#[allow(unused_imports)]
use shadows::*;

#[engine::core::component(crate = engine::core)]
struct Heat(f32);

#[engine::core::resource(crate = engine::core)]
struct Input(f32);

#[engine::core::system(crate = engine::core)]
fn world(heat: &mut Heat, input: engine::core::Res<'_, Input>) {
    heat.0 += input.0;
}

const TWICE: u32 = 2;

engine::core::schedule! {
    crate = engine::core;
    /// Heats.
    pub Heating { repeat(TWICE) { world }, fixed(60, max_steps = 2) {} }
}

engine::core::solver! {
    crate = engine::core;
    /// Runs it.
    pub Game { needs(Input) jobs { Heating } group rest(f32) {} }
}

fn main() {
    let mut world = engine::core::World::new();
    let entity = world.spawn(Heat(0.0));
    Game::new(&mut world, Input(2.0)).unwrap().update(&mut world).unwrap();
    ::core::assert_eq!(world.get::<Heat>(entity).unwrap().0, 4.0);
}
