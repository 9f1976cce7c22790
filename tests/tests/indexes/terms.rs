//! Each kind of term and filter, against a system with the same, after each of many random changes.

use ecs::prelude::*;
use ecs_tests::sorted;
use fastrand::Rng;

use crate::{Contents, Rare, Red, Seen, Tile, keys, points};

#[contract]
trait Weighty {
    fn weight(&self) -> i32;
    fn set(&mut self, weight: i32);
}

macro_rules! weighty {
    ($(#[$attribute:meta] $name:ident)*) => {$(
        #[$attribute]
        struct $name(i32);

        impl Weighty for $name {
            fn weight(&self) -> i32 {
                self.0
            }
            fn set(&mut self, weight: i32) {
                self.0 = weight;
            }
        }
    )*};
}

weighty! {
    #[component(implements(Weighty))] Stone
    #[component(sparse, implements(Weighty))] Feather
}

#[entity_kind]
struct Crate;

#[derive(QueryData)]
struct Load<'a> {
    tile: &'a Tile,
    feather: Option<&'a Feather>,
}

#[system(with(Red))]
fn reweigh(it: &mut dyn Weighty, weight: In<i32>) {
    it.set(*weight);
}

#[resource(default)]
#[derive(Default)]
struct Scanned(Contents);

/// Makes one change, with numbers below 10.
fn change(world: &mut World, all: &mut Vec<Entity>, rng: &mut Rng) {
    let (at, number) = (rng.usize(..all.len()), rng.i32(0..10));
    let entity = all[at];
    match rng.u8(..22) {
        0 => all.push(world.spawn((Crate, Tile(number)))),
        1 => {
            world.despawn(entity).unwrap();
            all[at] = world.spawn(());
        }
        2 | 3 => world.insert(entity, Tile(number)).unwrap(),
        4 => world.insert(entity, Stone(number)).unwrap(),
        5 | 6 => world.insert(entity, Feather(number)).unwrap(),
        7 => world.insert(entity, Red).unwrap(),
        8 => world.insert(entity, Rare).unwrap(),
        9 => world.remove::<Tile>(entity).unwrap(),
        10 => world.remove::<Stone>(entity).unwrap(),
        11 => world.remove::<Feather>(entity).unwrap(),
        12 => world.remove::<Red>(entity).unwrap(),
        13 => world.remove::<Rare>(entity).unwrap(),
        14 => world.disable(entity).unwrap(),
        15 | 16 => world.enable(entity).unwrap(),
        17 => _ = world.get_mut::<Tile>(entity).map(|it| it.0 = number),
        18 => _ = world.get_mut::<Stone>(entity).map(|it| it.0 = number),
        19 => _ = world.get_mut::<Feather>(entity).map(|it| it.0 = number),
        20 => world.run_system::<reweigh>(number).unwrap(),
        _ => _ = world.set_parent(entity, rng.choice(&*all).copied().filter(|_| number < 5)),
    }
}

/// Each declares both kinds of index with these options and terms, and a system with the same.
macro_rules! cases {
    ($($test:ident [$($option:tt)*] |$($name:ident: $term:ty),*| $key:expr;)*) => {$(
        #[test]
        fn $test() {
            #[index($($option)*)]
            fn keyed($($name: $term),*) -> i32 {
                $key
            }
            #[spatial_index($($option)*)]
            fn placed($($name: $term),*) -> ([f32; 2], i32) {
                let key = keyed($($name),*);
                ([key as f32, 1.0], key)
            }
            #[system]
            fn read(lookup: Lookup<keyed>, near: Near<placed>, seen: Res<Seen>) {
                seen.0.lock().unwrap().extend([keys!(lookup), points!(near)]);
            }
            #[system($($option)*)]
            fn scan(entity: Entity, mut scanned: ResMut<Scanned>, $($name: $term),*) {
                scanned.0.push((entity, keyed($($name),*)));
            }
            solver! { Game { jobs { read, scan } } }
            let (mut world, mut rng, mut found) = (World::new(), Rng::with_seed(7), 0);
            let mut all = world.spawn_batch((0..10).map(Tile));
            let mut game = start!(Game, &mut world, Executor::Serial);
            for round in 0..500 {
                change(&mut world, &mut all, &mut rng);
                game.update(&mut world).unwrap();
                let expected = sorted(world.resource_mut::<Scanned>().unwrap().0.drain(..));
                assert_eq!(Seen::take(&world), [&expected[..]; 2], "in round {round}");
                found += expected.len();
            }
            assert!(found > 100, "only {found} matched");
        }
    )*};
}

