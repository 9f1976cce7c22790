//! The colony, for `index.html`. Only numbers cross over, so the page needs no generated bindings.

use std::cell::RefCell;
use std::time::Duration;

use ecs::prelude::*;
use ecs_examples::canvas::{Canvas, Pixel};
use ecs_examples::colony::{self, Colony};
use ecs_examples::input::Input;

/// The game of this page. A failure in it is a trap, which the page shows.
struct Page {
    world: World,
    colony: Colony,
    canvas: Canvas,
}

thread_local! {
    static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) };
}

fn with_page<T>(body: impl FnOnce(&mut Page) -> T) -> T {
    PAGE.with_borrow_mut(|page| body(page.as_mut().expect("`colony_start` comes first")))
}

/// Makes a world, and a picture of this width.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn colony_start(seed: u64, width: u16) {
    let (world, colony) = colony::build(seed).unwrap();
    let canvas = Canvas::new(width);
    PAGE.set(Some(Page {
        world,
        colony,
        canvas,
    }));
}

/// Says which keys are down. Until the first call there is no keyboard, and the game starts by itself.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn colony_keys(space: u32, pause: u32) {
    let input = Input {
        space: space != 0,
        pause: pause != 0,
        ..Input::default()
    };
    with_page(|page| page.world.insert_resource(input));
}

/// Simulates a frame of this length.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn colony_update(seconds: f64) {
    with_page(|page| {
        page.world.advance_time(Duration::from_secs_f64(seconds));
        page.colony.update(&mut page.world).unwrap();
    });
}

/// Draws the world, and gives the address of the pixels.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn colony_draw() -> *const Pixel {
    with_page(|page| {
        page.colony
            .graphics(&mut page.world, &mut page.canvas)
            .unwrap();
        page.canvas.pixels().as_ptr()
    })
}

/// The checksum of the world.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
pub extern "C" fn colony_checksum() -> u64 {
    with_page(|page| page.colony.checksum(&page.world).unwrap())
}
