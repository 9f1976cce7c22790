//! What `shrink_to_fit` gives back after a burst of each kind.

use ecs::prelude::*;

use crate::counting::BYTES;

const BURST: usize = 100_000;

#[component]
#[derive(Clone)]
struct Spark(u32);
#[component(sparse)]
#[derive(Clone)]
struct Lit;

/// Requires that what `burst` leaves in a world and its solver is gone after a shrink, with no further run.
#[track_caller]
fn assert_given_back<S: Solver>(
    new: fn(&mut World) -> Result<S, ecs::Error>,
    burst: impl FnOnce(&mut World, &mut S),
) -> (World, S) {
    let mut world = World::new();
    let mut solver = new(&mut world).unwrap();
    solver.set_executor(Executor::Serial);
    let before = BYTES.get();
    burst(&mut world, &mut solver);
    let grown = BYTES.get() - before;
    world.shrink_to_fit();
    let kept = BYTES.get() - before;
    assert!(grown > 400_000 && kept < 100_000, "{kept} of {grown} bytes");
    (world, solver)
}

fn sparks(world: &mut World) -> Vec<Entity> {
    world.spawn_batch((0..BURST as u32).map(Spark))
}

fn despawn(world: &mut World, entities: &[Entity]) {
    (entities.iter()).for_each(|entity| world.despawn(*entity).unwrap());
}

solver! { Idle { jobs {} } }

#[test]
fn entities_and_their_ids() {
    let (mut world, idle) = assert_given_back(Idle::new, |world, _| {
        world.spawn(Spark(0));
        let sparks = world.spawn_batch((0..BURST).map(|_| (Spark(0), Lit)));
        despawn(world, &sparks);
    });
    let before = BYTES.get();
    let _snapshot = idle.snapshot(&world).unwrap();
    assert!(BYTES.get() - before < 20_000);

    let mut dead = Vec::new();
    for count in [5000, 300, 7000] {
        let sparks = world.spawn_batch((0..count).map(Spark));
        assert!(dead.iter().all(|id| !world.contains(*id)));
        despawn(&mut world, &sparks);
        dead.extend(sparks);
        world.shrink_to_fit();
    }
}

#[test]
fn empty_tables() {
    #[component]
    struct Flag<const BIT: u32>;
    #[system]
    fn count(spark: &mut Spark) {
        spark.0 += 1;
    }
    solver! { Counting { jobs { count } } }

    let (mut counter, mut snapshot) = (Entity::PLACEHOLDER, None);
    let pass_through_all_tables = |world: &mut World| {
        for bits in 0..1_u32 << 10 {
            let entity = world.spawn(());
            macro_rules! insert {
                ($($bit:literal)*) => {$(
                    if bits & 1 << $bit != 0 {
                        world.insert(entity, Flag::<$bit>).unwrap();
                    }
                )*};
            }
            insert!(0 1 2 3 4 5 6 7 8 9);
            world.despawn(entity).unwrap();
        }
    };
    let (mut world, mut game) = assert_given_back(Counting::new, |world, game| {
        pass_through_all_tables(world);
        counter = world.spawn(Spark(0));
        game.update(world).unwrap();
        assert_eq!(world.query::<Entity>().count(), 1);
    });
    assert_eq!(world.tables().count(), 1);

    for expected in [2, 3, 3] {
        pass_through_all_tables(&mut world);
        game.update(&mut world).unwrap();
        assert_eq!(world.get::<Spark>(counter).unwrap().0, expected);
        let snapshot = snapshot.get_or_insert_with(|| game.snapshot(&world).unwrap());
        world.shrink_to_fit();
        game.restore(&mut world, snapshot).unwrap();
    }
}

