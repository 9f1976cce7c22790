//! What a `RunError` counts, whom it blames, and how much it prints.

use ecs::prelude::*;

#[component(on_insert = adopt_itself)]
struct Vain;

fn adopt_itself(_: &Vain, entity: Entity, commands: &mut Commands) {
    commands.set_parent(entity, Some(entity));
}

fn states(text: &str, count: usize) -> bool {
    let text = text.replace([',', '_'], "");
    text.split(|it: char| !it.is_ascii_digit())
        .any(|number| number == count.to_string())
}

#[test]
fn the_count_of_hook_failures_is_true() {
    #[system]
    fn crowd(mut commands: Commands) {
        (0..5000).for_each(|_| _ = commands.spawn(Vain));
    }
    solver! { Game { jobs { crowd } } }

    let mut world = World::new();
    let text = Game::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err()
        .to_string();
    assert!(states(&text, 5000), "it begins {:?}", text.lines().next());
}

#[test]
fn a_hook_failure_from_a_call_of_the_host_does_not_pass_for_the_next_updates_own() {
    solver! { Game { jobs {} } }
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    world.spawn(Vain);
    match game.update(&mut world).map_err(|error| error.to_string()) {
        Ok(()) => assert_eq!(world.take_hook_failures().len(), 1),
        Err(text) => assert!(
            ["host", "outside", "before"]
                .iter()
                .any(|word| text.contains(word)),
            "{text}"
        ),
    }
}

#[test]
fn the_text_of_very_many_failures_is_the_first_few_and_a_count() {
    #[component]
    struct Tank;
    #[system]
    fn drive(_: &Tank) -> Result<(), &'static str> {
        Err("out of fuel")
    }
    solver! { Game { jobs { drive } } }

    let mut world = World::new();
    world.spawn_batch((0..200_000).map(|_| Tank));
    let text = Game::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err()
        .to_string();
    assert!(text.len() < 16_000, "the text has {} bytes", text.len());
    assert!(
        text.contains("out of fuel") && states(&text, 200_000),
        "{text}"
    );
}

#[test]
fn the_hosts_hook_failures_are_all_counted_though_few_are_kept() {
    solver! { Game { jobs {} } }
    let mut world = World::new();
    world.spawn_batch((0..5000).map(|_| Vain));
    let error = Game::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err();
    assert!(error.failures().iter().all(|it| it.system() == "host"));
    assert!(
        error.failures().len() < 2000 && states(&error.to_string(), 5000),
        "{error}"
    );
}

#[test]
fn a_hook_failure_is_blamed_on_the_action_that_caused_it_and_not_on_a_system_inside() {
    #[system]
    fn innocent() {}
    #[solver_action]
    fn guilty(world: &mut World) {
        world.spawn(Vain);
        world.run_system::<innocent>(()).unwrap();
    }
    solver! { Game { on_scheduling { guilty } } }
    let mut world = World::new();
    let error = Game::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err();
    assert_eq!(
        Vec::from_iter(error.failures().iter().map(|it| it.system())),
        ["guilty"]
    );
}

#[test]
fn every_form_of_text_is_short_and_a_flood_does_not_hide_the_next_system() {
    #[system]
    fn flood(_: Entity) -> Result<(), String> {
        Err("é".repeat(10_000))
    }
    #[system]
    fn drip() -> Result<(), &'static str> {
        Err("a single drop")
    }
    solver! { Game { jobs { flood, drip } } }
    let mut world = World::new();
    world.spawn_batch([(); 100]);
    let error = Game::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err();
    assert_eq!(error.failures()[0].error().to_string().len(), 20_000);
    assert!(format!("{:?}", error.failures()[0]).len() < 2000);
    for text in [
        format!("{error:#?}"),
        format!("{:?}", ecs::Error::from(error)),
    ] {
        assert!(
            text.len() < 5000 && text.contains("a single drop"),
            "{text}"
        );
    }
}
