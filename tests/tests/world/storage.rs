//! Values that are awkward to store, and user code that panics inside a call.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicIsize, AtomicU32, Ordering::SeqCst};

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Token, Tokens, panic_of, seeded, sorted};
use proptest::prelude::*;

#[component]
struct Number(u32);
#[component]
struct Tag;

/// The same tests, for components in tables and for sparse ones.
macro_rules! stored {
    ($module:ident, #[$component:meta]) => {
        mod $module {
            use super::*;

            #[$component]
            #[repr(align(256))]
            pub(super) struct Wide(pub(super) Token);
            #[$component]
            #[repr(align(64))]
            pub(super) struct Empty;

            static EMPTIES: AtomicIsize = AtomicIsize::new(0);

            impl Drop for Empty {
                fn drop(&mut self) {
                    assert!(std::ptr::from_ref(self).is_aligned());
                    EMPTIES.fetch_sub(1, SeqCst);
                }
            }

            fn pair(tokens: &Tokens) -> (Wide, Empty) {
                EMPTIES.fetch_add(1, SeqCst);
                (Wide(tokens.issue()), Empty)
            }

            #[system]
            fn spawn_some(tokens: In<Tokens>, mut commands: Commands) {
                for number in 0..20 {
                    let entity = commands.spawn(Number(number));
                    commands.insert(entity, pair(&tokens));
                    commands.spawn(pair(&tokens));
                }
            }

            #[test]
            fn over_aligned_values_stay_aligned_and_are_dropped_once() -> Result<(), Error> {
                let (mut world, tokens) = (World::new(), Tokens::default());
                let check = |world: &World, count| {
                    for (wide, empty) in world.query::<(&Wide, &Empty)>() {
                        assert!(aligned(&wide.0, 256) && aligned(empty, 64));
                    }
                    assert_eq!(world.query::<(&Wide, &Empty)>().count(), count);
                    assert_eq!(
                        (tokens.live(), EMPTIES.load(SeqCst)),
                        (count, count as isize)
                    );
                };
                let mut all = world.spawn_batch((0..50).map(|_| pair(&tokens)));
                for _ in 0..50 {
                    all.push(world.spawn(pair(&tokens)));
                    all.push(EntityBuilder::new().add(pair(&tokens)).spawn(&mut world)?);
                }
                world.run_system::<spawn_some>(&tokens)?;
                check(&world, 190);
                for &entity in &all[..100] {
                    world.insert(entity, Tag)?;
                    world.insert(entity, pair(&tokens))?;
                }
                check(&world, 190);
                for chunk in all.chunks(3) {
                    world.despawn(chunk[0])?;
                    world.remove::<(Wide, Empty)>(chunk[1])?;
                    assert!(world.take::<Wide>(chunk[2]).is_some());
                    assert!(world.take::<Empty>(chunk[2]).is_some());
                }
                world.shrink_to_fit();
                check(&world, 40);
                world.clear();
                world.shrink_to_fit();
                world.spawn(pair(&tokens));
                check(&world, 1);
                drop(world);
                assert_eq!((tokens.live(), EMPTIES.load(SeqCst)), (0, 0));
                Ok(())
            }

            /// Counts its drops, and panics in the first if it is armed.
            #[$component]
            struct Bomb<const N: usize>(Arc<AtomicU32>, bool);

            impl<const N: usize> Drop for Bomb<N> {
                fn drop(&mut self) {
                    assert!(self.0.fetch_add(1, SeqCst) > 0 || !self.1, "boom");
                }
            }

            #[component]
            struct Doomed;
            #[component(requires(Doomed))]
            struct NeedsDoomed;

            impl Default for Doomed {
                fn default() -> Self {
                    panic!("boom")
                }
            }

            #[test]
            fn a_panic_inside_a_call_leaves_the_world_consistent_and_drops_nothing_twice() {
                type Call = fn(&mut World, Entity, (Bomb<0>, Bomb<1>));
                let calls: [Call; 7] = [
                    |world, entity, spare| world.insert(entity, spare).unwrap(),
                    |world, entity, spare| world.insert(entity, (spare, Tag)).unwrap(),
                    |world, entity, _| world.remove::<(Bomb<0>, Bomb<1>)>(entity).unwrap(),
                    |world, entity, _| world.despawn(entity).unwrap(),
                    |world, _, _| world.clear(),
                    |world, entity, spare| world.insert(entity, (spare, NeedsDoomed)).unwrap(),
                    |world, _, spare| _ = world.spawn((Number(9), spare, NeedsDoomed)),
                ];
                for (case, call) in calls.into_iter().enumerate() {
                    for armed in 0..6 {
                        let drops: [Arc<AtomicU32>; 8] = Default::default();
                        let pair = |at: usize| {
                            let live = |at| at == armed && case < 5;
                            (
                                Bomb::<0>(drops[at].clone(), live(at)),
                                Bomb::<1>(drops[at + 1].clone(), live(at + 1)),
                            )
                        };
                        let mut world = World::new();
                        let all =
                            world.spawn_batch((0..3).map(|n| (Number(n), pair(2 * n as usize))));
                        assert_eq!(
                            panic_of(|| call(&mut world, all[armed / 2], pair(6))),
                            "boom"
                        );

                        let alive = all.iter().copied().filter(|it| world.contains(*it));
                        assert_eq!(
                            sorted(world.query::<Entity>()),
                            sorted(alive),
                            "call {case}"
                        );
                        assert_eq!(world.len(), world.query::<Entity>().count());
                        for (entity, number, first, second) in
                            world.query::<(Entity, &Number, Option<&Bomb<0>>, Option<&Bomb<1>>)>()
                        {
                            assert_eq!(all[number.0 as usize], entity);
                            assert_eq!(first.is_some(), world.has::<Bomb<0>>(entity));
                            assert!(first.is_none_or(|it| it.0.load(SeqCst) == 0));
                            assert!(second.is_none_or(|it| it.0.load(SeqCst) == 0));
                        }
                        let later = world.spawn((Number(7), Tag));
                        assert_eq!(world.get::<Number>(later).unwrap().0, 7);
                        assert!(!world.has::<Bomb<0>>(later) && !world.has::<Bomb<1>>(later));
                        drop(world);
                        assert!(drops.iter().all(|it| it.load(SeqCst) <= 1), "call {case}");
                    }
                }
            }
        }
    };
}

