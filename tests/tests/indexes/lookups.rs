//! `Lookup`, and its keys.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Token, Tokens};
use fastrand::Rng;

use crate::{Rare, Red, Tile, by_tile, crowd, scan};

#[test]
fn get_gives_entities_in_ascending_order_whatever_their_rows() {
    let mut world = World::new();
    let all = world.spawn_batch([Tile(3); 6]);
    for at in [4, 0, 2] {
        world.insert(all[at], Red).unwrap();
    }
    let lookup = world.lookup::<by_tile>();
    assert_eq!(Vec::from_iter(lookup.get(&3)), all);
    let mut rest = lookup.get(&3);
    rest.next();
    assert_eq!((rest.len(), lookup.get(&4).len()), (5, 0));
}

#[test]
fn single_fails_with_the_count_unless_one_entity_has_the_key() {
    let mut world = World::new();
    let [alone, ..] = [1, 2, 2, 2].map(|it| world.spawn(Tile(it)));
    let lookup = world.lookup::<by_tile>();
    assert_eq!(lookup.single(&1).unwrap(), alone);
    for (key, matches) in [(0, 0), (2, 3)] {
        let error = lookup.single(&key).unwrap_err();
        assert!(matches!(error, Error::NotSingle { count, .. } if count == matches));
        assert!(error.to_string().contains("by_tile"), "{error}");
    }
}

#[test]
fn a_key_is_looked_up_by_what_it_borrows_as() {
    #[component]
    struct Title(&'static str);
    #[index]
    fn by_title(title: &Title) -> String {
        title.0.to_lowercase()
    }
    let mut world = World::new();
    let [king, _] = ["King", "Queen"].map(|it| world.spawn(Title(it)));
    let lookup = world.lookup::<by_title>();
    assert_eq!(lookup.single("king").unwrap(), king);
    assert_eq!(lookup.get("King").len(), 0);
    assert_eq!(by_title(&Title("Jack")), "jack");
}

#[test]
fn keys_with_one_hash_stay_apart() {
    #[derive(PartialEq, Eq)]
    struct Blunt(i32);
    impl Hash for Blunt {
        fn hash<H: Hasher>(&self, _: &mut H) {}
    }
    #[index]
    fn by_blunt(tile: &Tile) -> Blunt {
        Blunt(tile.0)
    }
    let mut world = World::new();
    for entity in crowd(&mut world, 100).into_iter().step_by(9) {
        world.get_mut::<Tile>(entity).unwrap().0 += 1;
        let (tiles, lookup) = (scan(&world), world.lookup::<by_blunt>());
        for key in 0..=crate::TILES {
            let expected = tiles.iter().filter(|it| it.1 == key).map(|it| it.0);
            assert!(lookup.get(&Blunt(key)).eq(expected));
        }
    }
}

#[test]
fn keys_and_values_are_dropped_once_and_do_not_pile_up() {
    #[component]
    struct Source(Tokens, u32);
    struct Key(u32, #[expect(dead_code, reason = "it counts drops")] Token);
    impl PartialEq for Key {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl Eq for Key {}
    impl Hash for Key {
        fn hash<H: Hasher>(&self, hasher: &mut H) {
            self.0.hash(hasher);
        }
    }
    #[index]
    fn by_key(source: &Source) -> Key {
        Key(source.1, source.0.issue())
    }
    #[spatial_index]
    fn places(source: &Source) -> ([f32; 2], Token) {
        ([source.1 as f32; 2], source.0.issue())
    }
    let (tokens, mut world) = (Tokens::default(), World::new());
    let all = world.spawn_batch((0..50).map(|it| Source(tokens.clone(), it)));
    for round in 0..200 {
        for entity in all.iter().step_by(1 + round % 7) {
            world.get_mut::<Source>(*entity).unwrap().1 += 50;
        }
        let _ = world.lookup::<by_key>();
        let _ = world.near::<places>();
        assert!((100..400).contains(&tokens.live()), "{}", tokens.live());
    }
    drop(world);
    assert_eq!(tokens.live(), 0);
}

/// Makes rounds of few and of many changes to about `count` entities, which share `keys` keys.
fn agrees_after_changes(count: usize, keys: i32) {
    let (mut rng, mut world) = (Rng::with_seed(count as u64), World::new());
    let mut all = world.spawn_batch((0..count).map(|_| Tile(rng.i32(0..keys))));
    for round in 0..24 {
        for _ in 0..[0, 1, 1, 3, count / 16, count / 2][round % 6] {
            let (at, tile) = (rng.usize(..all.len()), Tile(rng.i32(0..keys)));
            let entity = all[at];
            match rng.u8(..12) {
                0 | 1 if all.len() > 1 => world.despawn(all.swap_remove(at)).unwrap(),
                0..4 => all.push(world.spawn(tile)),
                4 => world.remove::<Tile>(entity).unwrap(),
                5 => world.insert(entity, tile).unwrap(),
                6 => world.insert(entity, (Red, Rare)).unwrap(),
                7 => world.disable(entity).unwrap(),
                8 => world.enable(entity).unwrap(),
                _ => _ = world.get_mut(entity).map(|it| *it = tile),
            }
        }
        let mut groups = BTreeMap::from_iter((0..keys).map(|key| (key, Vec::new())));
        for (entity, key) in scan(&world) {
            groups.get_mut(&key).unwrap().push(entity);
        }
        let lookup = world.lookup::<by_tile>();
        for (key, group) in groups {
            assert_eq!(lookup.get(&key).len(), group.len());
            assert_eq!(Vec::from_iter(lookup.get(&key)), group, "in round {round}");
            let only = (group.len() == 1).then(|| group[0]);
            assert_eq!(lookup.single(&key).ok(), only);
        }
    }
}

#[test]
fn small_groups_agree_with_a_scan_after_random_changes() {
    for (count, keys) in [(1, 2), (8, 8), (33, 10), (257, 300), (1500, 400)] {
        agrees_after_changes(count, keys);
    }
}

#[test]
fn huge_groups_agree_with_a_scan_after_random_changes() {
    for (count, keys) in [(256, 1), (1000, 1), (3000, 3)] {
        agrees_after_changes(count, keys);
    }
}
