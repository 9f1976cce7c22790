//! Terms, filters and the methods of `Query`.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{on_every_executor, sorted};

#[component]
#[derive(Debug, PartialEq)]
struct Id(u32);
#[component]
struct A(u32);
#[component]
struct B;
#[component]
struct Unused;

/// Ids 0 to 3 have neither, `A`, `B` and both. A fifth entity has only an `A`.
fn populate() -> (World, [Entity; 4]) {
    let mut world = World::new();
    let all = [
        world.spawn(Id(0)),
        world.spawn((Id(1), A(10))),
        world.spawn((Id(2), B)),
        world.spawn((Id(3), A(30), B)),
    ];
    world.spawn(A(50));
    (world, all)
}

fn ids<F: QueryFilter>(world: &World) -> Vec<u32> {
    sorted(world.query_filtered::<&Id, F>().iter().map(|id| id.0))
}

#[test]
fn filters_select_by_presence() {
    let (world, _) = populate();
    assert_eq!(ids::<()>(&world), [0, 1, 2, 3]);
    assert_eq!(ids::<With<A>>(&world), [1, 3]);
    assert_eq!(ids::<Without<A>>(&world), [0, 2]);
    assert_eq!(ids::<(With<A>, Without<B>)>(&world), [1]);
    assert_eq!(ids::<Or<(With<A>, With<B>)>>(&world), [1, 2, 3]);
    assert_eq!(
        ids::<Or<((With<A>, With<B>), (Without<A>, Without<B>))>>(&world),
        [0, 3]
    );
}

#[test]
fn a_type_that_the_world_has_never_seen_is_absent_everywhere() {
    let (world, _) = populate();
    assert!(world.query::<&Unused>().is_empty());
    assert_eq!(ids::<Without<Unused>>(&world), [0, 1, 2, 3]);
    assert_eq!(ids::<Or<(With<Unused>, With<B>)>>(&world), [2, 3]);
}

#[test]
fn option_and_has_match_every_entity() {
    let (world, _) = populate();
    let query = world.query::<(&Id, Option<&A>, Has<B>, Option<(&A, &B)>)>();
    let rows = query
        .iter()
        .map(|(id, a, b, both)| (id.0, a.map(|it| it.0), b, both.is_some()));
    assert_eq!(
        sorted(rows),
        [
            (0, None, false, false),
            (1, Some(10), false, false),
            (2, None, true, false),
            (3, Some(30), true, true)
        ]
    );
}

#[test]
fn every_way_to_write_visits_each_match_once() {
    let (mut world, _) = populate();
    for a in world.query_filtered_mut::<&mut A, With<Id>>() {
        a.0 += 1;
    }
    let mut query = world.query_filtered_mut::<&mut A, With<Id>>();
    for a in &mut query {
        a.0 += 1;
    }
    query.iter_mut().for_each(|a| a.0 += 1);
    query.for_each(|a| a.0 += 1);
    query.par_for_each(|a| a.0 += 1);
    query.slices_mut().flatten().for_each(|a| a.0 += 1);
    assert_eq!(
        sorted(world.query::<&A>().iter().map(|a| a.0)),
        [16, 36, 50]
    );
}

#[test]
fn every_way_to_read_gives_one_order() {
    let (mut world, _) = populate();
    world.spawn_batch((4..9).map(|id| (Id(id), B)));
    let mut query = world.query::<Entity>();
    let (mut by_loop, mut by_closure) = (Vec::new(), Vec::new());
    for entity in &query {
        by_loop.push(entity);
    }
    query.for_each(|entity| by_closure.push(entity));
    assert_eq!((by_loop.len(), query.count()), (10, 10));
    assert_eq!(by_closure, by_loop);
    assert_eq!(Vec::from_iter(query.slices().flatten().copied()), by_loop);
    assert_eq!(Vec::from_iter(world.matching(&Filter::new())), by_loop);
    for taken in 0..=10 {
        let mut iter = query.iter();
        let mut seen = Vec::from_iter(iter.by_ref().take(taken));
        assert_eq!(iter.size_hint(), (10 - taken, Some(10 - taken)));
        iter.for_each(|entity| seen.push(entity));
        assert_eq!(seen, by_loop, "after {taken} calls of `next`");
    }
}

#[test]
fn slices_give_the_columns_of_one_table_side_by_side() {
    let (world, _) = populate();
    let query = world.query::<(Entity, &Id, Option<&A>)>();
    let mut rows = 0;
    for (entities, ids, a) in query.slices() {
        for (row, &entity) in entities.iter().enumerate() {
            assert_eq!(world.get(entity), Some(&ids[row]));
            assert_eq!(world.get::<A>(entity).map(|it| it.0), a.map(|it| it[row].0));
            rows += 1;
        }
    }
    assert_eq!(rows, 4);
}

#[test]
fn get_fails_for_an_entity_that_the_terms_or_the_filter_leave_out() -> Result<(), Error> {
    let (mut world, all) = populate();
    let mut query = world.query_filtered_mut::<&mut A, Without<B>>();
    query.get_mut(all[1])?.0 += 1;
    assert_eq!(query.get(all[1])?.0, 11);
    for entity in [all[0], all[3]] {
        let error = query.get_mut(entity).err().unwrap();
        assert!(matches!(error, Error::NoMatch { .. }) && query.get(entity).is_err());
        assert!(error.to_string().contains(&format!("{entity:?}")));
    }
    Ok(())
}

