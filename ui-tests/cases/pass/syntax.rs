//! The forms that real programs give to `schedule!` and `solver!`.
#![deny(warnings)]

use ecs::prelude::*;

#[configuration]
struct Gravity(f32);

#[resource(default)]
#[derive(Default)]
struct Score(u32);

#[system]
fn tick(mut score: ResMut<Score>) {
    score.0 += 1;
}

#[condition]
fn three() -> u32 {
    3
}

#[condition]
fn constant<const N: u32>() -> u32 {
    N
}

#[allow(non_upper_case_globals)]
const lowercase: u8 = 2;
const STEPS: usize = 2;
type Thrice = three;

struct Settings;
impl Settings {
    const STEPS: i32 = 2;
}

mod named {
    pub const STEPS: u32 = 2;
    #[ecs::system]
    pub fn r#loop() {}
    #[ecs::system]
    pub fn parallel() {}
}
use named::parallel;

schedule! {
    /// Each block multiplies the ticks.
    Counts {
        repeat(STEPS) { repeat(named::STEPS) { repeat(Settings::STEPS) { repeat(lowercase) {
            substeps(three) { repeat(Thrice) { repeat(constant::<5>) { repeat(STEPS + 5,) { tick } } } }
        } } } }
        repeat(0) { tick.again() },
        fixed(0.5, max_steps = STEPS) {},
    }

    #[cfg(any())]
    Absent { nowhere }
}

macro_rules! game {
    ($vis:vis $name:ident, $need:ty, $input:ty, $count:expr, $($entry:path),*) => {
        solver! { $vis $name { needs($need) jobs($input) { repeat($count) { $($entry),* } } } }
    };
}

game!(pub(crate) Generated, &Score, &mut u8, STEPS, tick, named::r#loop);

struct Frame<'a>(&'a mut Vec<u8>);

#[solver_action]
fn stamp(mut frame: InMut<Frame<'_>>) {
    frame.0.push(1);
}

#[solver_action]
fn show(text: In<dyn std::fmt::Display + '_>) {
    assert_eq!(text.to_string(), "7");
}

schedule! { Draw(&mut Frame<'_>) { stamp } }
schedule! { Show(&dyn std::fmt::Display) { show } }

solver! {
    /// Attributes pass through.
    #[must_use]
    Game {
        needs(Gravity, #[cfg(any())] Nowhere,),
        jobs {
            /// An entry may have docs.
            Counts,
            #[cfg(any())]
            repeat(nowhere) { nowhere.after(nowhere) },
            parallel { parallel, named::r#loop, },
        },
        #[cfg(any())]
        group debug(&Nowhere) { nowhere }
        /// A group's docs go to its method.
        group r#type(&mut Frame<'_>) { Draw }
        group text(&dyn std::fmt::Display) { Show }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    let mut game = Game::new(&mut world, Gravity(1.0))?;
    game.update(&mut world)?;
    assert_eq!(world.resource::<Gravity>().unwrap().0, 1.0);
    assert_eq!(world.resource::<Score>().unwrap().0, 2 * 2 * 2 * 2 * 3 * 3 * 5 * 7);
    let mut pixels = Vec::new();
    game.r#type(&mut world, &mut Frame(&mut pixels))?;
    assert_eq!(pixels, [1]);
    game.text(&mut world, &&pixels[0].wrapping_add(6))?;

    const LOCAL: u32 = 4;
    solver! { Local { jobs { repeat(LOCAL) { tick } } } }
    world.insert_resource(Score(0));
    Local::new(&mut world)?.update(&mut world)?;
    Generated::new(&mut world)?.update(&mut world, &mut 0)?;
    assert_eq!(world.resource::<Score>().unwrap().0, 6);
    Ok(())
}