stored!(in_tables, #[component]);
stored!(sparse, #[component(sparse)]);

fn aligned<T: ?Sized>(reference: &T, to: usize) -> bool {
    std::hint::black_box(std::ptr::from_ref(reference))
        .addr()
        .is_multiple_of(to)
}

#[test]
fn slices_of_over_aligned_values_are_aligned_and_an_empty_column_gives_none() {
    #[component]
    #[repr(align(64))]
    struct Nothing;
    fn lengths(world: &mut World) -> Vec<usize> {
        let mut query = world.query_mut::<(&mut in_tables::Wide, &mut Nothing)>();
        assert!(
            query
                .slices()
                .all(|it| aligned(it.0, 256) && aligned(it.1, 64))
        );
        assert!(
            query
                .slices_mut()
                .all(|it| aligned(it.0, 256) && aligned(it.1, 64))
        );
        query.slices().map(|it| it.1.len()).collect()
    }
    let (mut world, tokens) = (World::new(), Tokens::default());
    let pair = || (in_tables::Wide(tokens.issue()), Nothing);
    let all = world.spawn_batch((0..9).map(|_| pair()));
    world.insert(all[0], Tag).unwrap();
    world.shrink_to_fit();
    assert_eq!(lengths(&mut world), [8, 1]);
    world.despawn(all[0]).unwrap();
    assert_eq!(lengths(&mut world), [8]);
    world.shrink_to_fit();
    assert_eq!(lengths(&mut world), [8]);
    world.spawn((pair(), Tag));
    assert_eq!(lengths(&mut world), [8, 1]);
}

/// An iterator with the size hint that it is told to give.
struct Hinting<I>(I, (usize, Option<usize>));

impl<I: Iterator> Iterator for Hinting<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.1
    }
}

#[test]
fn spawn_batch_makes_one_entity_for_each_item_whatever_the_size_hint() {
    let hints = [
        (0, Some(0)),
        (3, Some(3)),
        (5000, Some(5000)),
        (0, Some(usize::MAX)),
        (usize::MAX, None),
    ];
    for hint in hints {
        let mut world = World::new();
        let all = world.spawn_batch(Hinting((0..100).map(|n| (Number(n), Tag)), hint));
        let numbers = all.iter().map(|it| world.get::<Number>(*it).unwrap().0);
        assert!(numbers.eq(0..100), "{hint:?}");
        assert_eq!(world.len(), 100);

        let mut honest = World::new();
        assert_eq!(honest.spawn_batch((0..100).map(Number)), all);
        assert_eq!(honest.spawn(()), world.spawn(()), "no id was set aside");
    }
}