#[test]
fn get_disjoint_mut_lends_several_entities_but_none_twice() -> Result<(), Error> {
    let (mut world, all) = populate();
    let mut query = world.query_mut::<&mut A>();
    let [three, one] = query.get_disjoint_mut([all[3], all[1]])?;
    std::mem::swap(three, one);
    assert_eq!(query.get(all[1])?.0, 30);
    assert!(matches!(
        query.get_disjoint_mut([all[1], all[3], all[1]]),
        Err(Error::SameEntity { .. })
    ));
    assert!(matches!(
        query.get_disjoint_mut([all[1], all[0]]),
        Err(Error::NoMatch { .. })
    ));
    Ok(())
}

#[test]
fn single_fails_with_the_count_unless_it_is_one() -> Result<(), Error> {
    let (mut world, _) = populate();
    world
        .query_filtered_mut::<&mut A, With<B>>()
        .single_mut()?
        .0 += 1;
    assert_eq!(world.query_filtered::<&A, With<B>>().single()?.0, 31);
    assert!(matches!(
        world.query::<&A>().single(),
        Err(Error::NotSingle { count: 3, .. })
    ));
    assert!(matches!(
        world.query::<&Unused>().single(),
        Err(Error::NotSingle { count: 0, .. })
    ));
    Ok(())
}

#[test]
fn a_table_that_was_emptied_has_no_matches() {
    let (mut world, all) = populate();
    world.despawn(all[2]).unwrap();
    world.remove::<B>(all[3]).unwrap();
    let query = world.query::<&B>();
    assert_eq!(
        (query.is_empty(), query.count(), query.slices().count()),
        (true, 0, 0)
    );
}

#[test]
fn a_system_sees_tables_that_appear_grow_and_shrink_between_its_runs() -> Result<(), Error> {
    #[system]
    fn sum(a: &A, others: Query<&A>, total: In<AtomicU32>) {
        total.fetch_add(a.0 * others.count() as u32, Relaxed);
    }
    let mut world = World::new();
    let run = |world: &mut World| {
        let total = AtomicU32::new(0);
        world.run_system::<sum>(&total).map(|()| total.into_inner())
    };
    assert_eq!(run(&mut world)?, 0);
    world.spawn(A(1));
    assert_eq!(run(&mut world)?, 1);
    let many = world.spawn_batch((0..999).map(|_| (A(1), B)));
    assert_eq!(run(&mut world)?, 1_000_000);
    many[9..].iter().try_for_each(|it| world.despawn(*it))?;
    world.shrink_to_fit();
    assert_eq!(run(&mut world)?, 100);
    Ok(())
}

/// Declares one program with its types named and ordered as given. It gives what it can observe.
macro_rules! program {
    ($module:ident: $($declared:ident)* => $x:ident $y:ident $z:ident) => {
        mod $module {
            use ecs::prelude::*;
            use ecs_tests::Log;

            $(
                #[component(on_insert = Self::hook, on_remove = Self::hook)]
                struct $declared(u32);

                impl $declared {
                    fn hook(&self, entity: Entity, commands: &mut Commands) {
                        let note = format!("{entity}:{}", self.0);
                        commands.queue(move |world| Log::note_in(world, note));
                    }
                }
            )*

            #[system]
            fn sprout(entity: Entity, x: &$x, mut commands: Commands) {
                commands.spawn(($y(x.0 + 10), $z(x.0 + 20)));
                commands.remove::<$y>(entity);
            }
            #[system]
            fn graft(entity: Entity, y: &$y, mut commands: Commands) {
                commands.insert(entity, ($z(y.0 + 30), $x(y.0 + 40)));
                commands.spawn($z(y.0 + 50));
            }
            solver! { Game { jobs { parallel { sprout, graft } } } }

            pub(super) fn observe(query_first: bool, executor: Executor) -> (Vec<Entity>, String) {
                let mut world = World::new();
                if query_first {
                    #[system]
                    fn look(_: Query<&$y, Changed<$z>>, _: Left<With<$z>>) {}
                    assert!(world.query::<(&$z, &$y)>().is_empty());
                    assert!(world.component_group(Filter::new().all_of::<$z>()).is_empty(&world));
                    world.run_system::<look>(()).unwrap();
                }
                let first = world.spawn(($x(1), $y(2), $z(3)));
                let second = world.spawn(($z(4), $x(5)));
                world.spawn(($y(6), $x(7)));
                world.insert(second, ($y(8), $z(9))).unwrap();
                world.despawn(first).unwrap();
                world.spawn($x(10));
                let mut game = Game::new(&mut world).unwrap();
                game.set_executor(executor);
                (0..2).for_each(|_| game.update(&mut world).unwrap());
                let order = Vec::from_iter(world.query::<Entity>());
                world.clear();
                (order, Log::take(&mut world))
            }
        }
    };
}

program!(one: Apple Berry Cherry => Apple Berry Cherry);
program!(renamed: Melon Lime Zest => Zest Melon Lime);

#[test]
fn row_and_hook_order_depend_on_no_name_declaration_order_earlier_query_or_thread() {
    on_every_executor(|executor| {
        let expected = one::observe(false, executor);
        assert_eq!(renamed::observe(false, executor), expected);
        assert_eq!(one::observe(true, executor), expected);
        assert_eq!(renamed::observe(true, executor), expected);
        expected
    });
}
