//! Filters as values, groups, sparse components and disabled entities.

use std::sync::Mutex;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, sorted};

#[component]
struct Id(u32);
#[component]
struct Tag;
#[component]
struct InTable(u32);
#[component(sparse)]
struct Sparse(u32);

/// Entities 0 to 11. Each multiple of 2 has both `InTable` and `Sparse`, and each of 3 a `Tag`.
fn populate() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let all = world.spawn_batch((0..12).map(Id));
    for (id, &entity) in (0..).zip(&all) {
        if id % 2 == 0 {
            world.insert(entity, (InTable(id), Sparse(id))).unwrap();
        }
        if id % 3 == 0 {
            world.insert(entity, Tag).unwrap();
        }
    }
    (world, all)
}

fn ids(world: &World, entities: impl IntoIterator<Item = Entity>) -> Vec<u32> {
    sorted(
        entities
            .into_iter()
            .map(|it| world.get::<Id>(it).unwrap().0),
    )
}

/// The ids that `F` selects, once every way to ask has agreed.
fn selected<F: QueryFilter>(world: &World, all: &[Entity]) -> Vec<u32> {
    let mut query = world.query_filtered::<Entity, F>();
    let expected = ids(world, &query);
    let (mut serial, parallel) = (Vec::new(), Mutex::new(Vec::new()));
    query.for_each(|entity| serial.push(entity));
    query.par_for_each(|entity| parallel.lock().unwrap().push(entity));
    assert_eq!(ids(world, serial), expected);
    assert_eq!(ids(world, parallel.into_inner().unwrap()), expected);
    assert_eq!(
        ids(world, all.iter().filter_map(|it| query.get(*it).ok())),
        expected
    );
    assert_eq!(
        (query.count(), query.is_empty()),
        (expected.len(), expected.is_empty())
    );
    assert_eq!(query.single().is_ok(), expected.len() == 1);
    expected
}

/// The ids that `filter` selects, once every way to ask has agreed.
fn matched(world: &mut World, all: &[Entity], filter: Filter) -> Vec<u32> {
    let expected = ids(world, world.matching(&filter));
    assert_eq!(
        ids(
            world,
            all.iter().copied().filter(|it| world.matches(*it, &filter))
        ),
        expected
    );
    let (group, mut visited) = (world.component_group(filter), Vec::new());
    assert_eq!(
        (ids(world, group.entities(world)), group.len(world)),
        (expected.clone(), expected.len())
    );
    world
        .query_mut::<(&mut Id, Has<Disabled>)>()
        .for_each_in(&group, |(id, _)| visited.push(id.0));
    assert_eq!(sorted(visited), expected);
    expected
}

fn check_presence<T: Component>(world: &mut World, all: &[Entity]) {
    let (even, odd) = ([0, 2, 4, 6, 8, 10], [1, 3, 5, 7, 9, 11]);
    let either = [0, 2, 3, 4, 6, 8, 9, 10];
    assert_eq!(selected::<With<T>>(world, all), even);
    assert_eq!(selected::<Without<T>>(world, all), odd);
    assert_eq!(selected::<(Without<T>, With<Tag>)>(world, all), [3, 9]);
    assert_eq!(selected::<Or<(With<T>, With<Tag>)>>(world, all), either);
    assert_eq!(
        selected::<Or<(Without<T>, With<Tag>)>>(world, all),
        [0, 1, 3, 5, 6, 7, 9, 11]
    );
    assert_eq!(
        matched(world, all, Filter::new().all_of::<(T, Tag)>()),
        [0, 6]
    );
    assert_eq!(
        matched(world, all, Filter::new().any_of::<(T, Tag)>()),
        either
    );
    assert_eq!(
        matched(world, all, Filter::new().none_of::<(T, Tag)>()),
        [1, 5, 7, 11]
    );
    assert_eq!(
        matched(
            world,
            all,
            Filter::new().all_of::<Id>().any_of::<Tag>().none_of::<T>()
        ),
        [3, 9]
    );
    assert_eq!(
        ids(world, world.query::<(Entity, &T)>().iter().map(|it| it.0)),
        even
    );
    check_optional::<T>(world, all);
}

/// `Option<&T>` and `Has<T>` tell of each of the 12 entities whether it is even, on every way to ask.
fn check_optional<T: Component>(world: &mut World, all: &[Entity]) {
    type Seen = Mutex<Vec<(u32, bool, bool)>>;
    #[system]
    fn per_entity<T: Component>(id: &Id, value: Option<&T>, has: Has<T>, seen: In<Seen>) {
        seen.lock().unwrap().push((id.0, value.is_some(), *has));
    }
    let seen = Seen::default();
    let note = |(id, value, has): (&Id, Option<&T>, bool)| {
        seen.lock().unwrap().push((id.0, value.is_some(), has));
    };
    let check = |way: &str| {
        let expected = Vec::from_iter((0..12).map(|id| (id, id % 2 == 0, id % 2 == 0)));
        assert_eq!(sorted(seen.lock().unwrap().drain(..)), expected, "{way}");
    };
    let group = world.component_group(Filter::new());
    let mut query = world.query::<(&Id, Option<&T>, Has<T>)>();
    for row in &query {
        note(row);
    }
    check("a loop");
    query.iter_mut().for_each(note);
    check("a fold");
    query.for_each(note);
    check("for_each");
    query.par_for_each(note);
    check("par_for_each");
    query.for_each_in(&group, note);
    check("for_each_in");
    all.iter().for_each(|it| note(query.get(*it).unwrap()));
    check("get");
    let all: [Entity; 12] = all.try_into().unwrap();
    query
        .get_disjoint_mut(all)
        .unwrap()
        .into_iter()
        .for_each(note);
    check("get_disjoint_mut");
    world.run_system::<per_entity<T>>(&seen).unwrap();
    check("a per-entity system");
}

