//! `Added`, `Changed`, `reactive`, `Entered` and `Left`, one promise at a time.

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, on_every_executor, sorted};

#[component]
#[derive(Default)]
struct Value(u32);
#[component]
struct Tag;
#[component(sparse)]
struct Rare;
#[component(requires(Value))]
struct NeedsValue;

#[system(added(Value))]
fn added(value: &Value, mut log: ResMut<Log>) {
    log.note(format!("added:{}", value.0));
}

#[system(changed(Value))]
fn changed(value: &Value, mut log: ResMut<Log>) {
    log.note(format!("changed:{}", value.0));
}

#[system(reactive)]
fn react(value: &Value, mut log: ResMut<Log>) {
    log.note(format!("react:{}", value.0));
}

#[system]
fn members(entered: Entered<With<Value>>, left: Left<With<Value>>, mut log: ResMut<Log>) {
    entered.read().for_each(|_| log.note("entered"));
    left.read().for_each(|_| log.note("left"));
}

solver! { Watching { jobs { added, changed, react, members } } }

/// A world with the values 1 and 2, which a solver has seen.
struct Scene {
    world: World,
    game: Watching,
    one: Entity,
}

impl Scene {
    fn new() -> Self {
        let mut world = World::new();
        let one = world.spawn_batch([Value(1), Value(2)])[0];
        let game = Watching::new(&mut world).unwrap();
        let mut scene = Self { world, game, one };
        scene.news();
        scene
    }

    fn news(&mut self) -> String {
        self.game.update(&mut self.world).unwrap();
        Log::take(&mut self.world)
    }
}

/// What the solver is told after `change`, which is given the entity with the value 1.
fn news_of<T>(change: impl FnOnce(&mut World, Entity) -> T) -> String {
    let mut scene = Scene::new();
    change(&mut scene.world, scene.one);
    let news = scene.news();
    assert_eq!(scene.news(), "", "it is told once");
    news
}

#[test]
fn a_first_run_sees_all_that_exists_as_added_however_late_it_comes() -> Result<(), Error> {
    let mut scene = Scene::new();
    scene.world.despawn(scene.one)?;
    scene.news();
    Watching::new(&mut scene.world)?.update(&mut scene.world)?;
    assert_eq!(
        Log::take(&mut scene.world),
        "added:2 changed:2 react:2 entered"
    );
    Ok(())
}

#[test]
fn every_kind_of_arrival_is_added_and_changed() {
    let arrival = "added:0 changed:0 react:0 entered";
    assert_eq!(news_of(|world, _| world.spawn(Value(0))), arrival);
    assert_eq!(news_of(|world, _| world.spawn_batch([Value(0)])), arrival);
    assert_eq!(news_of(|world, _| world.spawn(NeedsValue)), arrival);
    assert_eq!(
        news_of(|world, _| EntityBuilder::new().add(Value(0)).spawn(world)),
        arrival
    );
}

#[test]
fn a_replacement_is_changed_but_not_added() {
    assert_eq!(
        news_of(|world, one| world.insert(one, Value(5))),
        "changed:5 react:5"
    );
    assert_eq!(
        news_of(|world, one| world.insert(one, (Tag, Value(5)))),
        "changed:5 react:5"
    );
}

#[test]
fn removing_and_inserting_again_is_added_but_no_net_entry() {
    let news = news_of(|world, one| {
        world
            .remove::<Value>(one)
            .and_then(|()| world.insert(one, Value(5)))
    });
    assert_eq!(news, "added:5 changed:5 react:5");
}

#[test]
fn a_mutable_reference_counts_as_a_change_to_each_entity_that_it_visits() {
    assert_eq!(
        news_of(|world, one| world.get_mut::<Value>(one).is_some()),
        "changed:1"
    );
    assert_eq!(
        news_of(|world, one| world.query_mut::<&mut Value>().get_mut(one).is_ok()),
        "changed:1"
    );
    assert_eq!(
        news_of(|world, _| world.query_mut::<&mut Value>().iter_mut().next().is_some()),
        "changed:1"
    );
    let both = "changed:1 changed:2";
    assert_eq!(
        news_of(|world, _| world.query_mut::<&mut Value>().for_each(|_| {})),
        both
    );
    assert_eq!(
        news_of(|world, _| world.query_mut::<Option<&mut Value>>().par_for_each(|_| {})),
        both
    );
    assert_eq!(
        news_of(|world, _| world.query_mut::<&mut Value>().slices_mut().count()),
        both
    );
}

