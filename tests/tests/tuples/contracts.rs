//! Systems that are written against traits.

use ecs::prelude::*;
use ecs_tests::on_every_executor;
use ecs_tests_components::{Rock, spawn_secret};
use ecs_tests_contracts::{Attraction, Erodes, Massive};

macro_rules! eroding {
    ($($name:ident $($option:ident)?),*) => {$(
        #[component(implements(Erodes) $(, $option)?)]
        pub struct $name(pub u32);

        impl Massive for $name {
            fn mass(&self) -> u32 {
                self.0
            }
        }

        impl Erodes for $name {
            fn erode(&mut self) {
                self.0 -= 1;
            }
        }
    )*};
}
eroding!(Sand, Ice sparse);

#[system]
fn weather(part: &mut dyn Erodes) {
    part.erode();
}

#[resource(default)]
#[derive(Default)]
struct Weighed(Vec<u32>);

#[system]
fn weigh(part: &dyn Massive, mut weighed: ResMut<Weighed>) {
    weighed.0.push(part.mass());
}

fn weighed(world: &mut World) -> Vec<u32> {
    std::mem::take(&mut world.resource_mut::<Weighed>().unwrap().0)
}

solver! { Seasons { jobs { weather, weigh } } }

#[test]
fn contract_component_and_system_may_come_from_three_crates() {
    let masses = on_every_executor(|executor| {
        let mut world = World::new();
        let mut seasons = Seasons::new(&mut world).unwrap();
        seasons.set_executor(executor);
        world.spawn(Rock(10));
        spawn_secret(&mut world);
        seasons.update(&mut world).unwrap();
        weighed(&mut world)
    });
    assert_eq!(masses, [9, 100]);
}

#[test]
fn a_tuple_of_another_crate_pairs_implementers_that_it_never_saw() {
    let mut world = World::new();
    let (rock, secret) = (world.spawn(Rock(3)), spawn_secret(&mut world));
    let mut pairs = world.pairs::<&Attraction, &dyn Massive, ()>().unwrap();
    let (attraction, member, ()) = pairs.get(secret, rock).unwrap();
    assert_eq!((attraction.0, member.mass()), (300, 100));
}

#[test]
fn a_system_is_called_for_each_implementer_of_an_entity_in_name_order() {
    let mut world = World::new();
    let mut seasons = Seasons::new(&mut world).unwrap();
    let all = world.spawn((Sand(30), Rock(20), Ice(10)));
    seasons.update(&mut world).unwrap();
    assert_eq!(weighed(&mut world), [9, 19, 29]);
    world.remove::<(Ice, Rock)>(all).unwrap();
    seasons.update(&mut world).unwrap();
    assert_eq!(weighed(&mut world), [28]);
}

mod south {
    use super::*;
    eroding!(Clay, Dune);
}

mod north {
    use super::*;
    eroding!(Dune);
}

#[test]
fn implementers_of_one_name_go_by_module_path() {
    let mut world = World::new();
    let mut seasons = Seasons::new(&mut world).unwrap();
    world.spawn((south::Dune(31), north::Dune(21), south::Clay(11)));
    seasons.update(&mut world).unwrap();
    assert_eq!(weighed(&mut world), [10, 20, 30]);
}

#[test]
fn each_yields_all_implementers_and_with_filters_by_any() {
    let mut world = World::new();
    let both = world.spawn((Sand(5), Ice(3)));
    let (secret, _) = (spawn_secret(&mut world), world.spawn(()));
    for parts in world.query_mut::<Each<&mut dyn Erodes>>() {
        parts.for_each(|part| part.erode());
    }
    let all = world.query::<(Entity, Each<&dyn Massive>)>().into_iter();
    let masses = all.map(|(entity, parts)| (entity, parts.map(|it| it.mass()).collect()));
    assert_eq!(
        masses.collect::<Vec<_>>(),
        [(both, vec![2, 4]), (secret, vec![100])]
    );
    let lasting = world.query_filtered::<Entity, (With<dyn Massive>, Without<dyn Erodes>)>();
    assert_eq!(Vec::from_iter(lasting), [secret]);
}

#[test]
fn a_write_through_a_contract_is_a_change_to_that_component() {
    #[system(changed(Rock))]
    fn weigh_changed(rock: &Rock, mut weighed: ResMut<Weighed>) {
        weighed.0.push(rock.0);
    }

    let mut world = World::new();
    world.spawn((Rock(10), Sand(10)));
    world.run_system::<weigh_changed>(()).unwrap();
    world.run_system::<weigh_changed>(()).unwrap();
    world.run_system::<weather>(()).unwrap();
    world.run_system::<weigh_changed>(()).unwrap();
    assert_eq!(weighed(&mut world), [10, 9]);
}

#[test]
fn a_side_may_write_its_member_through_the_contract() {
    #[tuple(dyn Erodes, Rock, when = |part, rock| part.mass() > rock.0)]
    #[derive(Default)]
    struct Grinds;

    let mut world = World::new();
    let dune = world.spawn((Sand(3), Ice(10)));
    world.spawn_batch([Rock(1), Rock(5)]);
    let pairs = world.pairs::<&Grinds, &mut dyn Erodes, ()>();
    pairs.unwrap().for_each(|_, part, ()| part.erode());
    assert_eq!(world.get::<Sand>(dune).unwrap().0, 2);
    assert_eq!(world.get::<Ice>(dune).unwrap().0, 8);
}

#[test]
fn the_plan_sees_conflicts_through_contracts_unless_they_exclude_each_other() {
    #[contract]
    trait Shines {}
    #[contract(excludes(Erodes))]
    trait Eternal {}
    #[system]
    fn read_rock(_: Query<&Rock>) {}
    #[system]
    fn polish(_: Query<Each<&mut dyn Shines>>) {}
    #[system]
    fn admire(_: Query<Each<&mut dyn Eternal>>) {}
    solver! { Implementer { jobs { weather, read_rock } } }
    solver! { Stranger { jobs { weather, polish } } }
    solver! { Excluded { jobs { weather, admire } } }

    let plans = [Implementer::PLAN, Stranger::PLAN, Excluded::PLAN];
    assert_eq!(
        plans.map(|plan| plan.to_string().contains("waits")),
        [true, true, false]
    );
}