#[test]
fn a_sparse_component_gives_the_answers_of_one_in_a_table() {
    let (mut world, all) = populate();
    check_presence::<InTable>(&mut world, &all);
    assert!(
        world
            .query::<(&InTable, &Sparse)>()
            .iter()
            .all(|(a, b)| a.0 == b.0)
    );
    for &entity in &all {
        world.remove::<InTable>(entity).unwrap();
    }
    check_presence::<Sparse>(&mut world, &all);
}

#[test]
fn adding_and_removing_a_sparse_component_moves_no_row() -> Result<(), Error> {
    let mut world = World::new();
    let all = world.spawn_batch((0..5).map(Id));
    world.insert(all[1], Sparse(1))?;
    world.insert(all[0], Sparse(0))?;
    world.remove::<Sparse>(all[1])?;
    assert_eq!(Vec::from_iter(world.query::<Entity>()), all);
    Ok(())
}

#[test]
fn the_empty_filter_matches_every_live_entity_and_an_empty_any_of_none() {
    let (mut world, all) = populate();
    world.despawn(all[0]).unwrap();
    assert_eq!(
        matched(&mut world, &all, Filter::new()),
        Vec::from_iter(1..12)
    );
    assert_eq!(
        matched(&mut world, &all, Filter::new().any_of::<()>()),
        [0; 0]
    );
}

#[test]
fn a_group_in_a_resource_serves_jobs_and_is_always_current() -> Result<(), Error> {
    #[resource]
    struct Chosen(ComponentGroup);
    #[system]
    fn list(mut ids: Query<&Id, With<Tag>>, chosen: Res<Chosen>, mut log: ResMut<Log>) {
        ids.for_each_in(&chosen.0, |id| log.note(id.0));
    }
    solver! { Game { needs(Chosen) jobs { list } } }
    let mut world = World::new();
    let group = world.component_group(Filter::new().all_of::<Sparse>());
    let mut game = Game::new(&mut world, Chosen(group))?;
    let one = world.spawn((Id(1), Tag));
    world.spawn((Id(2), Sparse(0)));
    game.update(&mut world)?;
    world.insert(one, Sparse(0))?;
    game.update(&mut world)?;
    world.despawn(one)?;
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "1");
    Ok(())
}

#[test]
fn a_group_given_another_world_never_uses_what_it_cached_for_the_first() {
    let (first, _) = populate();
    let group = first.component_group(Filter::new().all_of::<Tag>());
    assert_eq!(group.len(&first), 4);
    let mut second = World::new();
    let tagged = second.spawn((Tag, Id(7)));
    second.spawn(Id(8));
    assert_eq!(Vec::from_iter(group.entities(&second)), [tagged]);
    assert_eq!(group.len(&first), 4);
    let mut visited = Vec::new();
    (second.query::<&Id>()).for_each_in(&group, |id| visited.push(id.0));
    assert_eq!(visited, [7]);
}

#[test]
fn a_disabled_entity_is_hidden_from_queries_and_keeps_its_data() -> Result<(), Error> {
    let (mut world, all) = populate();
    world.disable(all[6])?;
    world.disable(all[6])?;
    assert_eq!(selected::<(With<Tag>, With<Sparse>)>(&world, &all), [0]);
    assert_eq!(
        matched(&mut world, &all, Filter::new().all_of::<Tag>()),
        [0, 3, 9]
    );
    assert_eq!(
        (world.get::<Sparse>(all[6]).unwrap().0, world.len()),
        (6, 12)
    );
    world.enable(all[6])?;
    world.enable(all[6])?;
    assert_eq!(selected::<(With<Tag>, With<Sparse>)>(&world, &all), [0, 6]);
    Ok(())
}

#[test]
fn a_query_that_names_disabled_sees_disabled_entities() -> Result<(), Error> {
    let (mut world, all) = populate();
    world.disable(all[6])?;
    assert_eq!(selected::<With<Disabled>>(&world, &all), [6]);
    assert_eq!(
        matched(&mut world, &all, Filter::new().all_of::<Disabled>()),
        [6]
    );
    assert_eq!(world.query::<(&Id, Has<Disabled>)>().count(), 12);
    assert_eq!(world.query::<(&Id, Option<&Disabled>)>().count(), 12);
    assert!(world.remove::<Disabled>(all[6]).is_err() && world.take::<Disabled>(all[6]).is_none());
    Ok(())
}