#[test]
fn spawn_batch_sets_no_memory_aside_for_an_upper_bound() {
    let mut world = World::new();
    let vast = (0..u32::MAX).take_while(|n| *n < 100).map(Number);
    assert_eq!(world.spawn_batch(vast).len(), 100);
    let bytes: usize = world.tables().map(|table| table.bytes()).sum();
    let needed = 100 * (size_of::<Number>() + size_of::<Entity>());
    assert!((needed..=2 * needed).contains(&bytes), "{bytes} bytes");
}

#[test]
fn spawn_batch_keeps_whole_entities_when_its_iterator_panics() {
    #[component]
    struct Held(#[expect(dead_code, reason = "it is only dropped")] Token);
    let (mut world, tokens) = (World::new(), Tokens::default());
    let items = (0..100).map(|n| {
        assert!(n < 40, "halfway");
        (Number(n), Held(tokens.issue()))
    });
    assert_eq!(panic_of(|| world.spawn_batch(items)), "halfway");
    assert_eq!((world.len(), tokens.live()), (40, 40));
    for (entity, number, _) in world.query::<(Entity, &Number, &Held)>() {
        assert_eq!(world.get::<Number>(entity).unwrap().0, number.0);
    }
    drop(world);
    assert_eq!(tokens.live(), 0);
}

#[component]
struct Text(String);
#[component(sparse)]
struct Rare(String);

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_world_agrees_with_a_map_after_any_calls(
        calls in prop::collection::vec((0..12_u8, any::<prop::sample::Index>(), any::<u32>()), 0..150),
    ) {
        type Row = (Option<u32>, Option<String>, Option<String>);
        let (mut world, mut model) = (World::new(), BTreeMap::<Entity, Row>::new());
        let mut ever = vec![world.spawn(())];
        model.insert(ever[0], Row::default());
        for (call, which, n) in calls {
            let (entity, text) = (*which.get(&ever), n.to_string());
            let (alive, mut unused) = (model.contains_key(&entity), Row::default());
            let row = model.get_mut(&entity).unwrap_or(&mut unused);
            match call {
                0..=2 => {
                    let new = world.spawn((Number(n), Rare(text.clone())));
                    prop_assert!(!ever.contains(&new));
                    ever.push(new);
                    model.insert(new, (Some(n), None, Some(text)));
                }
                3 => {
                    prop_assert_eq!(world.insert(entity, Text(text.clone())).is_ok(), alive);
                    row.1 = Some(text);
                }
                4 => {
                    let bundle = (Rare(text.clone()), Number(n), Text(text.clone()));
                    prop_assert_eq!(world.insert(entity, bundle).is_ok(), alive);
                    *row = (Some(n), Some(text.clone()), Some(text));
                }
                5 => {
                    prop_assert_eq!(world.remove::<(Number, Rare)>(entity).is_ok(), alive);
                    (row.0, row.2) = (None, None);
                }
                6 => prop_assert_eq!(world.take::<Text>(entity).map(|it| it.0), row.1.take()),
                7 => prop_assert_eq!(world.take::<Rare>(entity).map(|it| it.0), row.2.take()),
                8 | 9 => prop_assert_eq!(world.despawn(entity).is_ok(), model.remove(&entity).is_some()),
                10 if n % 8 == 0 => {
                    world.clear();
                    model.clear();
                }
                _ => world.shrink_to_fit(),
            }
            let rows = world.query::<(Entity, Option<&Number>, Option<&Text>, Option<&Rare>)>();
            let rows = rows.iter().map(|(entity, number, text, rare)| {
                (entity, (number.map(|it| it.0), text.map(|it| it.0.clone()), rare.map(|it| it.0.clone())))
            });
            prop_assert_eq!(sorted(rows), Vec::from_iter(model.clone()));
            prop_assert_eq!(world.len(), model.len());
            for entity in &ever {
                let number = model.get(entity).and_then(|row| row.0);
                prop_assert_eq!(world.get::<Number>(*entity).map(|it| it.0), number);
            }
        }
    }
}
