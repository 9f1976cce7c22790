//! The forms of a system, its options and its parameters.

use std::cell::RefCell;
use std::fmt::Write;
use std::rc::Rc;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, on_every_executor, sorted};

#[component]
struct Health(u32);
#[component]
struct Player;
#[component]
struct Ally;
#[component]
struct Undead;
#[resource]
struct Bonus(u32);

fn healths(world: &World) -> Vec<u32> {
    sorted(world.query::<&Health>().iter().map(|it| it.0))
}

#[system(any_of(Player, Ally), without(Undead))]
fn heal(health: &mut Health, bonus: Option<Res<Bonus>>) {
    health.0 += bonus.map_or(100, |it| it.0);
}

#[test]
fn a_system_stays_a_function_that_can_be_called() {
    let mut health = Health(1);
    heal(&mut health, Some(Res::from(&Bonus(2))));
    assert_eq!(health.0, 3);
}

#[test]
fn filter_options_choose_the_entities() -> Result<(), Error> {
    #[system(with(Player, Ally))]
    fn reward(health: &mut Health) {
        health.0 += 1000;
    }
    let mut world = World::new();
    world.spawn(Health(0));
    world.spawn((Health(1), Player));
    world.spawn((Health(2), Ally));
    world.spawn((Health(3), Player, Ally));
    world.spawn((Health(4), Ally, Undead));
    world.run_system::<heal>(())?;
    world.run_system::<reward>(())?;
    assert_eq!(healths(&world), [0, 4, 101, 102, 1103]);
    Ok(())
}

#[test]
fn an_optional_resource_needs_no_needs_and_may_come_and_go() -> Result<(), Error> {
    #[system]
    fn raise(bonus: Option<ResMut<Bonus>>) {
        if let Some(mut bonus) = bonus {
            bonus.0 += 1;
        }
    }
    solver! { Game { jobs { raise, heal } } }
    let mut world = World::new();
    world.spawn((Health(0), Player));
    let mut game = Game::new(&mut world)?;
    game.update(&mut world)?;
    world.insert_resource(Bonus(1));
    game.update(&mut world)?;
    assert_eq!(world.remove_resource::<Bonus>()?.unwrap().0, 2);
    game.update(&mut world)?;
    assert_eq!(healths(&world), [202]);
    Ok(())
}

#[test]
fn any_query_term_makes_a_system_per_entity_and_none_makes_it_whole() -> Result<(), Error> {
    type Alias<'a> = Option<&'a Health>;
    #[system]
    fn by_entity(mut log: ResMut<Log>, _: Entity) {
        log.note("entity");
    }
    #[system]
    fn by_alias(health: Alias, player: Has<Player>, mut log: ResMut<Log>) {
        log.note(format!("{:?}/{player:?}", health.map(|it| it.0)));
    }
    #[system]
    fn whole(all: Query<Entity>, mut log: ResMut<Log>) {
        log.note(all.count());
    }
    solver! { Game { jobs { by_entity, by_alias, whole } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    game.update(&mut world)?;
    world.spawn((Health(5), Player));
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "0 entity Some(5)/true 1");
    Ok(())
}

#[test]
fn a_per_entity_system_may_write_other_entities_through_a_disjoint_query() {
    #[system(with(Undead))]
    fn drain(own: &mut Health, mut living: Query<&mut Health, Without<Undead>>) {
        for other in &mut living {
            other.0 -= 1;
            own.0 += 1;
        }
    }
    solver! { Game { jobs { drain } } }
    let result = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn_batch([10, 20, 30].map(Health));
        world.spawn_batch([(Health(0), Undead), (Health(1), Undead)]);
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        game.update(&mut world).unwrap();
        healths(&world)
    });
    assert_eq!(result, [3, 4, 8, 18, 28]);
}

#[test]
fn single_skips_its_system_with_no_match_and_fails_with_several() {
    #[system]
    fn level_up(mut player: Single<&mut Health, With<Player>>, mut log: ResMut<Log>) {
        player.0 += 1;
        log.note(player.0);
    }
    let mut world = World::new();
    world.spawn(Health(0));
    world.run_system::<level_up>(()).unwrap();
    world.spawn((Health(7), Player));
    world.run_system::<level_up>(()).unwrap();
    world.spawn((Health(7), Player, Ally));
    let text = world.run_system::<level_up>(()).unwrap_err().to_string();
    assert!(
        text.contains("level_up") && text.contains("2 matches"),
        "{text}"
    );
    assert_eq!(Log::take(&mut world), "8");
}