#[test]
fn events_mail_and_scratch() {
    #[event]
    struct Hit(#[target] Entity);
    #[system]
    fn send(me: Entity, count: In<usize>, mut hits: EventWriter<Hit>, mut all: Scratch<Entity>) {
        all.resize(*count, me);
        hits.send_batch(all.iter().copied().map(Hit));
    }
    #[system]
    fn receive(spark: &mut Spark, hits: Inbox<Hit>) {
        spark.0 += hits.len() as u32;
    }
    solver! { Game { jobs(usize) { send, receive } } }

    let (mut world, mut game) = assert_given_back(Game::new, |world, game| {
        world.spawn(Spark(0));
        game.update(world, BURST).unwrap();
    });
    game.update(&mut world, 1).unwrap();
    assert_eq!(
        world.query::<&Spark>().single().unwrap().0,
        BURST as u32 + 1
    );
}

#[system]
fn ignite(mut commands: Commands) {
    (0..BURST as u32).for_each(|it| _ = commands.spawn(Spark(it)));
}

#[test]
fn the_commands_of_a_system_that_never_runs_again() {
    solver! { Game { on_start { ignite } jobs {} } }
    assert_given_back(Game::new, |world, game| {
        game.update(world).unwrap();
        world.clear();
    });
}

#[test]
fn the_commands_of_hooks() {
    #[component(on_insert = explode)]
    struct Bomb;
    fn explode(_: &Bomb, _: Entity, commands: &mut Commands) {
        (0..BURST as u32).for_each(|it| _ = commands.spawn(Spark(it)));
    }
    assert_given_back(Idle::new, |world, _| {
        world.spawn(Bomb);
        world.clear();
    });
}

#[test]
fn a_shrink_inside_a_run_reaches_the_systems_when_the_next_run_starts() {
    #[system]
    fn tidy(world: &mut World) {
        world.clear();
        world.shrink_to_fit();
    }
    solver! { Game { on_start { ignite, tidy } jobs {} } }

    let mut world = World::new();
    let (mut game, before) = (Game::new(&mut world).unwrap(), BYTES.get());
    game.set_executor(Executor::Serial);
    let [first, second] = [(); 2].map(|()| {
        game.update(&mut world).unwrap();
        BYTES.get() - before
    });
    assert!(first > 400_000 && second < 100_000, "{first}, {second}");
}

#[test]
fn what_has_entered_left_or_been_removed() {
    #[system]
    fn track(_: Entered<With<Spark>>, _: Left<With<Spark>>, mut removed: Removed<Spark>) {
        removed.clear();
    }
    solver! { Game { jobs { track } } }
    assert_given_back(Game::new, |world, game| {
        game.update(world).unwrap();
        let sparks = sparks(world);
        game.update(world).unwrap();
        despawn(world, &sparks);
        game.update(world).unwrap();
    });
}

#[test]
fn children() {
    assert_given_back(Idle::new, |world, _| {
        let parent = world.spawn(());
        let children = (0..BURST).map(|_| world.spawn_child(parent, ()).unwrap());
        let mut children = Vec::from_iter(children);
        children.reverse();
        despawn(world, &children[..BURST - 1]);
    });
}

#[test]
fn links() {
    #[relation]
    struct Follows(u32);

    let (mut world, _) = assert_given_back(Idle::new, |world, _| {
        let sparks = sparks(world);
        for (pair, number) in sparks.windows(2).zip(0..) {
            world.link(pair[0], pair[1], Follows(number)).unwrap();
        }
        despawn(world, &sparks[..BURST - 2]);
    });
    let mut links = Vec::new();
    let mut pairs = world.pairs::<&Follows, &Spark, &Spark>().unwrap();
    pairs.for_each(|link, a, b| links.push([link.0, a.0, b.0]));
    assert_eq!(links, [[99_998, 99_998, 99_999]]);
}

#[test]
fn pairs() {
    #[tuple(Spark, Spark, unordered, bounds = |it| ([it.0 as f32, 0.0], [it.0 as f32 + 1.5, 1.0]))]
    #[derive(Default)]
    struct Touch;
    #[system]
    fn note(mut began: Began<Touch>, mut ended: Ended<Touch>) {
        began.clear();
        ended.clear();
    }
    solver! { Game { jobs { recheck::<Touch>, note } } }

    let (mut world, mut game) = assert_given_back(Game::new, |world, game| {
        let sparks = sparks(world);
        game.update(world).unwrap();
        despawn(world, &sparks[..BURST - 2]);
        game.update(world).unwrap();
    });
    world.spawn(Spark(99_997));
    game.update(&mut world).unwrap();
    let mut sums = Vec::new();
    let mut pairs = world.pairs::<&Touch, &Spark, &Spark>().unwrap();
    pairs.for_each(|_, a, b| sums.push(a.0 + b.0));
    assert_eq!(sums, [199_997, 199_995]);
}

#[test]
fn indexes() {
    #[index]
    fn by_number(spark: &Spark) -> u32 {
        spark.0
    }
    #[spatial_index]
    fn by_place(spark: &Spark) -> ([f32; 2], ()) {
        ([spark.0 as f32, 0.0], ())
    }
    #[system]
    fn search(numbers: Lookup<by_number>, places: Near<by_place>) {
        assert_eq!(numbers.get(&7).count(), 1);
        assert_eq!(places.within([7.0, 0.0], 0.5).count(), 1);
    }
    solver! { Game { jobs { search } } }

    let (mut world, mut game) = assert_given_back(Game::new, |world, game| {
        let sparks = sparks(world);
        game.update(world).unwrap();
        despawn(world, &sparks[10..]);
    });
    game.update(&mut world).unwrap();
}
