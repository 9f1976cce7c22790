//! Parameters and members that touch one type, and yet cannot meet.

use ecs::prelude::*;

#[component]
struct Frozen;

#[component]
struct Player;

#[resource(default)]
#[derive(Default)]
struct Score(u32);

#[entity_kind]
struct Cloth;

#[entity_kind]
struct Rope;

#[contract]
trait Collider {}

#[component(implements(Collider))]
struct Ground;
impl Collider for Ground {}

#[system]
fn emit(_commands: Commands) {}

#[condition]
fn playing() -> bool {
    true
}

#[component]
struct Position;

#[contract(excludes(Collider))]
trait Ghost {}

mod other {
    #[ecs::component]
    pub struct Position;
}

#[system]
fn by_filter(_a: Query<&mut Position, With<Frozen>>, _b: Query<&mut Position, Without<Frozen>>) {}

#[system]
fn by_term(_a: Query<(&mut Position, &Frozen)>, _b: Query<&mut Position, Without<Frozen>>) {}

#[system]
fn by_kind(_a: Query<&mut Position, With<Cloth>>, _b: Query<(&mut Position, &Rope)>) {}

#[system(with(Player))]
fn by_option(_own: &mut Position, _rest: Query<&Position, Without<Player>>) {}

#[system]
fn by_contract(_a: Query<(&mut Position, &Ground)>, _b: Query<&Position, Without<dyn Collider>>) {}

#[system]
fn by_exclusion(_a: Query<Each<&mut dyn Ghost>>, _b: Query<Each<&mut dyn Collider>>) {}

#[system]
fn not_an_implementer(_a: Query<&mut Position>, _b: Query<Each<&mut dyn Collider>>) {}

#[system]
fn namesakes(_a: &mut Position, _b: &mut other::Position) {}

#[system]
fn in_turn(_set: ParamSet<(Query<&mut Position>, Query<&mut Position>)>) {}

#[system(changed(Position))]
fn watches_its_own(_position: &mut Position, _frozen: Has<Frozen>) {}

#[system]
fn reads_all(_world: &World, _commands: Commands, _score: Res<Score>) {}

#[system]
fn maybe_never<T: Component>(_query: Query<&T, Without<Frozen>>) {}

#[system]
fn step<K: Component>(_position: &mut Position, _kind: &K) {}

#[system]
fn emit_more(_commands: Commands) {}

solver! {
    Game {
        jobs {
            by_filter, by_term, by_kind, by_option, by_contract, by_exclusion, not_an_implementer,
            namesakes, in_turn, watches_its_own, reads_all, maybe_never::<Frozen>,
            parallel { step::<Cloth>, step<Rope>, when(playing) { emit }, when(playing) { emit_more } },
        }
    }
}

fn main() -> Result<(), ecs::Error> {
    let mut world = World::new();
    Game::new(&mut world)?.update(&mut world)?;
    assert_eq!(Game::PLAN.systems().len(), 17);
    Ok(())
}
