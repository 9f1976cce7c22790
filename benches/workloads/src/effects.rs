//! Entities that do some work each, and now and then have an effect.

/// The number of entities.
pub const ENTITIES: u64 = 50_000;

/// What an entity does beside its work.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// One time in 64, it queues the insertion of a component on itself.
    Insert,
    /// One time in 64, it queues a spawn.
    Spawn,
    /// One time in 64, it sends an event.
    Send,
    /// It adds to a total.
    Sum,
}

/// About 100 ns of arithmetic. It is not inlined, so every contender runs the same instructions.
#[inline(never)]
pub fn work(state: u64) -> u64 {
    (0..78).fold(state, |state, _| {
        (state ^ state >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}

/// Whether an entity in this state has its effect.
#[inline]
pub fn is_due(state: u64) -> bool {
    state >> 58 == 0
}