#[test]
fn reading_through_a_mutable_query_is_no_change() {
    let news = news_of(|world, one| {
        let query = world.query_mut::<&mut Value>();
        (
            query.iter().count(),
            query.count(),
            query.get(one).is_ok(),
            query.slices().count(),
        )
    });
    assert_eq!(news, "");
}

#[test]
fn mut_counts_only_real_writes() {
    #[system]
    fn raise_even(mut value: Mut<Value>) {
        if value.0.is_multiple_of(2) {
            value.0 += 1;
        }
    }
    assert_eq!(
        news_of(|world, _| world.run_system::<raise_even>(())),
        "changed:3"
    );
}

#[test]
fn reactive_visits_once_for_any_insertions_and_not_for_removals() {
    let insert_both = |world: &mut World, one| {
        world
            .insert(one, Tag)
            .and_then(|()| world.insert(one, Rare))
    };
    assert_eq!(news_of(insert_both), "react:1");
    assert_eq!(news_of(|world, one| world.insert(one, Rare)), "react:1");
    assert_eq!(
        news_of(|world, _| world.spawn(Tag)),
        "",
        "it does not match"
    );
    assert_eq!(news_of(|world, one| world.remove::<(Tag, Rare)>(one)), "");
}

#[test]
fn left_reports_removal_despawning_and_clearing_but_not_a_short_visit() {
    assert_eq!(news_of(|world, one| world.take::<Value>(one)), "left");
    assert_eq!(news_of(|world, one| world.despawn(one)), "left");
    assert_eq!(news_of(|world, _| world.clear()), "left left");
    let short_visit = |world: &mut World, _| {
        let entity = world.spawn(Value(3));
        world.despawn(entity)
    };
    assert_eq!(news_of(short_visit), "");
}

#[test]
fn what_happens_to_a_disabled_entity_is_reported_when_it_is_enabled() -> Result<(), Error> {
    let mut scene = Scene::new();
    scene.world.disable(scene.one)?;
    assert_eq!(scene.news(), "left");
    scene.world.insert(scene.one, Value(5))?;
    assert_eq!([scene.news(), scene.news()], ["", ""]);
    scene.world.enable(scene.one)?;
    assert_eq!(
        [scene.news(), scene.news()],
        ["changed:5 react:5 entered", ""]
    );
    Ok(())
}

#[test]
fn a_system_does_not_see_its_own_writes_but_a_later_one_does() {
    #[system(changed(Value))]
    fn raise(value: &mut Value) {
        value.0 += 10;
    }
    solver! { Game { jobs { raise, raise.again(), changed } } }
    let log = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn(Value(1));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        (0..3).for_each(|_| game.update(&mut world).unwrap());
        Log::take(&mut world)
    });
    assert_eq!(log, "changed:11");
}

#[test]
fn a_stateful_system_does_not_see_what_its_post_wrote() -> Result<(), Error> {
    #[derive(Default)]
    struct Settle;
    #[system(changed(Value))]
    impl Settle {
        fn for_each(&self, value: &Value, mut log: ResMut<Log>) {
            log.note(value.0);
        }
        fn post(&self, mut all: Query<&mut Value>) {
            all.for_each(|value| value.0 += 1);
        }
    }
    solver! { Game { jobs { Settle } } }
    let mut world = World::new();
    world.spawn(Value(1));
    let mut game = Game::new(&mut world)?;
    (0..3).try_for_each(|_| game.update(&mut world))?;
    assert_eq!(Log::take(&mut world), "1");
    Ok(())
}

