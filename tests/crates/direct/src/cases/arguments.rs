//! Filters, terms and contracts as generic arguments.

use ecs::prelude::*;
use ecs::{Contract, ReadOnlyQueryData, Target};

/// A contract that is neither `Send` nor `Sync`.
#[contract]
pub trait Burns {
    /// Uses some of it up.
    fn burn(&mut self);
}

/// Its implementer.
#[component(implements(Burns))]
pub struct Wick(pub u32);

impl Burns for Wick {
    fn burn(&mut self) {
        self.0 -= 1;
    }
}

/// A marker.
#[component]
pub struct Lit;

/// What `count` found, run by run.
#[resource(default)]
#[derive(Default)]
pub struct Counts(pub Vec<usize>);

/// Generic query data that only reads.
#[derive(QueryData)]
pub struct Tagged<'a, T> {
    /// A fixed field.
    pub wick: &'a Wick,
    /// A generic one.
    pub tag: &'a T,
}

/// Query data for a component or a contract.
#[derive(QueryData)]
pub struct Fuel<'a, T: ?Sized>(pub &'a mut T);

/// Its argument is a filter.
#[system]
pub fn trim<F: QueryFilter>(mut wicks: Query<'_, &mut Wick, F>) {
    wicks.for_each(Burns::burn);
}

/// Its arguments are terms and a filter.
#[system]
pub fn count<D: ReadOnlyQueryData, F: QueryFilter>(
    found: Query<'_, (Entity, D), F>,
    mut counts: ResMut<'_, Counts>,
) {
    counts.0.push(found.count());
}

/// It filters by its argument.
#[system]
pub fn clear<T: Target + ?Sized>(found: Query<'_, Entity, With<T>>, mut commands: Commands<'_>) {
    found.iter().for_each(|entity| commands.despawn(entity));
}

/// It borrows its argument.
#[system]
pub fn burn<T>(fuel: &mut T)
where
    T: Target + Burns + ?Sized,
{
    fuel.burn();
}

/// It borrows its argument through other terms.
#[system]
pub fn burn_each<C: Contract + Burns + ?Sized>(fuels: Option<Each<&mut C>>) {
    fuels.into_iter().flatten().for_each(Burns::burn);
}

/// It borrows its argument through a struct.
#[system]
pub fn burn_field<T: Target + Burns + ?Sized>(Fuel(fuel): Fuel<'_, T>) {
    fuel.burn();
}

solver! {
    /// Names them with arguments.
    pub Game {
        group filters { parallel { trim::<With<Lit>>, trim::<Without<Lit>> } }
        group terms {
            count::<Tagged<'static, Lit>, ()>,
            count::<Has<Lit>, Or<(Added<Lit>, Changed<Wick>)>>,
        }
        group contracts {
            burn::<dyn Burns>,
            burn::<Wick>,
            burn_each::<dyn Burns>,
            burn_field::<dyn Burns>,
        }
        group sweep { clear::<dyn Burns> }
    }
}

#[cfg(test)]
fn two_wicks() -> (World, Game, [Entity; 2]) {
    let mut world = World::new();
    let wicks = [world.spawn((Wick(10), Lit)), world.spawn(Wick(20))];
    let game = Game::new(&mut world).unwrap();
    (world, game, wicks)
}

#[test]
fn two_filters_make_two_systems() {
    let (mut world, mut game, wicks) = two_wicks();
    game.filters(&mut world).unwrap();
    game.disable::<trim<Without<Lit>>>();
    game.filters(&mut world).unwrap();
    assert_eq!(wicks.map(|it| world.get::<Wick>(it).unwrap().0), [8, 19]);
}

#[test]
fn generic_query_data_is_a_term_like_any_other() {
    let (mut world, mut game, _) = two_wicks();
    game.terms(&mut world).unwrap();
    assert_eq!(world.resource::<Counts>().unwrap().0, [1, 2]);
    assert_eq!(
        world.query::<Tagged<'_, Lit>>().single().unwrap().wick.0,
        10
    );
}

#[test]
fn a_generic_system_takes_a_contract_as_it_takes_a_component() {
    let (mut world, mut game, wicks) = two_wicks();
    game.contracts(&mut world).unwrap();
    assert_eq!(wicks.map(|it| world.get::<Wick>(it).unwrap().0), [6, 16]);
    let _ = world.spawn(Lit);
    game.sweep(&mut world).unwrap();
    assert_eq!(world.len(), 1);
}

#[test]
fn query_data_has_any_number_of_fields() {
    macro_rules! doubled {
        ([] $($field:tt)*) => {
            #[derive(QueryData)]
            #[expect(dead_code)]
            struct Wide<'a>($($field)*);
        };
        ([$once:tt $($times:tt)*] $($field:tt)*) => { doubled!([$($times)*] $($field)* $($field)*) };
    }
    doubled!([1 2 3 4 5 6 7] &'a Wick, Option<&'a Lit>,);

    let (world, _, [lit, _]) = two_wicks();
    let query = world.query::<Wide<'_>>();
    let wide = query.get(lit).unwrap();
    assert_eq!((wide.254.0, wide.255.is_some()), (10, true));
}
