//! What a running program allocates, by a counting allocator.

use std::alloc::{self, GlobalAlloc, Layout};
use std::cell::Cell;
use std::time::Duration;

use ecs::prelude::*;

/// Counts for each thread, since tests run side by side and `Serial` uses only the caller's.
struct Counting;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
    static BYTES: Cell<isize> = const { Cell::new(0) };
}

// SAFETY: it passes each call on to the system's allocator, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        BYTES.set(BYTES.get() + layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { alloc::System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        BYTES.set(BYTES.get() - layout.size() as isize);
        // SAFETY: the caller's promise.
        unsafe { alloc::System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[component]
struct Position(f32);
#[component]
struct Velocity(f32);
#[component(on_remove = mourn)]
struct Age(u32);
#[component(sparse)]
struct Old;
#[event]
struct Died;
#[resource(default)]
#[derive(Default)]
struct Counts {
    deaths: usize,
    left: usize,
    news: usize,
}
#[resource]
struct Movers(ComponentGroup);

fn mourn(_: &Age, _: Entity, commands: &mut Commands) {
    commands.send(Died);
}

#[condition]
fn never() -> bool {
    false
}

#[system]
fn fall(velocity: &mut Velocity, time: Res<Time>) {
    velocity.0 -= time.delta_secs();
}

#[system]
fn advance(position: &mut Position, velocity: &Velocity) {
    position.0 += velocity.0;
}

#[system]
fn damp(mut all: Query<&mut Velocity>, movers: Res<Movers>) {
    all.par_for_each(|velocity| velocity.0 *= 0.9);
    all.for_each_in(&movers.0, |velocity| velocity.0 *= 0.9);
}

#[system]
fn breed(mut commands: Commands) {
    commands.spawn((Age(0), Position(0.0), Velocity(0.0)));
}

#[system]
fn age(entity: Entity, age: &mut Age, mut commands: Commands) {
    age.0 += 1;
    match age.0 {
        1 => commands.insert(entity, Old),
        2 => commands.remove::<Velocity>(entity),
        _ => commands.despawn(entity),
    }
}

/// Leaves a disabled entity with unseen changes in each frame, and despawns the one before.
#[system]
fn hide(hidden: Query<Entity, With<Disabled>>, mut commands: Commands) {
    hidden.iter().for_each(|entity| commands.despawn(entity));
    let entity = commands.spawn(Position(0.0));
    commands.disable(entity);
}

#[system]
fn watch<const N: u8>(
    mut died: EventReader<Died>,
    left: Left<With<Age>>,
    changed: Query<Entity, Changed<Position>>,
    mut counts: ResMut<Counts>,
) {
    counts.deaths += died.read().count();
    counts.left += left.read().count();
    counts.news += changed.count();
}

#[solver_action]
fn draw(position: &Position, mut lowest: InMut<f32>) {
    *lowest = lowest.min(position.0);
}

solver! {
    Game {
        needs(Movers)
        jobs {
            fixed(60) { substeps(2) { fall, advance } },
            damp,
            parallel { breed, age, hide },
            watch::<0>,
            watch::<1>.disabled(),
            when(never) { watch::<2> },
        }
        group graphics(&mut f32) { draw }
    }
}

/// A world with so many lasting entities, and its solver on `Serial`.
fn start(entities: usize) -> (World, Game) {
    let mut world = World::new();
    world.spawn_batch((0..entities).map(|_| (Position(0.0), Velocity(0.0))));
    let movers = Movers(world.component_group(Filter::new().all_of::<Velocity>()));
    let mut game = Game::new(&mut world, movers).unwrap();
    game.set_executor(Executor::Serial);
    (world, game)
}

fn play(world: &mut World, game: &mut Game, frames: usize) {
    for _ in 0..frames {
        world.advance_time(Duration::from_secs(1) / 60);
        game.update(world).unwrap();
        game.graphics(world, &mut 0.0).unwrap();
    }
}

#[test]
fn a_steady_frame_on_serial_allocates_nothing() {
    for entities in [10, 5000] {
        let (mut world, mut game) = start(entities);
        play(&mut world, &mut game, 20);
        let before = ALLOCATIONS.get();
        assert!(before > 0, "the allocator counts");
        play(&mut world, &mut game, 50);
        assert_eq!(ALLOCATIONS.get() - before, 0, "with {entities} entities");
        assert!(world.resource::<Counts>().unwrap().news > 60 * entities);
    }
}

#[test]
fn memory_stays_flat_over_100_000_frames_of_spawns_despawns_and_events() {
    let (mut world, mut game) = start(0);
    game.enable::<watch<1>>();
    play(&mut world, &mut game, 1);
    game.disable::<watch<1>>();
    play(&mut world, &mut game, 4999);
    let before = BYTES.get();
    for _ in 0..19 {
        play(&mut world, &mut game, 5000);
        assert!(
            BYTES.get() <= before,
            "{} bytes grew to {}",
            before,
            BYTES.get()
        );
    }
    let counts = world.resource::<Counts>().unwrap();
    assert_eq!((counts.deaths, counts.left), (99_997, 99_997));
}

#[test]
fn shrink_to_fit_gives_back_the_memory_of_despawned_entities() {
    let (mut world, before) = (World::new(), BYTES.get());
    #[component]
    struct Large(#[expect(dead_code, reason = "it only takes room")] [u64; 64]);
    world.spawn_batch((0..10_000).map(|_| (Large([0; 64]), Old)));
    let full = BYTES.get() - before;
    world.clear();
    world.shrink_to_fit();
    assert!(BYTES.get() - before < full / 20);
}

#[test]
fn dropping_a_world_and_its_solver_frees_everything() {
    let before = BYTES.get();
    let (mut world, mut game) = start(100);
    play(&mut world, &mut game, 10);
    drop((world, game));
    assert_eq!(BYTES.get(), before);
}
