//! A hook's commands give the result that they give from a system.

use ecs::prelude::*;

#[component(on_insert = dress_button)]
struct Button;
#[component]
struct Caption(&'static str);
#[component(on_insert = fill_dialog)]
struct Dialog;

fn dress_button(_: &Button, button: Entity, commands: &mut Commands) {
    commands.insert(button, Caption("untitled"));
}

fn add_quit_button(commands: &mut Commands) {
    let button = commands.spawn(Button);
    commands.insert(button, Caption("Quit"));
}

fn fill_dialog(_: &Dialog, _: Entity, commands: &mut Commands) {
    add_quit_button(commands);
}

#[system]
fn fill_screen(mut commands: Commands) {
    add_quit_button(&mut commands);
}

#[test]
fn give_the_result_that_they_give_from_a_system() -> Result<(), ecs::Error> {
    let mut world = World::new();
    world.run_system::<fill_screen>(())?;
    assert_eq!(world.query::<&Caption>().single()?.0, "Quit");

    let mut world = World::new();
    world.spawn(Dialog);
    assert_eq!(world.query::<&Caption>().single()?.0, "Quit");
    Ok(())
}

#[test]
fn a_queued_closure_sees_the_effects_of_the_hooks_that_its_own_calls_cause() {
    #[component(on_insert = check)]
    struct Inspector;
    fn check(_: &Inspector, _: Entity, commands: &mut Commands) {
        commands.queue(|world| {
            let button = world.spawn(Button);
            let caption = world.get::<Caption>(button).map(|it| it.0);
            ecs_tests::Log::note_in(world, caption.unwrap_or("none"));
        });
    }
    let mut world = World::new();
    world.spawn(Inspector);
    assert_eq!(ecs_tests::Log::take(&mut world), "untitled");
}

#[test]
fn the_order_holds_at_any_depth_and_a_chain_of_closures_does_not_grow_the_stack() {
    #[component(on_insert = descend)]
    struct Stair(u32);
    #[resource]
    struct Climbed(Vec<u32>);
    fn descend(&Stair(step): &Stair, entity: Entity, commands: &mut Commands) {
        if step > 0 {
            commands.queue(move |world| world.insert(entity, Stair(step - 1)).unwrap());
        }
        commands.queue(move |world| world.resource_mut::<Climbed>().unwrap().0.push(step));
    }
    let mut world = World::new();
    world.insert_resource(Climbed(Vec::new()));
    world.spawn(Stair(100_000));
    assert!(
        world
            .resource::<Climbed>()
            .unwrap()
            .0
            .iter()
            .copied()
            .eq(0..=100_000)
    );
}
