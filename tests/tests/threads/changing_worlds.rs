//! A solver caches the tables that its jobs match. Whatever happens between two updates, the jobs must
//! act on what is there now.

use ecs::prelude::*;
use ecs_tests::seeded;
use proptest::prelude::*;

#[component]
#[derive(Clone)]
struct Value(u32);
#[component]
#[derive(Clone)]
struct Extra(u32);
#[component]
#[derive(Clone)]
struct Seen(u32);
#[resource]
#[derive(Clone)]
struct Step(u32);
#[resource(default)]
#[derive(Clone, Default)]
struct Visits(usize);

#[condition]
fn odd(step: Res<Step>) -> bool {
    step.0 % 2 == 1
}

#[system]
fn add(value: &mut Value, step: Res<Step>) {
    value.0 = value.0.wrapping_add(step.0);
}

#[system]
fn mix(mut value: Mut<Value>, extra: Option<&Extra>) {
    if let Some(extra) = extra {
        value.0 = value.0.wrapping_mul(3) ^ extra.0;
    }
}

#[system(with(Value))]
fn count(_: Entity, mut visits: ResMut<Visits>) {
    visits.0 += 1;
}

#[system(without(Extra))]
fn turn(value: &mut Value) {
    value.0 = value.0.rotate_left(7);
}

#[system(changed(Value))]
fn notice(seen: &mut Seen) {
    seen.0 += 1;
}

solver! { Game { needs(Step) jobs { add, mix, count, when(odd) { turn } } } }
solver! { Watcher { jobs { notice } } }

/// The values of an entity, and whether `notice` has yet to see a change to them.
#[derive(Clone)]
struct Row {
    entity: Entity,
    value: u32,
    extra: Option<u32>,
    hidden: bool,
    news: bool,
}

#[derive(Clone)]
struct Model {
    rows: Vec<Row>,
    step: u32,
    visits: usize,
    adds: bool,
}

impl Model {
    fn update(&mut self) {
        for row in self.rows.iter_mut().filter(|row| !row.hidden) {
            let turns = self.step % 2 == 1 && row.extra.is_none();
            if self.adds {
                row.value = row.value.wrapping_add(self.step);
            }
            if let Some(extra) = row.extra {
                row.value = row.value.wrapping_mul(3) ^ extra;
            }
            if turns {
                row.value = row.value.rotate_left(7);
            }
            row.news |= self.adds || turns || row.extra.is_some();
            self.visits += 1;
        }
    }
}

#[derive(Clone, Debug)]
enum Event {
    Spawn(u32),
    DespawnHalf,
    ToggleExtra(prop::sample::Index),
    ToggleHidden(prop::sample::Index),
    Step(u32),
    Switch,
    Shrink,
    MoveWorld,
    Save,
    Restore,
    Time(bool),
    /// Runs the watcher, which the first such event makes.
    Watch,
}

fn event() -> impl Strategy<Value = Event> {
    prop_oneof![
        prop::sample::select(&[1, 3, 20, 600]).prop_map(Event::Spawn),
        any::<prop::sample::Index>().prop_map(Event::ToggleExtra),
        any::<prop::sample::Index>().prop_map(Event::ToggleHidden),
        (0..9_u32).prop_map(Event::Step),
        any::<bool>().prop_map(Event::Time),
        Just(Event::DespawnHalf),
        Just(Event::Switch),
        Just(Event::Shrink),
        Just(Event::MoveWorld),
        Just(Event::Save),
        Just(Event::Restore),
        Just(Event::Watch),
    ]
}

fn play(events: Vec<(Event, usize)>) -> Result<(), ecs::Error> {
    let mut world = Box::new(World::new());
    let mut game = Game::new(&mut world, Step(1))?;
    game.set_executor(Executor::Serial);
    let mut model = Model {
        rows: Vec::new(),
        step: 1,
        visits: 0,
        adds: true,
    };
    let (mut saved, mut watcher) = (None, None);
    for (event, updates) in [(Event::Spawn(5), 40)].into_iter().chain(events) {
        let len = model.rows.len();
        match event {
            Event::Spawn(count) => model.rows.extend((0..count).map(|value| Row {
                entity: world.spawn((Value(value), Seen(0))),
                value,
                extra: None,
                hidden: false,
                news: true,
            })),
            Event::DespawnHalf => {
                for row in model.rows.drain(..len / 2) {
                    world.despawn(row.entity)?;
                }
            }
            Event::ToggleExtra(index) => {
                let row = &mut model.rows[index.index(len)];
                row.extra = row.extra.xor(Some(row.value));
                match row.extra {
                    Some(extra) => world.insert(row.entity, Extra(extra))?,
                    None => world.remove::<Extra>(row.entity)?,
                }
            }
            Event::ToggleHidden(index) => {
                let row = &mut model.rows[index.index(len)];
                row.hidden ^= true;
                if row.hidden {
                    world.disable(row.entity)?;
                } else {
                    world.enable(row.entity)?;
                }
            }
            Event::Step(step) => {
                model.step = step;
                world.insert_resource(Step(step));
            }
            Event::Switch => {
                model.adds ^= true;
                if model.adds {
                    game.enable::<add>();
                } else {
                    game.disable::<add>();
                }
            }
            Event::Shrink => world.shrink_to_fit(),
            #[expect(clippy::replace_box, reason = "the world must get a new address")]
            Event::MoveWorld => world = Box::new(std::mem::take(&mut *world)),
            Event::Save => saved = Some((game.snapshot(&world)?, model.clone())),
            Event::Restore => {
                if let Some((snapshot, earlier)) = &saved {
                    game.restore(&mut world, snapshot)?;
                    (model, watcher) = (earlier.clone(), None);
                }
            }
            Event::Time(true) => game.start_timings(),
            Event::Time(false) => game.stop_timings(),
            Event::Watch => {
                if watcher.is_none() {
                    watcher = Some(Watcher::new(&mut world)?);
                    model.rows.iter_mut().for_each(|row| row.news = true);
                }
                for row in &model.rows {
                    world.get_mut::<Seen>(row.entity).unwrap().0 = 0;
                }
                watcher.as_mut().unwrap().update(&mut world)?;
                for row in model.rows.iter_mut().filter(|row| !row.hidden) {
                    let seen = world.get::<Seen>(row.entity).unwrap().0;
                    assert_eq!(seen, u32::from(std::mem::take(&mut row.news)));
                }
            }
        }
        for _ in 0..updates {
            game.update(&mut world)?;
            model.update();
        }
        for row in &model.rows {
            assert_eq!(world.get::<Value>(row.entity).unwrap().0, row.value);
        }
        assert_eq!(world.resource::<Visits>().unwrap().0, model.visits);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(64))]

    /// Forty updates are enough for a solver to settle.
    #[test]
    fn jobs_over_small_tables_follow_every_change_between_updates(
        events in prop::collection::vec((event(), prop::sample::select(&[0, 1, 40])), 1..24),
    ) {
        play(events).unwrap();
    }
}
