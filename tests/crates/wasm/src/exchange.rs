//! The calls with which Node loads a [`Colony`] and runs it.
//!
//! Bytes pass both ways through one buffer. A call that fails gives `false`, and leaves its message there.

use std::cell::RefCell;

use ecs::prelude::*;

use crate::colony::{Colony, step};

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    // The world starts empty, so all that it comes to hold is from a save.
    static RUN: RefCell<(World, Colony)> = {
        let mut world = World::new();
        let colony = Colony::new(&mut world).unwrap();
        RefCell::new((world, colony))
    };
}

/// Hands the buffer to `call`, and replaces it with the answer.
fn answer(
    call: impl FnOnce(&mut World, &mut Colony, &[u8]) -> Result<Vec<u8>, ecs::Error>,
) -> bool {
    let result = RUN.with_borrow_mut(|(world, colony)| call(world, colony, &BUFFER.take()));
    let is_ok = result.is_ok();
    BUFFER.set(result.unwrap_or_else(|error| error.to_string().into_bytes()));
    is_ok
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn resize_buffer(length: usize) {
    BUFFER.with_borrow_mut(|buffer| buffer.resize(length, 0));
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn buffer_start() -> *mut u8 {
    BUFFER.with_borrow_mut(Vec::as_mut_ptr)
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn buffer_length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn load_colony() -> bool {
    answer(|world, colony, bytes| colony.load(world, bytes).map(|()| Vec::new()))
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn save_colony() -> bool {
    answer(|world, colony, _| {
        let mut bytes = Vec::new();
        colony.save(world, &mut bytes).map(|()| bytes)
    })
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn update_colony() -> bool {
    answer(|world, colony, _| Ok(step(world, colony).map(|()| Vec::new())?))
}

/// Answers with decimal digits.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
extern "C" fn checksum_colony() -> bool {
    answer(|world, colony, _| Ok(colony.checksum(world)?.to_string().into_bytes()))
}
