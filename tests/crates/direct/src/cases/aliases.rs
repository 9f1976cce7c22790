//! Aliases with one lifetime, in systems and in the functions that they call.

use ecs::prelude::*;

/// A component.
#[component]
pub struct Health(pub u32);

/// Marks one entity.
#[component]
pub struct Player;

/// A tuple.
#[tuple(Health, Health, unordered)]
#[derive(Default)]
pub struct Bond;

/// Query data.
#[derive(QueryData)]
pub struct Patient<'w> {
    health: Mut<'w, Health>,
}

type Healths<'w> = Query<'w, &'w mut Health>;
type Patients<'w> = Query<'w, Patient<'w>, With<Player>>;
type Hero<'w> = Single<'w, &'w mut Health, With<Player>>;
type Bonds<'w> = Pairs<'w, &'w Bond, &'w mut Health, &'w mut Health>;
type Either<'w> = ParamSet<'w, (Healths<'w>, Hero<'w>)>;

fn add(healths: &mut Healths<'_>, amount: u32) {
    healths.for_each(|health| health.0 += amount);
}

fn add_once(mut healths: Healths<'_>, amount: u32) {
    add(&mut healths, amount);
}

/// Takes the alias.
#[system]
pub fn by_alias(mut healths: Healths<'_>) {
    add(&mut healths, 1);
}

/// Spells the type out, and lends the query before it gives it away.
#[system]
pub fn spelt_out(mut healths: Query<'_, &mut Health>) {
    add(&mut healths, 1);
    add_once(healths, 1);
}

/// An alias of a query of a struct.
#[system]
pub fn patients(patients: Patients<'_>) {
    for mut patient in patients {
        patient.health.0 += 1;
    }
}

/// An alias of a `Single`.
#[system]
pub fn hero(hero: Option<Hero<'_>>) {
    if let Some(mut hero) = hero {
        hero.0 += 1;
    }
}

/// An alias of `Pairs`.
#[system]
pub fn bonds(mut bonds: Bonds<'_>) {
    bonds.for_each(|_, a, b| (a.0, b.0) = (a.0 + 1, b.0 + 1));
}

/// An alias of a `ParamSet`.
#[system]
pub fn either(mut either: Either<'_>) {
    add_once(either.p0(), 1);
    either.p1().0 += 1;
}

/// Its last expression has a temporary that borrows the query, and its body shadows a type of its signature.
#[condition]
#[must_use]
pub fn anyone(healths: Query<'_, &Health>) -> bool {
    type Health = usize;
    healths.slices().next().map_or(0, <[_]>::len) > Health::MIN
}

solver! {
    /// Runs each.
    pub Game { jobs { when(anyone) { by_alias, spelt_out, patients, hero, bonds, either } } }
}

#[test]
fn an_alias_means_what_it_stands_for() {
    let mut world = World::new();
    let entities = [world.spawn((Health(0), Player)), world.spawn(Health(0))];
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(
        entities.map(|it| world.get::<Health>(it).unwrap().0),
        [8, 5]
    );
}

#[test]
fn a_function_takes_a_query_of_the_host_and_gives_it_its_terms() {
    let mut world = World::new();
    let entity = world.spawn((Health(0), Player));
    add_once(world.query_mut(), 10);
    patients(world.query_filtered_mut());
    assert_eq!(world.get::<Health>(entity).unwrap().0, 11);
}