#[test]
fn a_system_before_the_writer_sees_each_change_once_on_its_next_run() -> Result<(), Error> {
    #[system]
    fn wear_out(entity: Entity, value: &mut Value, mut commands: Commands) {
        value.0 += 1;
        if value.0 == 2 {
            commands.remove::<Value>(entity);
        }
    }
    solver! { Game { jobs { changed, members, wear_out } } }
    let mut world = World::new();
    world.spawn(Value(0));
    let mut game = Game::new(&mut world)?;
    for expected in ["changed:0 entered", "changed:1", "left", ""] {
        game.update(&mut world)?;
        assert_eq!(Log::take(&mut world), expected);
    }
    Ok(())
}

#[test]
fn a_system_that_runs_every_tenth_frame_sees_each_change_between_once() -> Result<(), Error> {
    #[condition]
    fn tenth(time: Res<Time>) -> bool {
        time.frame().is_multiple_of(10)
    }
    solver! { Game { jobs { when(tenth) { changed, members } } } }
    let mut world = World::new();
    let [written, emptied] = [1, 2].map(|it| world.spawn(Value(it)));
    let mut game = Game::new(&mut world)?;
    let mut heard = Vec::new();
    for frame in 1..=30 {
        match frame {
            11 | 12 => world.get_mut::<Value>(written).unwrap().0 = frame,
            13 => world.remove::<Value>(emptied)?,
            _ => {}
        }
        world.advance_time(std::time::Duration::ZERO);
        game.update(&mut world)?;
        heard.push((frame, Log::take(&mut world)));
    }
    heard.retain(|(_, news)| !news.is_empty());
    let first = "changed:1 changed:2 entered entered";
    assert_eq!(heard, [(10, first.into()), (20, "changed:12 left".into())]);
    Ok(())
}

#[test]
fn a_system_that_single_skips_keeps_its_news() -> Result<(), Error> {
    #[system(changed(Value))]
    fn guarded(value: &Value, _: Single<&Tag>, mut log: ResMut<Log>) {
        log.note(value.0);
    }
    let mut world = World::new();
    world.spawn(Value(1));
    world.run_system::<guarded>(())?;
    world.spawn(Tag);
    world.run_system::<guarded>(())?;
    assert_eq!(Log::take(&mut world), "1");
    Ok(())
}

#[test]
fn a_condition_can_ask_what_changed() -> Result<(), Error> {
    #[condition]
    fn dirty(changed: Query<Entity, Changed<Value>>) -> bool {
        !changed.is_empty()
    }
    ecs_tests::noting! { #[system] save; }
    solver! { Game { jobs { when(dirty) { save } } } }
    let mut world = World::new();
    let entity = world.spawn(Value(1));
    let mut game = Game::new(&mut world)?;
    (0..3).try_for_each(|_| game.update(&mut world))?;
    world.insert(entity, Value(2))?;
    (0..3).try_for_each(|_| game.update(&mut world))?;
    assert_eq!(Log::take(&mut world), "save save");
    Ok(())
}

#[test]
fn writers_that_share_a_table_through_a_sparse_filter_record_only_their_own_rows() {
    #[resource(default)]
    #[derive(Default)]
    struct Found(Vec<u32>);
    #[system(with(Rare))]
    fn write_rare(_: &mut Value) {}
    #[system]
    fn write_others(mut others: Query<Mut<Value>, Without<Rare>>) {
        others.par_for_each(|mut value| {
            if value.0.is_multiple_of(5) {
                value.0 += 0;
            }
        });
    }
    #[system]
    fn find(changed: Query<&Value, Changed<Value>>, mut found: ResMut<Found>) {
        found.0 = sorted(changed.iter().map(|it| it.0));
    }
    solver! { Game { jobs { parallel { write_rare, write_others }, find } } }
    let found = on_every_executor(|executor| {
        let mut world = World::new();
        let all = world.spawn_batch((0..5000).map(Value));
        all.iter()
            .step_by(3)
            .for_each(|it| world.insert(*it, Rare).unwrap());
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        (0..3).for_each(|_| game.update(&mut world).unwrap());
        world.resource::<Found>().unwrap().0.clone()
    });
    assert_eq!(
        found,
        Vec::from_iter((0..5000).filter(|it| it % 3 == 0 || it % 5 == 0))
    );
}

#[test]
fn left_stays_exact_after_more_changes_than_are_worth_listing() {
    let news = news_of(|world, one| {
        world.despawn(one).unwrap();
        for _ in 0..10_000 {
            let entity = world.spawn(Value(7));
            world.despawn(entity).unwrap();
        }
        world.spawn(Value(8))
    });
    assert_eq!(news, "added:8 changed:8 react:8 entered left");
}

#[test]
fn what_a_system_changes_by_commands_the_world_or_an_action_method_is_news_to_it()
-> Result<(), Error> {
    #[derive(Default)]
    struct Meddler;
    #[system(changed(Value))]
    impl Meddler {
        fn for_each(
            &self,
            entity: Entity,
            value: &Value,
            mut log: ResMut<Log>,
            mut commands: Commands,
        ) {
            log.note(value.0);
            if value.0 == 1 {
                commands.insert(entity, Value(2));
            }
        }
        fn post(&self, world: &mut World) {
            for mut value in world
                .query_mut::<Mut<Value>>()
                .into_iter()
                .filter(|it| it.0 == 2)
            {
                value.0 = 3;
            }
        }
        #[solver_action(on_scheduling)]
        fn early(&self, mut value: Mut<Value>, time: Res<Time>) {
            if time.frame() == 1 {
                value.0 = 4;
            }
        }
    }
    solver! { Game { jobs { Meddler } } }
    let mut world = World::new();
    world.spawn(Value(1));
    let mut game = Game::new(&mut world)?;
    (0..4).try_for_each(|_| game.update(&mut world))?;
    world.advance_time(std::time::Duration::ZERO);
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "1 2 3 4");
    Ok(())
}

