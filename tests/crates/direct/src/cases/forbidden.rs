//! No expansion has an `allow` that a `forbid` overrules, and none needs one.
#![forbid(dead_code, non_camel_case_types, unused_imports, deprecated)]
#![forbid(missing_debug_implementations, missing_copy_implementations)]
#![forbid(unused, nonstandard_style, missing_docs, unreachable_pub)]
#![forbid(clippy::all, clippy::pedantic)]

use ecs::prelude::*;

#[contract]
trait Heals {}

#[component(implements(Heals))]
#[derive(Clone, Copy, Debug)]
struct Health(u32);

impl Heals for Health {}

#[entity_kind]
struct Hero;

#[resource(default)]
#[derive(Default)]
struct Total(u32);

#[configuration]
struct Dose(u32);

#[event]
struct Healed;

#[tuple(Hero, Hero)]
#[derive(Default)]
struct Bond;

/// A relation.
#[relation(symmetric)]
#[derive(Debug)]
pub struct Friends(pub std::sync::Arc<u8>);

#[derive(Bundle)]
struct Parts(Hero, Health);

#[derive(QueryData)]
struct Patient<'a> {
    health: &'a mut Health,
}

#[derive(SystemParam)]
struct Ward<'w>(EventWriter<'w, Healed>);

/// A public struct of parameters.
#[derive(SystemParam, Debug)]
pub struct Timed<'w, P> {
    inner: P,
    _time: Option<Res<'w, Time>>,
}

#[system]
fn heal(patient: Patient<'_>, dose: Res<'_, Dose>, mut ward: Timed<'_, Ward<'_>>) {
    patient.health.0 += dose.0;
    ward.inner.0.send(Healed);
}

/// A public system that takes a small `Copy` type by reference.
#[solver_action]
pub fn add<const TIMES: u32>(time: Res<'_, Time>, parent: &Parent) {
    const UNIT: &str = "s";
    println!("{TIMES} {} {UNIT} {parent:?}", time.delta_secs());
}

#[condition]
fn alone(bonds: Pairs<'_, &Bond, (), ()>) -> bool {
    bonds.is_empty()
}

#[derive(Default)]
struct Census(u32);

#[system]
impl Census {
    fn for_each(&mut self, health: &Health) {
        self.0 += health.0;
    }

    fn post(&self, mut total: ResMut<'_, Total>) {
        total.0 = self.0;
    }
}

schedule! { Care { when(alone) { heal } } }

solver! {
    Game {
        needs(Dose)
        jobs { Care, Census }
        group never_called { add::<1> }
    }
}

/// The health of a hero after one dose.
///
/// # Errors
/// If the solver fails.
pub fn after_one_dose() -> Result<u32, ecs::Error> {
    let mut world = World::new();
    let _ = world.spawn(Parts(Hero, Health(5)));
    Game::new(&mut world, Dose(2))?.update(&mut world)?;
    Ok(world.resource::<Total>().map_or(0, |it| it.0))
}

#[test]
fn a_crate_may_forbid_the_usual_lints() {
    assert_eq!(after_one_dose().unwrap(), 7);
}
