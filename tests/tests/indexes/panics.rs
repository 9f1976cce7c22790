//! A panic in an index's function, or in a key, reaches the caller and spoils nothing.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use ecs::prelude::*;
use ecs_tests::{panic_of, with_threads};

use crate::{Seen, TILES, Tile, crowd, keys, points, scan, step};

/// Panics once, at a chosen call.
struct Fuse(AtomicIsize);

impl Fuse {
    const fn new() -> Self {
        Self(AtomicIsize::new(-1))
    }

    fn light(&self, calls: isize) {
        self.0.store(calls, Relaxed);
    }

    fn burn(&self) {
        if self.0.fetch_sub(1, Relaxed) == 0 {
            std::panic::resume_unwind(Box::new("blown"));
        }
    }
}

/// Before each try, every tile moves, and one entity goes and one comes.
fn recovers(world: &mut World, fuse: &Fuse, mut read: impl FnMut(&mut World) -> crate::Contents) {
    let all = crowd(world, 300);
    for (entity, calls) in all.into_iter().zip([5, 0, 1, 30, 150, 299]) {
        world.run_system::<step>(()).unwrap();
        world.despawn(entity).unwrap();
        world.spawn(Tile(3));
        fuse.light(calls);
        assert_eq!(panic_of(|| read(world)), "blown");
        assert!(read(world) == scan(world), "after call {calls}");
    }
}

#[test]
fn the_host_can_ask_again_after_the_function_has_panicked() {
    static FUSE: Fuse = Fuse::new();
    #[index]
    fn keyed(tile: &Tile) -> i32 {
        FUSE.burn();
        tile.0
    }
    #[spatial_index]
    fn placed(tile: &Tile) -> ([f32; 2], i32) {
        FUSE.burn();
        ([tile.0 as f32; 2], tile.0)
    }
    recovers(&mut World::new(), &FUSE, |it| keys!(it.lookup::<keyed>()));
    recovers(&mut World::new(), &FUSE, |it| points!(it.near::<placed>()));
}

#[test]
fn no_reader_runs_on_an_index_whose_function_panicked_and_the_next_update_mends_it() {
    static FUSE: Fuse = Fuse::new();
    #[index]
    fn keyed(tile: &Tile) -> i32 {
        FUSE.burn();
        tile.0
    }
    #[spatial_index]
    fn placed(tile: &Tile) -> ([f32; 2], i32) {
        FUSE.burn();
        ([tile.0 as f32; 2], tile.0)
    }
    #[system]
    fn read(lookup: Lookup<keyed>, near: Near<placed>, seen: Res<Seen>) {
        seen.0
            .lock()
            .unwrap()
            .extend([keys!(lookup), points!(near)]);
    }
    solver! { Game { jobs { read } } }
    for (threads, executor) in [(1, Executor::Serial), (4, Executor::Parallel)] {
        with_threads(threads, || {
            let mut world = World::new();
            let mut game = start!(Game, &mut world, executor);
            recovers(&mut world, &FUSE, |world| {
                game.update(world).unwrap();
                let [by_key, by_place] = Seen::take(world).try_into().unwrap();
                assert!(by_key == by_place);
                by_key
            });
        });
    }
}

/// Each test has a key that burns the fuse in one of its methods.
macro_rules! brittle_keys {
    ($($test:ident: $method:literal,)*) => {$(
        #[test]
        fn $test() {
            static FUSE: Fuse = Fuse::new();
            fn pass(method: &str) {
                if method == $method {
                    FUSE.burn();
                }
            }
            struct Key(i32);
            impl Hash for Key {
                fn hash<H: Hasher>(&self, hasher: &mut H) {
                    pass("hash");
                    self.0.hash(hasher);
                }
            }
            impl PartialEq for Key {
                fn eq(&self, other: &Self) -> bool {
                    pass("eq");
                    self.0 == other.0
                }
            }
            impl Eq for Key {}
            impl Drop for Key {
                fn drop(&mut self) {
                    pass("drop");
                }
            }
            #[index]
            fn keyed(tile: &Tile) -> Key {
                Key(tile.0)
            }
            recovers(&mut World::new(), &FUSE, |world| {
                let (lookup, mut all) = (world.lookup::<keyed>(), Vec::new());
                for key in 0..TILES {
                    all.extend(lookup.get(&Key(key)).map(|entity| (entity, key)));
                }
                ecs_tests::sorted(all)
            });
        }
    )*};
}

brittle_keys! {
    an_index_is_right_after_a_panic_in_hash: "hash",
    an_index_is_right_after_a_panic_in_eq: "eq",
    an_index_is_right_after_a_panic_in_the_drop_of_a_key: "drop",
}

#[test]
fn the_writes_of_a_system_that_panicked_are_indexed() {
    #[system]
    fn stumble(tile: &mut Tile, _: Lookup<crate::by_tile>, _: Near<crate::on_line>) {
        tile.0 = (tile.0 + 1) % TILES;
        if tile.0 == 30 {
            std::panic::resume_unwind(Box::new("fell"));
        }
    }
    solver! { Game { jobs { stumble } } }
    for executor in [Executor::Serial, Executor::Parallel] {
        let mut world = World::new();
        crowd(&mut world, 100);
        let mut game = start!(Game, &mut world, executor);
        assert_eq!(panic_of(|| game.update(&mut world)), "fell");
        assert_eq!(crate::ask(&mut world), scan(&world));
    }
}
