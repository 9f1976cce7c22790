//! Whatever the shape of its jobs, and whatever another solver does to the world, a solver gives one
//! result on every executor.

use std::time::Duration;

use ecs::prelude::*;
use ecs_tests::{panic_of, seeded};
use proptest::prelude::*;

#[component]
#[derive(Clone)]
struct Value(u32);
#[component]
#[derive(Clone)]
#[repr(align(256))]
struct Marker;
#[component]
#[derive(Clone)]
#[repr(align(64))]
struct Wide(u32);
#[component(sparse)]
#[derive(Clone)]
struct Rare(u32);
#[resource]
#[derive(Clone)]
#[repr(align(512))]
struct Step(u32);
#[resource(default)]
#[derive(Clone, Default)]
struct Nothing;
#[resource(default)]
#[derive(Clone, Default)]
struct Fuse(bool);
#[resource(default)]
#[derive(Clone, Default)]
struct News(Vec<u32>);

impl Value {
    /// The order of calls shows in the result.
    fn stir(&mut self, with: u32) {
        self.0 = self.0.wrapping_mul(31).wrapping_add(with);
    }
}

#[derive(QueryData)]
struct Parts<'a> {
    wide: &'a mut Wide,
    rare: Option<&'a mut Rare>,
    marked: Has<Marker>,
}

#[system]
fn stir<const N: u32>(value: &mut Value, step: Res<Step>, time: Res<Time>) {
    value.stir(N + step.0 + time.delta().as_millis() as u32);
}

#[system]
fn aligned(marker: &Marker, value: &mut Value, step: Res<Step>, _: ResMut<Nothing>) {
    assert!(std::ptr::from_ref(marker).is_aligned() && std::ptr::from_ref(&*step).is_aligned());
    value.stir(7);
}

#[system]
fn derived(parts: Parts<'_>, value: &Value) {
    parts.wide.0 ^= value.0.rotate_left(parts.marked.get().into());
    if let Some(rare) = parts.rare {
        rare.0 = rare.0.wrapping_add(parts.wide.0);
    }
}

#[system]
fn blow(_: &Value, fuse: Res<Fuse>) {
    assert!(!fuse.0, "the fuse blew");
}

#[condition]
fn odd(step: Res<Step>) -> bool {
    step.0 % 2 == 1
}

#[system]
fn notice(
    wide: Query<&Wide, Changed<Wide>>,
    rare: Query<&Rare, Changed<Rare>>,
    mut news: ResMut<News>,
) {
    news.0 = Vec::from_iter(wide.iter().map(|it| it.0).chain(rare.iter().map(|it| it.0)));
}

solver! {
    Game {
        needs(Step)
        jobs {
            stir::<1>,
            aligned,
            blow,
            stir::<1>.again(),
            substeps(3) { stir::<2>, when(odd) { derived } },
        }
        group extra { stir::<2>, derived }
    }
}
solver! { Keeper {} }
solver! { Watcher { jobs { notice } } }

#[derive(Clone, Debug)]
enum Event {
    Spawn(u32),
    ToggleRare(prop::sample::Index),
    Step(u32),
    Clear,
    Switch,
    SwapSolvers,
    Panic,
    Group,
    Save,
    Restore,
    Watch,
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        prop::sample::select(&[1, 2, 9]).prop_map(Event::Spawn),
        any::<prop::sample::Index>().prop_map(Event::ToggleRare),
        (0..9_u32).prop_map(Event::Step),
        Just(Event::Clear),
        Just(Event::Switch),
        Just(Event::SwapSolvers),
        Just(Event::Panic),
        Just(Event::Group),
        Just(Event::Save),
        Just(Event::Restore),
        Just(Event::Watch),
    ]
}

/// All values after each event.
fn play(events: &[(Event, usize)], executor: Executor) -> Result<Vec<Vec<u32>>, ecs::Error> {
    let mut world = World::new();
    let mut keeper = Keeper::new(&mut world)?;
    // This one is older than every resource that the games need.
    let mut saved = keeper.snapshot(&world)?;
    let mut game = Game::new(&mut world, Step(1))?;
    let mut spare = Game::new(&mut world, Step(1))?;
    game.set_executor(executor);
    spare.set_executor(executor);
    let (mut watcher, mut history) = (None, Vec::new());
    for (event, updates) in [(Event::Spawn(3), 40)].iter().chain(events) {
        let entities = Vec::from_iter(world.query::<Entity>());
        match *event {
            Event::Spawn(count) => (0..count).for_each(|it| {
                world.spawn((Value(it), Wide(it)));
                world.spawn((Marker, Wide(it), Value(count)));
            }),
            Event::ToggleRare(_) | Event::Panic if entities.is_empty() => {}
            Event::ToggleRare(index) => {
                let entity = *index.get(&entities);
                if world.take::<Rare>(entity).is_none() {
                    world.insert(entity, Rare(1))?;
                }
            }
            Event::Step(step) => world.insert_resource(Step(step)),
            Event::Clear => world.clear(),
            Event::Switch if game.is_enabled::<stir<2>>() => game.disable::<stir<2>>(),
            Event::Switch => game.enable::<stir<2>>(),
            Event::SwapSolvers => std::mem::swap(&mut game, &mut spare),
            Event::Panic => {
                world.insert_resource(Fuse(true));
                assert_eq!(panic_of(|| drop(game.update(&mut world))), "the fuse blew");
                world.insert_resource(Fuse(false));
                // How far the jobs beside the one that panicked have come is not defined.
                world.query_mut::<&mut Value>().for_each(|it| it.0 = 0);
            }
            Event::Group => game.extra(&mut world)?,
            Event::Save => saved = keeper.snapshot(&world)?,
            Event::Restore => keeper.restore(&mut world, &saved)?,
            Event::Watch => {
                if watcher.is_none() {
                    watcher = Some(Watcher::new(&mut world)?);
                }
                watcher.as_mut().unwrap().update(&mut world)?;
                history.push(world.resource::<News>().unwrap().0.clone());
            }
        }
        for update in 0..*updates {
            world.advance_time(Duration::from_millis(3 * update as u64));
            game.update(&mut world)?;
        }
        let all = world.query::<(&Value, &Wide, Option<&Rare>)>().into_iter();
        let values =
            all.flat_map(|(value, wide, rare)| [value.0, wide.0, rare.map_or(0, |it| it.0)]);
        history.push(values.collect());
    }
    Ok(history)
}

proptest! {
    #![proptest_config(seeded(48))]

    /// Forty updates are enough for a solver to settle.
    #[test]
    fn jobs_of_every_shape_over_small_tables_give_the_same_on_one_thread_and_on_many(
        events in prop::collection::vec((event(), prop::sample::select(&[0, 1, 40])), 1..24),
    ) {
        let [serial, parallel] =
            [Executor::Serial, Executor::Parallel].map(|it| play(&events, it).unwrap());
        prop_assert_eq!(serial, parallel);
    }
}
