//! Contracts that tuples implement.

use ecs::prelude::*;

#[contract]
trait Named {
    fn name(&self) -> String;
}

#[contract(extends(Named))]
trait Constraint: Named {
    fn tighten(&mut self);
}

#[component]
#[derive(Clone)]
struct Bead;

#[component(implements(Named))]
#[derive(Clone)]
struct Hook;

impl Named for Hook {
    fn name(&self) -> String {
        "hook".into()
    }
}

#[tuple(Bead, Bead, unordered, implements(Constraint))]
#[derive(Clone, Default)]
struct Spring(u8);

#[tuple(Bead, Hook, implements(Constraint))]
#[derive(Clone, Default)]
struct Rope(u64);

macro_rules! constraints {
    ($($name:ident)*) => {$(
        impl Named for $name {
            fn name(&self) -> String {
                format!("{} {}", stringify!($name), self.0)
            }
        }

        impl Constraint for $name {
            fn tighten(&mut self) {
                self.0 += 1;
            }
        }
    )*};
}
constraints!(Spring Rope);

#[system]
fn tighten(mut pairs: Pairs<&mut dyn Constraint, &mut Bead, ()>) {
    pairs.par_for_each(|constraint, _, ()| constraint.tighten());
}

solver! { Game { jobs { recheck::<Spring>, recheck::<Rope>, tighten } } }

fn listed(world: &mut World) -> Vec<(String, Entity, Entity)> {
    let mut all = Vec::new();
    let mut pairs = world.pairs::<&dyn Named, Entity, Entity>().unwrap();
    pairs.for_each(|named, a, b| all.push((named.name(), a, b)));
    all
}

#[test]
fn a_contract_visits_the_pairs_of_all_its_tuples_oldest_first() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let (a, b) = (world.spawn(Bead), world.spawn((Bead, Hook)));
    game.update(&mut world).unwrap();
    let c = world.spawn(Bead);
    game.update(&mut world).unwrap();
    let expected = [
        ("Rope 2", a, b),
        ("Spring 2", a, b),
        ("Spring 1", a, c),
        ("Spring 1", b, c),
        ("Rope 1", c, b),
    ];
    assert_eq!(
        listed(&mut world),
        expected.map(|(name, a, b)| (name.into(), a, b))
    );
    let mut pairs = world.pairs::<&dyn Constraint, (), ()>().unwrap();
    assert_eq!(pairs.get(a, b).unwrap().0.name(), "Rope 2");
    assert_eq!(pairs.get(b, a).unwrap().0.name(), "Spring 2");
}

#[test]
fn a_contract_gains_a_tuple_when_the_world_first_meets_it() {
    let mut world = World::new();
    let (a, b) = (world.spawn(Bead), world.spawn(Hook));
    world.run_system::<tighten>(()).unwrap();
    assert_eq!(listed(&mut world), []);
    world.pairs::<&Rope, (), ()>().unwrap();
    world.run_system::<tighten>(()).unwrap();
    assert_eq!(listed(&mut world), [("Rope 1".into(), a, b)]);
}

#[test]
fn a_bare_contract_on_a_side_skips_the_tuples_whose_members_are_not_under_it() {
    let mut world = World::new();
    Game::new(&mut world).unwrap();
    world.spawn(Bead);
    world.spawn((Bead, Hook));
    let mut seen = Vec::new();
    let mut pairs = world.pairs::<&dyn Named, (), &dyn Named>().unwrap();
    pairs.for_each(|tuple, (), member| seen.push([tuple.name(), member.name()]));
    assert_eq!(seen, [["Rope 0", "hook"]]);
}

#[test]
fn tuple_state_never_conflicts_with_a_component_of_the_same_contract() {
    #[system]
    fn on_tuples(_: Pairs<&mut dyn Named, (), ()>) {}
    #[system]
    fn on_components(_: &mut dyn Named) {}
    solver! { Both { jobs { parallel { on_tuples, on_components } } } }

    assert!(!Both::PLAN.to_string().contains("waits"));
}

#[test]
fn a_replay_after_a_restore_gives_the_same_pairs_in_the_same_order() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let first = world.spawn(Bead);
    world.spawn(Bead);
    game.update(&mut world).unwrap();
    world.spawn(Hook);
    let snapshot = game.snapshot(&world).unwrap();
    let play = |game: &mut Game, world: &mut World| {
        world.spawn((Bead, Hook));
        game.update(world).unwrap();
        let before = listed(world);
        world.despawn(first).unwrap();
        game.update(world).unwrap();
        [before, listed(world)]
    };
    let original = play(&mut game, &mut world);
    assert_eq!(original.each_ref().map(Vec::len), [8, 4]);
    for _ in 0..2 {
        game.restore(&mut world, &snapshot).unwrap();
        assert_eq!(play(&mut game, &mut world), original);
    }
}