#[test]
fn a_system_that_is_run_inside_pre_sees_what_for_each_writes_afterwards() -> Result<(), Error> {
    #[derive(Default)]
    struct Outer;
    #[system]
    impl Outer {
        fn pre(&self, world: &mut World) {
            world.run_system::<changed>(()).unwrap();
        }
        fn for_each(&self, value: &mut Value) {
            value.0 += 1;
        }
    }
    solver! { Game { jobs { Outer } } }
    let mut world = World::new();
    world.spawn(Value(0));
    let mut game = Game::new(&mut world)?;
    (0..2).try_for_each(|_| game.update(&mut world))?;
    (0..2).try_for_each(|_| world.run_system::<Outer>(()))?;
    world.run_system::<changed>(())?;
    let all = Vec::from_iter((0..5).map(|it| format!("changed:{it}")));
    assert_eq!(Log::take(&mut world), all.join(" "));
    Ok(())
}

#[test]
fn a_system_that_is_run_through_a_param_set_sees_what_the_set_writes_afterwards()
-> Result<(), Error> {
    #[system]
    fn outer(mut set: ParamSet<(&mut World, Query<&mut Value>, Single<&mut Value>)>) {
        set.p0().run_system::<changed>(()).unwrap();
        set.p1().for_each(|value| value.0 += 1);
        set.p0().run_system::<changed>(()).unwrap();
        set.p2().0 += 1;
    }
    solver! { Game { jobs { outer } } }
    let mut world = World::new();
    world.spawn(Value(0));
    Game::new(&mut world)?.update(&mut world)?;
    world.run_system::<outer>(())?;
    world.run_system::<changed>(())?;
    let all = Vec::from_iter((0..5).map(|it| format!("changed:{it}")));
    assert_eq!(Log::take(&mut world), all.join(" "));
    Ok(())
}

#[test]
fn a_system_that_only_lists_pairs_through_a_param_set_does_not_see_its_own_writes()
-> Result<(), Error> {
    #[tuple(Value, Tag)]
    #[derive(Default)]
    struct Link;
    #[system]
    fn outer(mut set: ParamSet<(&mut World, Query<&mut Value, Changed<Value>>)>) {
        set.p0().pairs::<&Link, (), ()>().unwrap();
        set.p1().for_each(|value| value.0 += 1);
    }
    let mut world = World::new();
    let entity = world.spawn(Value(0));
    for _ in 0..3 {
        world.run_system::<outer>(())?;
    }
    assert_eq!(world.get::<Value>(entity).unwrap().0, 1);
    Ok(())
}
