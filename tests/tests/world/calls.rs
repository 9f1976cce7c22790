//! The calls of the host.

use std::collections::HashSet;
use std::time::Duration;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Token, Tokens};

#[component]
#[derive(Debug, PartialEq)]
struct Health(u32);
#[component]
#[derive(Debug, PartialEq)]
struct Armour(u32);
#[component]
struct Held(
    #[expect(dead_code, reason = "it is only dropped")] Token,
    u32,
);
#[resource]
#[derive(Debug, PartialEq)]
struct Score(u32);

#[test]
fn ids_are_small_ordered_and_survive_their_bits() {
    let mut world = World::new();
    let mut all = world.spawn_batch([(), (), ()]);
    world.despawn(all[0]).unwrap();
    all.push(world.spawn(()));
    assert_eq!((size_of::<Entity>(), size_of::<Option<Entity>>()), (8, 8));
    for a in &all {
        assert_eq!(Entity::from_bits(a.to_bits()), Some(*a));
        assert!(
            all.iter()
                .all(|b| a.cmp(b) == a.to_bits().cmp(&b.to_bits()))
        );
    }
}

#[test]
fn an_id_from_arbitrary_bits_is_refused_or_dead() {
    let mut world = World::new();
    world.spawn(Health(1));
    assert_eq!(Entity::from_bits(0), None);
    let stranger = Entity::from_bits(u64::MAX).unwrap();
    assert!(!world.contains(stranger) && world.despawn(stranger).is_err());
}

#[test]
fn a_dead_id_never_comes_back_even_after_clear_and_shrink() {
    let (mut world, mut seen) = (World::new(), HashSet::new());
    for round in 0..300 {
        let all = world.spawn_batch([(), (), ()]);
        assert!(all.iter().all(|it| seen.insert(*it)));
        world.despawn(all[1]).unwrap();
        if round % 2 == 0 {
            world.clear();
        }
        if round % 3 == 0 {
            world.shrink_to_fit();
        }
    }
}

#[test]
fn a_dead_id_gets_errors_that_name_it_and_leaves_the_next_owner_of_its_slot_alone() {
    let mut world = World::new();
    let dead = world.spawn(Health(1));
    world.despawn(dead).unwrap();
    let heir = world.spawn(Health(2));
    assert_eq!(
        heir.to_bits() >> 32,
        dead.to_bits() >> 32,
        "it has the slot"
    );

    assert!(!world.contains(dead) && !world.has::<Health>(dead));
    assert_eq!(world.get::<Health>(dead), None);
    assert_eq!(world.get_mut::<Health>(dead), None);
    assert_eq!(world.take::<Health>(dead), None);
    assert_eq!(world.components_of(dead).count(), 0);
    for (result, subject) in [
        (world.insert(dead, Armour(1)), "Armour"),
        (world.remove::<Health>(dead), "Health"),
        (world.despawn(dead), "despawn"),
        (world.disable(dead), "disable"),
        (world.enable(dead), "enable"),
        (world.entity_mut(dead).map(drop), "entity_mut"),
    ] {
        let error = result.unwrap_err();
        let text = error.to_string();
        assert!(matches!(error, Error::DeadEntity { entity, .. } if entity == dead));
        assert!(
            text.contains(&format!("{dead:?}")) && text.contains(subject),
            "{text}"
        );
    }
    let error = world.query::<&Health>().get(dead).unwrap_err();
    assert!(matches!(error, Error::NoMatch { entity, alive: false, .. } if entity == dead));
    assert!(error.to_string().contains("Health"), "{error}");
    assert_eq!((world.get(heir), world.len()), (Some(&Health(2)), 1));
    assert_eq!(world.components_of(heir).count(), 1);
}

#[test]
fn insert_replaces_and_remove_skips_what_is_absent() -> Result<(), Error> {
    let mut world = World::new();
    let [entity, other] = [1, 9].map(|it| world.spawn(Health(it)));
    world.insert(entity, (Health(2), Armour(3)))?;
    assert_eq!(
        (world.get(entity), world.get(entity)),
        (Some(&Health(2)), Some(&Armour(3)))
    );
    world.remove::<(Health, Held)>(entity)?;
    world.remove::<Health>(entity)?;
    world.insert(entity, ())?;
    assert_eq!(
        (world.get::<Health>(entity), world.get(entity)),
        (None, Some(&Armour(3)))
    );
    assert_eq!(world.get(other), Some(&Health(9)));
    Ok(())
}

#[test]
fn an_entity_outlives_its_last_component() {
    let mut world = World::new();
    let entity = world.spawn(Health(1));
    world.get_mut::<Health>(entity).unwrap().0 += 1;
    assert_eq!(world.take(entity), Some(Health(2)));
    assert_eq!(world.take::<Health>(entity), None);
    assert!(world.contains(entity));
}

#[test]
fn entity_mut_chains_changes() -> Result<(), Error> {
    let mut world = World::new();
    let entity = world.spawn(Health(1));
    world
        .entity_mut(entity)?
        .insert(Armour(2))?
        .remove::<Health>()?;
    assert_eq!(
        (world.get::<Health>(entity), world.get(entity)),
        (None, Some(&Armour(2)))
    );
    Ok(())
}

#[test]
fn a_refused_insertion_drops_its_values_once() {
    let (mut world, tokens) = (World::new(), Tokens::default());
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    assert!(world.insert(dead, Held(tokens.issue(), 0)).is_err());
    assert_eq!(tokens.live(), 0);
}

#[test]
fn a_builder_keeps_the_later_of_two_values_in_one_bundle() -> Result<(), Error> {
    let (mut world, tokens) = (World::new(), Tokens::default());
    let twice = (Held(tokens.issue(), 1), Held(tokens.issue(), 2));
    let entity = EntityBuilder::new().with(twice).spawn(&mut world)?;
    assert_eq!(world.get::<Held>(entity).unwrap().1, 2);
    assert_eq!((world.components_of(entity).count(), tokens.live()), (1, 1));
    Ok(())
}

