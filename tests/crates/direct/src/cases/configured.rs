//! `cfg` on generic parameters. It is as if those that it removes were not written.
#![allow(clippy::non_minimal_cfg)]

use ecs::prelude::*;

/// A contract.
#[contract]
pub trait Holds<#[cfg(any())] Missing> {}

/// A component.
#[component(implements(Holds))]
pub struct Stock<#[cfg(any())] 'missing, #[cfg(all())] T, #[cfg(any())] Missing>(pub T);

impl<T> Holds for Stock<T> {}

/// A derived component.
#[derive(Component)]
pub struct Tag<#[cfg(any())] Missing>;

/// A kind.
#[entity_kind(crate = ecs)]
pub enum Barn<#[cfg_attr(all(), cfg(any()))] const MISSING: usize> {
    /// The only one.
    Red,
}

/// A resource.
#[resource(default)]
#[derive(Default)]
pub struct Total<#[cfg(any())] Missing>(pub u32);

/// A configuration.
#[configuration]
pub struct Limit<#[cfg(any())] Missing>;

/// An event.
#[event]
pub struct Filled<#[cfg(any())] Missing>;

/// A tuple.
#[tuple(Barn, Tag)]
#[derive(Default)]
pub struct Link<#[cfg(any())] Missing>;

/// A bundle.
#[derive(Bundle)]
pub struct Parts<#[cfg(any())] Missing>(pub Barn, pub Stock<u32>);

/// Query data.
#[derive(QueryData)]
pub struct Row<'a, #[cfg(any())] 'missing, #[cfg(any())] Missing>(pub &'a Stock<u32>);

/// A job.
#[system]
pub fn refill<T: Keyed + Send + Sync + From<u8>, #[cfg(any())] Missing>(stock: &mut Stock<T>) {
    stock.0 = T::from(9);
}

/// An action.
#[solver_action]
pub fn add<#[cfg(any())] Missing>(Row(stock): Row<'_>, mut total: ResMut<'_, Total>) {
    total.0 += stock.0;
}

/// A condition.
#[condition]
#[must_use]
pub fn always<#[cfg(any())] Missing>() -> bool {
    true
}

/// A stateful system.
#[derive(Default)]
pub struct Census(u32);

#[system]
impl<#[cfg(any())] Missing> Census {
    fn for_each<#[cfg(any())] Other>(&mut self, _: &dyn Holds) {
        self.0 += 1;
    }
}

solver! {
    /// Names them without those arguments.
    pub Game { jobs { when(always) { refill::<u32>, Census } } on_jobs_complete { add } }
}

#[test]
fn a_generic_parameter_that_cfg_removes_takes_no_part() {
    let mut world = World::new();
    let _ = world.spawn(Parts(Barn::Red, Stock(0)));
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(world.resource::<Total>().unwrap().0, 9);
    assert_eq!(game.system_mut::<Census>().0, 1);
}
