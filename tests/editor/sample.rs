//! The crate that `check.py` opens in rust-analyzer.

use ecs::prelude::*;

#[component]
pub struct Health {
    pub points: u32,
}

#[entity_kind]
pub struct Player;

#[component(on(Player), implements(Burns))]
pub struct Torch;

impl Burns for Torch {}

#[derive(Bundle)]
pub struct Kit(pub Player, pub Torch);

#[resource(default)]
#[derive(Default)]
pub struct Score(pub u32);

#[configuration]
pub struct Gravity(pub f32);

#[event]
pub struct Hit;

#[contract]
pub trait Burns {}

#[contract(extends(Burns))]
pub trait Blazes {}

#[tuple(Health, Health)]
#[derive(Default)]
pub struct Bond;

#[derive(QueryData)]
pub struct Patient<'a> {
    pub wounds: &'a Health,
}

/// Mends a little.
#[system]
pub fn heal(health: &mut Health, score: Res<Score>) {
    health.points += score.0;
    // in heal
}

#[system(after(heal))]
pub fn survey(mut everyone: Query<&mut Health>, mut total: ResMut<Score>) -> Result<(), String> {
    everyone.for_each(|it| total.0 += it.points);
    // in survey
    Ok(())
}

#[solver_action]
pub fn report(hero: Single<&Health, With<Player>>) {
    println!("{}", hero.points);
    // in report
}

#[condition]
pub fn anyone(patients: Query<Patient>) -> bool {
    // in anyone
    !patients.is_empty()
}

#[derive(Default)]
pub struct Census {
    pub heads: u32,
}

#[system]
impl Census {
    fn for_each(&mut self, member: &Health) {
        self.heads += member.points.min(1);
        // in for_each
    }
}

pub const ROUNDS: u32 = 2;

schedule! { pub Care { heal, when(anyone) { repeat(ROUNDS) { survey } } } }

solver! { pub Game { needs(Gravity) jobs { Care, Census } on_jobs_complete { report } } }

pub fn host(world: &World) {
    let _ = world.query::<&Health>().count();
    // in host
}
