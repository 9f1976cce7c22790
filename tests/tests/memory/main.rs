//! What a running program allocates, by a counting allocator.

mod bursts;
mod counting;

use std::time::Duration;

use ecs::prelude::*;
use rand::RngExt;

use self::counting::{ALLOCATIONS, BYTES, PEAK};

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
fn a_growing_column_does_not_hold_its_rows_twice() {
    #[component]
    struct Block(#[expect(dead_code, reason = "it only takes room")] [u32; 64]);
    let (mut world, before) = (World::new(), BYTES.get());
    PEAK.set(before);
    (0..70_000).for_each(|_| _ = world.spawn(Block([0; 64])));
    let (peak, kept) = (PEAK.get() - before, BYTES.get() - before);
    assert!(peak < kept + kept / 5, "{peak} bytes, to end with {kept}");
}

#[test]
fn a_query_of_the_host_and_a_builder_that_is_used_again_allocate_nothing() {
    let (mut world, mut builder) = (World::new(), EntityBuilder::new());
    world.spawn_batch((0..100).map(|_| Position(0.0)));
    let mut frame = || {
        let entity = builder.add(Position(0.0)).add((Velocity(0.0), Old));
        let entity = entity.spawn(&mut world).unwrap();
        assert_eq!(world.query::<(&Position, &Old)>().iter().count(), 1);
        world.despawn(entity).unwrap();
        ALLOCATIONS.get()
    };
    let [_, _, before, after] = [(); 4].map(|()| frame());
    assert_eq!(before, after);
}

#[test]
fn solvers_that_were_dropped_are_told_of_no_spawn() {
    #[system]
    fn track(_: Entered<With<Position>>, _: Left<Without<Position>>, _: Removed<Position>) {}
    solver! { Tracking { jobs { track } } }

    let allocations_after = |solvers| {
        let mut world = World::new();
        let mut all = Vec::from_iter((0..solvers).map(|_| Tracking::new(&mut world).unwrap()));
        (all.iter_mut()).for_each(|solver| solver.update(&mut world).unwrap());
        drop(all);
        let before = ALLOCATIONS.get();
        for _ in 0..2000 {
            let entity = world.spawn(Position(0.0));
            world.despawn(entity).unwrap();
        }
        ALLOCATIONS.get() - before
    };
    assert_eq!(allocations_after(100), allocations_after(1));
}

#[test]
fn dropping_a_world_and_its_solver_frees_everything() {
    let before = BYTES.get();
    let (mut world, mut game) = start(100);
    play(&mut world, &mut game, 10);
    drop((world, game));
    assert_eq!(BYTES.get(), before);
}

#[test]
fn a_sparse_component_with_one_holder_takes_little_memory() {
    let mut world = World::new();
    let last = *world
        .spawn_batch((0..1_000_000).map(|_| ()))
        .last()
        .unwrap();
    let before = BYTES.get();
    world.insert(last, Old).unwrap();
    let bytes = BYTES.get() - before;
    assert!(bytes < 250_000, "one holder costs {bytes} bytes");
}

#[component]
struct Nest(u32);
/// The frames that it has left.
#[component]
struct Chick(u32);
#[event]
struct Fed(#[target] Entity);
#[resource(default)]
#[derive(Default)]
struct Meals(usize);

impl Merge for Meals {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

/// How many chicks the nest of some number hatches in this frame.
type Brood = dyn Fn(u32) -> u32 + Sync;

#[system]
fn hatch(
    nest: &Nest,
    brood: In<&Brood>,
    mut commands: Commands,
    mut fed: EventWriter<Fed>,
    mut chicks: Scratch<Entity>,
) {
    chicks.extend((0..brood(nest.0)).map(|it| commands.spawn(Chick(it % 3))));
    fed.send_batch(chicks.iter().copied().map(Fed));
}

#[system]
fn eat(_: &Chick, fed: Inbox<Fed>, mut random: Random, mut meals: Reduce<Meals>) {
    meals.0 += fed.len() * random.random_range(1..3);
}

#[system]
fn fledge(entity: Entity, chick: &mut Chick, mut gone: Local<u64>, mut commands: Commands) {
    match chick.0.checked_sub(1) {
        Some(left) => chick.0 = left,
        None => {
            *gone += 1;
            commands.despawn(entity);
        }
    }
}

solver! { Colony { jobs(&Brood) { hatch, eat, fledge } } }

fn colony(nests: u32) -> (World, Colony) {
    let mut world = World::new();
    world.spawn_batch((0..nests).map(Nest));
    let mut colony = Colony::new(&mut world).unwrap();
    colony.set_executor(Executor::Serial);
    (world, colony)
}

#[test]
fn a_steady_frame_that_spawns_sends_and_sums_allocates_nothing_whichever_rows_do_so() {
    for (nests, step, chicks) in [(10, 10, 3), (640, 64, 1), (640, 640, 40), (32, 32, 300)] {
        let (mut world, mut colony) = colony(nests);
        let mut random = fastrand::Rng::with_seed(1);
        let mut play = |frames| {
            for _ in 0..frames {
                let turn = random.u32(..step);
                let brood = move |nest| u32::from(nest % step == turn) * chicks;
                colony.update(&mut world, &brood).unwrap();
            }
        };
        play(200);
        let before = ALLOCATIONS.get();
        play(200);
        assert_eq!(
            ALLOCATIONS.get() - before,
            0,
            "{nests} nests, {chicks} chicks"
        );
        assert!(world.resource::<Meals>().unwrap().0 > 400);
    }
}

#[test]
fn much_mail_for_one_entity_allocates_nothing() {
    let (mut world, mut colony) = colony(0);
    let chick = world.spawn(Chick(u32::MAX));
    let mut frame = || {
        (0..1000).for_each(|_| world.send(Fed(chick)));
        colony.update(&mut world, &|_| 0).unwrap();
        ALLOCATIONS.get()
    };
    let [_, before, after] = [(); 3].map(|()| frame());
    assert_eq!(before, after);
}

#[test]
fn a_burst_from_one_row_takes_at_most_twice_the_memory_of_one_from_a_whole_system() {
    const BURST: u32 = 100_000;
    #[system]
    fn whole(mut commands: Commands) {
        (0..BURST).for_each(|_| _ = commands.spawn(Chick(0)));
    }
    #[system]
    fn by_row(nest: &Nest, commands: Commands) {
        if nest.0 == 20 {
            whole(commands);
        }
    }
    let bytes = |nests, run: fn(&mut World) -> Result<(), ecs::RunError>| {
        let mut world = World::new();
        world.spawn_batch((0..nests).map(Nest));
        let before = BYTES.get();
        PEAK.set(before);
        run(&mut world).unwrap();
        assert_eq!(world.len(), (nests + BURST) as usize);
        [BYTES.get() - before, PEAK.get() - before]
    };
    // The second number of rows makes the most batches.
    for nests in [100, 1 << 20] {
        let [kept, peak] = bytes(nests, |world| world.run_system::<by_row>(()));
        let limits = bytes(nests, |world| world.run_system::<whole>(())).map(|it| 2 * it);
        assert!(
            kept <= limits[0] && peak <= limits[1],
            "{kept} and {peak} against {limits:?}"
        );
    }
}

/// Requires that the most memory of the later frames is no more than a tenth above that of the first third.
fn assert_levels_off(frames: u32, mut frame: impl FnMut(u32)) {
    let start = BYTES.get();
    let mut most = |frames: std::ops::Range<u32>| {
        let after = |it| {
            frame(it);
            BYTES.get() - start
        };
        frames.map(after).max().unwrap()
    };
    let (early, late) = (most(0..frames / 3), most(frames / 3..frames));
    assert!(late <= early + early / 10, "{early} bytes grew to {late}");
}

#[test]
fn bursts_from_changing_rows_do_not_grow_the_memory() {
    let (mut world, mut colony) = colony(100);
    assert_levels_off(60, |frame| {
        let brood = move |nest| u32::from(nest == frame * 37 % 100) * 5000;
        colony.update(&mut world, &brood).unwrap();
    });
}

#[test]
fn uneven_births_and_deaths_do_not_grow_the_memory() {
    let (mut world, mut colony) = colony(64);
    let mut random = fastrand::Rng::with_seed(2);
    assert_levels_off(6000, |_| {
        let (busy, chicks) = (random.u32(..8) * random.u32(..9), random.u32(..60));
        let brood = move |nest| {
            if nest == busy {
                chicks
            } else {
                u32::from(nest == chicks)
            }
        };
        colony.update(&mut world, &brood).unwrap();
    });
}