#[test]
fn in_a_builder_the_later_value_wins_and_the_earlier_is_dropped() -> Result<(), Error> {
    let (mut world, tokens) = (World::new(), Tokens::default());
    let mut builder = EntityBuilder::new();
    builder
        .add(Held(tokens.issue(), 1))
        .add(Health(1))
        .add(Held(tokens.issue(), 2));
    let entity = builder.spawn(&mut world)?;
    assert_eq!(
        (world.get::<Held>(entity).unwrap().1, tokens.live()),
        (2, 1)
    );

    let empty = builder.spawn(&mut world)?;
    assert_eq!(world.components_of(empty).count(), 0);
    builder.add(Held(tokens.issue(), 3));
    drop(builder);
    assert_eq!(tokens.live(), 1);
    Ok(())
}

#[test]
fn clear_despawns_every_entity_and_keeps_resources() {
    let mut world = World::new();
    world.insert_resource(Score(1));
    let all = [world.spawn(()), world.spawn(Health(1))];
    world.clear();
    assert!(world.is_empty() && all.iter().all(|it| !world.contains(*it)));
    assert_eq!(world.resource(), Some(&Score(1)));
}

#[test]
fn resources_are_inserted_replaced_changed_and_removed() -> Result<(), Error> {
    let mut world = World::new();
    assert_eq!(
        (world.remove_resource::<Score>()?, world.resource::<Score>()),
        (None, None)
    );
    world.insert_resource(Score(1));
    world.insert_resource(Score(2));
    world.resource_mut::<Score>().unwrap().0 += 1;
    assert_eq!(world.remove_resource()?, Some(Score(3)));
    assert_eq!(world.resource_mut::<Score>(), None);
    Ok(())
}

#[system]
fn tally(health: &Health, mut score: ResMut<Score>) {
    score.0 += health.0;
}

solver! { Scoring { needs(Score) jobs { tally } } }

#[test]
fn a_resource_cannot_be_removed_while_a_live_solver_needs_it() -> Result<(), Error> {
    let mut world = World::new();
    let first = Scoring::new(&mut world, Score(1))?;
    let second = Scoring::new(&mut world, Score(2))?;
    drop(first);
    let error = world.remove_resource::<Score>().unwrap_err();
    assert!(error.to_string().contains("Score"), "{error}");
    drop(second);
    assert_eq!(world.remove_resource()?, Some(Score(2)));
    Ok(())
}

#[test]
fn every_world_has_a_time_that_only_advance_time_moves() {
    let mut world = World::new();
    let read = |world: &World| {
        let time = world.resource::<Time>().unwrap();
        (
            time.delta().as_millis(),
            time.delta_secs(),
            time.elapsed().as_millis(),
            time.frame(),
        )
    };
    assert_eq!(read(&world), (0, 0.0, 0, 0));
    world.advance_time(Duration::from_millis(250));
    world.advance_time(Duration::from_millis(500));
    Scoring::new(&mut world, Score(0))
        .unwrap()
        .update(&mut world)
        .unwrap();
    assert!(world.remove_resource::<Time>().is_err());
    assert_eq!(read(&world), (500, 0.5, 750, 2));
}

#[test]
fn worlds_share_nothing_and_move_between_threads_with_their_solvers() {
    let threads = [1, 2].map(|health| {
        let mut world = World::new();
        let entity = world.spawn(Health(health));
        let mut game = Scoring::new(&mut world, Score(0)).unwrap();
        std::thread::spawn(move || {
            (0..10).for_each(|_| game.update(&mut world).unwrap());
            (entity, world.resource::<Score>().unwrap().0)
        })
    });
    let [one, two] = threads.map(|it| it.join().unwrap());
    assert_eq!((one.0, one.1, two.1), (two.0, 10, 20));
}

#[test]
fn run_system_names_a_missing_resource_and_works_once_it_is_there() {
    let mut world = World::new();
    world.spawn(Health(4));
    let text = world.run_system::<tally>(()).unwrap_err().to_string();
    assert!(text.contains("tally") && text.contains("Score"), "{text}");
    world.insert_resource(Score(1));
    world.run_system::<tally>(()).unwrap();
    assert_eq!(world.remove_resource().unwrap(), Some(Score(5)));
}

#[test]
fn run_system_creates_a_default_resource_whenever_it_is_absent() -> Result<(), Error> {
    #[resource(default)]
    #[derive(Default)]
    struct Calls(u32);
    #[system]
    fn count(mut calls: ResMut<Calls>) {
        calls.0 += 1;
    }
    let mut world = World::new();
    for _ in 0..2 {
        world.run_system::<count>(())?;
        assert_eq!(world.remove_resource::<Calls>()?.unwrap().0, 1);
    }
    Ok(())
}

#[test]
fn run_system_keeps_state_in_its_world_and_applies_commands() -> Result<(), Error> {
    #[derive(Default)]
    struct Breeder(u32);
    #[system]
    impl Breeder {
        fn update(&mut self, step: In<u32>, mut commands: Commands) {
            self.0 += *step;
            commands.spawn(Health(self.0));
        }
    }
    let (mut one, mut two) = (World::new(), World::new());
    one.run_system::<Breeder>(1_u32)?;
    two.run_system::<Breeder>(5_u32)?;
    one.run_system::<Breeder>(&2_u32)?;
    assert_eq!(
        Vec::from_iter(one.query::<&Health>()),
        [&Health(1), &Health(3)]
    );
    assert_eq!(two.query::<&Health>().single()?, &Health(5));
    Ok(())
}