#[test]
fn a_param_set_lends_conflicting_parameters_in_turn() -> Result<(), Error> {
    type Allies<'w> = Query<'w, &'static mut Health, With<Ally>>;
    #[system]
    fn equalise(mut set: ParamSet<(Query<&Health>, Allies, &mut World)>) {
        set.p2()
            .spawn_batch((0..100).map(|it| (Health(it), Undead)));
        let best = set.p0().iter().map(|it| it.0).max().unwrap();
        set.p1().for_each(|health| health.0 = best);
    }
    let mut world = World::new();
    let ally = world.spawn((Health(1), Ally));
    world.run_system::<equalise>(())?;
    assert_eq!(world.get::<Health>(ally).unwrap().0, 99);
    Ok(())
}

#[test]
fn jobs_that_take_the_world_see_all_that_came_before() {
    #[system]
    fn recruit(world: &mut World) {
        world.spawn((Health(1), Ally));
    }
    #[system]
    fn survey(world: &World, mut commands: Commands) {
        let seen = format!("{:?}", healths(world));
        commands.queue(|world| Log::note_in(world, seen));
    }
    solver! { Game { jobs { recruit, heal, survey } } }
    let log = on_every_executor(|executor| {
        let mut world = World::new();
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        (0..2).for_each(|_| game.update(&mut world).unwrap());
        Log::take(&mut world)
    });
    assert_eq!(log, "[101] [101, 201]");
}

/// Neither `Keyed` nor `'static`.
struct Page<'a>(&'a mut String);

#[system]
fn note_number(number: In<u32>, mut log: ResMut<Log>) {
    log.note(*number);
}

#[system]
fn double(mut number: InMut<u32>) {
    *number *= 2;
}

#[system]
fn note_text(text: In<str>, mut log: ResMut<Log>) {
    log.note(&*text);
}

#[system]
fn print(health: &Health, mut page: InMut<Page<'_>>) -> std::fmt::Result {
    write!(page.0, "<{}>", health.0)
}

#[solver_action]
fn share(health: &Health, cell: In<Rc<RefCell<u32>>>) {
    *cell.borrow_mut() += health.0;
}

solver! {
    Inputs {
        on_start { note_number }
        on_scheduling { double }
        jobs(&mut u32) { note_number, heal }
        on_jobs_complete { double }
        group by_value(u32) { note_number }
        group by_reference(&u32) { note_number }
        group text(&str) { note_text }
        group page(&mut Page<'_>) { heal, print }
        group local(Rc<RefCell<u32>>) { share }
    }
}

#[test]
fn the_phases_get_the_input_of_jobs() -> Result<(), Error> {
    let (mut world, mut number) = (World::new(), 1);
    Inputs::new(&mut world)?.update(&mut world, &mut number)?;
    assert_eq!((Log::take(&mut world), number), ("1 2".into(), 4));
    Ok(())
}

#[test]
fn a_group_takes_values_references_borrowed_data_and_for_actions_data_that_is_not_thread_safe() {
    let result = on_every_executor(|executor| {
        let (mut world, mut text, cell) = (World::new(), String::new(), Rc::default());
        world.spawn_batch([(Health(1), Ally), (Health(2), Ally)]);
        let mut game = Inputs::new(&mut world).unwrap();
        game.set_executor(executor);
        game.by_value(&mut world, 5).unwrap();
        game.by_reference(&mut world, &6).unwrap();
        game.text(&mut world, "seven").unwrap();
        game.page(&mut world, &mut Page(&mut text)).unwrap();
        game.local(&mut world, Rc::clone(&cell)).unwrap();
        (Log::take(&mut world), text, cell.take())
    });
    assert_eq!(result, ("5 6 seven".into(), "<101><102>".into(), 203));
}

#[test]
fn run_system_takes_each_kind_of_input() -> Result<(), Error> {
    let (mut world, mut number) = (World::new(), 3_u32);
    world.run_system::<double>(&mut number)?;
    world.run_system::<note_number>(number)?;
    world.run_system::<note_number>(&number)?;
    world.run_system::<note_number>(&mut number)?;
    world.run_system::<note_text>("text")?;
    assert_eq!(Log::take(&mut world), "6 6 6 text");
    Ok(())
}