cases! {
    an_index_follows_each_of_two_terms [] |tile: &Tile, stone: &Stone| tile.0 + stone.0;
    an_index_follows_a_sparse_term [] |feather: &Feather| feather.0;
    an_index_follows_a_sparse_term_beside_another [] |a: &Tile, b: &Feather| a.0 + b.0;
    an_index_follows_optional_terms []
        |a: Option<&Stone>, b: Option<&Feather>| a.map_or(10, |it| it.0) + b.map_or(20, |it| it.0);
    an_index_follows_has []
        |tile: &Tile, red: Has<Red>, rare: Has<Rare>| tile.0 + 10 * i32::from(*red) + 20 * i32::from(*rare);
    an_index_follows_each_implementer_of_a_contract []
        |all: Each<&dyn Weighty>| all.map(|it| it.weight() + 1).sum();
    an_index_follows_a_named_term [] |load: Load| load.tile.0 + load.feather.map_or(10, |it| it.0);
    an_index_follows_the_parent [] |parent: &Parent| (parent.get().to_bits() % 37) as i32;
    an_index_follows_the_children [] |children: &Children| children.iter().count() as i32;
    an_index_of_the_entity_alone_holds_all [] |entity: Entity| (entity.to_bits() % 37) as i32;
    an_index_follows_with [with(Red)] |tile: &Tile| tile.0;
    an_index_follows_without [without(Red)] |tile: &Tile| tile.0;
    an_index_follows_a_sparse_with [with(Rare)] |tile: &Tile| tile.0;
    an_index_follows_a_sparse_without [without(Rare)] |tile: &Tile| tile.0;
    an_index_follows_any_of [any_of(Red, Rare)] |tile: &Tile| tile.0;
    an_index_follows_a_kind [with(Crate)] |tile: &Tile| tile.0;
    an_index_follows_a_contract_in_its_filter [with(dyn Weighty)] |tile: &Tile| tile.0;
    an_index_with_disabled_holds_just_those [with(Disabled)] |tile: &Tile| tile.0;
    an_index_that_asks_for_disabled_holds_both []
        |tile: &Tile, hidden: Has<Disabled>| tile.0 + 10 * i32::from(*hidden);
}

#[test]
fn each_instance_of_a_generic_index_is_an_index_of_its_own() {
    #[index]
    fn by_weight<T: Component + Weighty, const PER: i32>(it: &T) -> i32 {
        it.weight() / PER
    }
    #[system]
    fn read<T: Component + Weighty>(lookup: Lookup<by_weight<T, 1>>, seen: Res<Seen>) {
        seen.0.lock().unwrap().push(keys!(lookup));
    }
    solver! { Game { jobs { read::<Stone>, read::<Feather> } } }
    let mut world = World::new();
    let both = world.spawn((Stone(8), Feather(2)));
    assert_eq!(keys!(world.lookup::<by_weight<Stone, 4>>()), [(both, 2)]);
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(sorted(Seen::take_tiles(&world)), [2, 8]);
    assert_eq!(Game::PLAN.indexes().count(), 2);
}

#[test]
fn a_reader_sees_a_write_through_a_contract_and_one_to_an_implementer() {
    #[index]
    fn stones(stone: &Stone) -> i32 {
        stone.0
    }
    #[index]
    fn totals(all: Each<&dyn Weighty>) -> i32 {
        all.map(Weighty::weight).sum()
    }
    #[system]
    fn read(stones: Lookup<stones>, totals: Lookup<totals>, seen: Res<Seen>) {
        seen.0
            .lock()
            .unwrap()
            .extend([keys!(stones), keys!(totals)]);
    }
    #[system]
    fn soak(feather: &mut Feather) {
        feather.0 += 10;
    }
    solver! { Game { jobs(i32) { read, reweigh, read.again(), soak, read.again() } } }
    let tiles = ecs_tests::on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn((Stone(1), Feather(2), Red));
        let mut game = start!(Game, &mut world, executor);
        game.update(&mut world, 4).unwrap();
        Seen::take_tiles(&world)
    });
    assert_eq!(tiles, [1, 3, 4, 8, 4, 18]);
}
