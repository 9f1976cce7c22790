//! The guard on chains of hooks. Each endless hook has a brake of its own, which the guard must come before.

use ecs::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

fn was_stopped(world: &mut World) -> bool {
    let failures = world.take_hook_failures();
    failures
        .iter()
        .any(|error| matches!(error, ecs::Error::EndlessHooks { .. }))
}

#[test]
fn an_endless_hook_that_spawns_two_large_entities_is_stopped_within_512_mb() {
    const BRAKE: usize = (512 << 20) / size_of::<Cell>();
    static QUEUED: AtomicUsize = AtomicUsize::new(0);
    #[component(on_insert = divide)]
    struct Cell(#[allow(dead_code)] [u8; 4096]);
    fn divide(_: &Cell, _: Entity, commands: &mut Commands) {
        if QUEUED.load(Relaxed) < BRAKE {
            QUEUED.fetch_add(2, Relaxed);
            commands.spawn(Cell([0; 4096]));
            commands.spawn(Cell([0; 4096]));
        }
    }

    let mut world = World::new();
    world.spawn(Cell([0; 4096]));
    assert!(
        QUEUED.load(Relaxed) < BRAKE,
        "the guard let 512 MB of commands be queued"
    );
    assert!(was_stopped(&mut world));
}

#[test]
fn an_endless_hook_that_spawns_a_thousand_is_stopped_within_20_million_commands() {
    const BRAKE: usize = 20_000_000;
    static QUEUED: AtomicUsize = AtomicUsize::new(0);
    #[component(on_insert = scatter)]
    struct Spore;
    fn scatter(_: &Spore, _: Entity, commands: &mut Commands) {
        if QUEUED.load(Relaxed) < BRAKE {
            QUEUED.fetch_add(1000, Relaxed);
            (0..1000).for_each(|_| _ = commands.spawn(Spore));
        }
    }

    let mut world = World::new();
    world.spawn(Spore);
    assert!(
        QUEUED.load(Relaxed) < BRAKE,
        "the guard let {BRAKE} commands be queued"
    );
    assert!(was_stopped(&mut world));
}

#[test]
fn a_cascade_of_1024_rows_of_1024_tiles_completes() {
    #[component(on_insert = spawn_rows)]
    struct Map;
    #[component(on_insert = spawn_tiles)]
    struct Row;
    #[component]
    struct Tile;
    fn spawn_rows(_: &Map, _: Entity, commands: &mut Commands) {
        (0..1024).for_each(|_| _ = commands.spawn(Row));
    }
    fn spawn_tiles(_: &Row, _: Entity, commands: &mut Commands) {
        (0..1024).for_each(|_| _ = commands.spawn(Tile));
    }

    let mut world = World::new();
    world.spawn(Map);
    assert_eq!(world.query::<&Tile>().count(), 1024 * 1024);
    assert!(!was_stopped(&mut world));
}

#[component(on_insert = burn)]
struct Fuse(u64);

fn burn(fuse: &Fuse, entity: Entity, commands: &mut Commands) {
    if fuse.0 > 0 {
        commands.insert(entity, Fuse(fuse.0 - 1));
    }
}

#[test]
fn a_chain_of_1_200_000_links_completes() {
    let mut world = World::new();
    let entity = world.spawn(Fuse(1_200_000));
    assert_eq!(world.get::<Fuse>(entity).unwrap().0, 0);
    assert!(!was_stopped(&mut world));
}

#[test]
fn a_chain_is_stopped_within_20_million_links() {
    let mut world = World::new();
    world.spawn(Fuse(20_000_000));
    assert!(was_stopped(&mut world));
}

#[test]
fn many_endless_chains_of_one_system_cost_little_more_than_one() {
    static QUEUED: AtomicUsize = AtomicUsize::new(0);
    #[component(on_insert = renew)]
    struct Ulcer(#[expect(dead_code, reason = "it only takes room")] [u8; 4096]);
    fn renew(_: &Ulcer, entity: Entity, commands: &mut Commands) {
        QUEUED.fetch_add(1, Relaxed);
        commands.insert(entity, Ulcer([0; 4096]));
    }
    #[system]
    fn infect(mut commands: Commands) {
        (0..100).for_each(|_| _ = commands.spawn(Ulcer([0; 4096])));
    }

    let mut world = World::new();
    assert_eq!(
        world.run_system::<infect>(()).unwrap_err().failures().len(),
        100
    );
    assert!(QUEUED.load(Relaxed) < 100_000);
    let entity = world.spawn(Fuse(1000));
    assert_eq!(world.get::<Fuse>(entity).unwrap().0, 0);
}
