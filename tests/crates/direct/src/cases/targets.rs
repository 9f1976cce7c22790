//! `#[target]` on events of each shape.
#![allow(clippy::non_minimal_cfg)]

use ecs::prelude::*;

/// A generic event.
#[derive(Clone)]
#[event(clone)]
pub struct Parcel<T: Copy, const N: usize = 1>
where
    T: Default,
{
    /// What it holds.
    pub contents: [T; N],
    /// Who gets it.
    #[target]
    pub to: Entity,
}

/// The position of its target depends on a `cfg`.
#[event]
pub struct Shifted(#[cfg(any())] Missing, pub Entity, #[target] pub Entity);

/// A `cfg` decides which field is its target.
#[event]
pub struct Chosen {
    #[cfg(any())]
    #[target]
    missing: Missing,
    /// Not in this configuration.
    #[cfg_attr(any(), target)]
    pub from: Entity,
    /// In this one.
    #[cfg_attr(all(), target)]
    pub to: Entity,
}

/// Each variant that is there has a target.
#[event]
pub enum Order {
    /// The first field.
    Halt(#[target] Entity),
    /// A later one.
    Follow {
        /// Whom.
        leader: Entity,
        /// Who.
        #[target]
        unit: Entity,
    },
    #[cfg(any())]
    Missing,
}

/// Its target is not aligned, and it is a component too.
#[component]
#[event]
#[repr(C, packed)]
pub struct Packed(pub u8, #[target] pub Entity);

#[test]
fn the_marked_field_is_the_address() {
    use ecs::Addressed;

    let mut world = World::new();
    let (from, to) = (world.spawn(()), world.spawn(()));
    let (leader, unit, contents) = (from, to, [1u8]);
    let targets = [
        Parcel { contents, to }.target(),
        Shifted(from, to).target(),
        Chosen { from, to }.target(),
        Order::Halt(to).target(),
        Order::Follow { leader, unit }.target(),
        Packed(0, to).target(),
    ];
    assert_eq!(targets, [to; 6]);
}
