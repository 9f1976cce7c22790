//! `cfg`, `cfg_attr`, lints, and attributes and derives in any order.
#![allow(clippy::non_minimal_cfg)]

use ecs::prelude::*;

/// Stacked attributes.
#[component(sparse)]
#[derive(Debug, Clone, Default)]
#[cfg_attr(all(), component(requires(Size)))]
#[cfg_attr(any(), component(misspelt))]
pub struct Lit;

/// A derive above its options, and a field that is not there.
#[derive(Debug, Default, Component)]
#[cfg_attr(all(), component(transient))]
#[non_exhaustive]
pub struct Size {
    #[cfg(any())]
    missing: Missing,
    #[cfg(all())]
    value: u32,
}

/// An attribute and the derive that does the same.
#[ecs::component]
#[derive(Component, Keyed)]
#[repr(C, packed)]
pub struct Packed(u8, #[cfg(any())] Missing, u64);

/// Both attributes of a kind.
#[component(read_only)]
#[entity_kind]
pub enum Lamp {
    /// The only one.
    Desk,
    #[cfg(any())]
    Street(Missing),
}

/// A tuple below its derives.
#[derive(Default, Clone)]
#[cfg_attr(all(), tuple(Lit, Size))]
#[cfg_attr(all(), tuple(transient))]
pub struct Glow(#[cfg(any())] Missing);

/// Stacked resource attributes.
#[resource]
#[resource(default)]
#[derive(Default, Keyed)]
pub struct Log(Vec<&'static str>);

/// A derive above the attribute.
#[derive(Default)]
#[configuration(default)]
pub struct Quality(#[cfg(any())] Missing);

/// Only an attribute under `cfg_attr` makes it an event.
#[cfg_attr(all(), event)]
#[must_use]
pub struct Switched;

#[cfg(any())]
#[component]
struct Gone(Missing);

/// A contract with items that are not there.
#[contract]
#[contract(read_only)]
pub trait Shines {
    #[cfg(any())]
    type Missing;
    #[cfg(any())]
    fn missing(&self) -> Missing;
}

/// A bundle with a field that is not there.
#[derive(Bundle)]
pub struct Parts(#[cfg(any())] Missing, #[cfg(all())] pub Lit);

/// Query data with a field that is not there.
#[derive(QueryData)]
pub struct Sized<'a> {
    #[cfg(any())]
    missing: &'a Missing,
    #[cfg_attr(all(), doc = "Its size.")]
    pub size: &'a mut Size,
}

/// Declaring what is deprecated is no use of it.
pub mod old {
    use ecs::prelude::*;

    /// A component.
    #[deprecated]
    #[entity_kind]
    pub struct Kind;

    /// A resource.
    #[deprecated]
    #[derive(Resource)]
    pub struct Store;

    /// A contract.
    #[deprecated]
    #[contract]
    pub trait Promise {}

    /// A bundle.
    #[deprecated]
    #[derive(Bundle)]
    pub struct Parts(pub super::Lit);

    /// Query data.
    #[deprecated]
    #[derive(QueryData)]
    pub struct Row(pub Entity);

    /// A parameter.
    #[deprecated]
    #[derive(SystemParam)]
    pub struct Orders<'w>(pub Commands<'w>);

    /// A tuple.
    #[deprecated]
    #[tuple(super::Lit, super::Lit, init = |_, _| Self)]
    pub struct Link;

    /// A relation.
    #[deprecated]
    #[relation(one_target)]
    pub struct Tie;

    /// A system.
    #[deprecated]
    #[system]
    pub fn work() {}
}

/// Parameters that come and go.
#[system(with(Lit))]
#[cfg_attr(all(), system(order = 1))]
#[cfg_attr(all(), inline)]
#[track_caller]
pub fn grow(
    #[cfg(any())] missing: &Missing,
    #[cfg(all())] row: Sized<'_>,
    #[cfg_attr(all(), cfg(any()))] also_missing: &Missing,
    #[expect(unused_variables)] entity: Entity,
) {
    row.size.value += 1;
}

/// A condition can be a constant function.
#[condition]
#[must_use]
pub const fn always(#[cfg(any())] missing: Missing) -> bool {
    true
}

/// Methods that come and go.
#[derive(Default)]
pub struct Logger(&'static str);

#[system]
impl Logger {
    #[cfg(any())]
    fn update(&mut self, missing: Missing) {}

    #[cfg(not(any()))]
    #[cfg_attr(all(), inline)]
    fn update(&mut self, #[cfg(any())] missing: Missing) {
        self.0 = "updated";
    }

    #[cfg_attr(all(), solver_action(on_jobs_complete), cold)]
    fn report(&self, mut log: ResMut<'_, Log>) {
        log.0.push(self.0);
    }

    /// Only a method, in this configuration.
    #[cfg_attr(any(), solver_action(on_scheduling))]
    pub fn spoil(&mut self, mut log: ResMut<'_, Log>) {
        log.0.push("spoilt");
    }
}

schedule! {
    /// Entries that come and go.
    #[cfg_attr(all(), derive(Debug))]
    pub Growth {
        #[cfg(any())]
        missing,
        #[cfg(all())]
        when(always) { grow },
        #[cfg(any())]
        repeat(MISSING) { missing },
    }
}

solver! {
    /// Sections that come and go.
    #[must_use]
    pub Game {
        needs(#[cfg(any())] Missing)
        jobs { Growth, Logger }
        #[cfg(any())]
        group missing(Missing) { missing }
        /// Grows once more.
        group extra { grow }
    }
}

#[test]
fn only_what_cfg_leaves_takes_part() {
    let mut world = World::new();
    let entity = world.spawn(Parts(Lit));
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    game.extra(&mut world).unwrap();
    assert_eq!(world.get::<Size>(entity).unwrap().value, 2);
    assert_eq!(world.resource::<Log>().unwrap().0, ["updated"]);
}
