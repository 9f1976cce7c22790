//! What commands do, and when.

use std::sync::Mutex;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, Token, Tokens, on_every_executor, sorted};

#[component]
struct Number(u32);
#[component]
struct Tag;
#[component]
struct Held(#[expect(dead_code, reason = "it is only dropped")] Token);

/// What jobs saw, by their number. They share it by reading, so it orders none of them.
#[resource(default)]
#[derive(Default)]
struct Seen(Mutex<Vec<(u32, usize)>>);

#[system]
fn make<const N: u32>(mut commands: Commands) {
    commands.spawn(Number(N));
}

#[system]
fn look<const N: u32>(numbers: Query<&Number>, seen: Res<Seen>) {
    seen.0.lock().unwrap().push((N, numbers.count()));
}

/// Runs these jobs once on every executor. Gives how many entities each `look` saw, and the numbers
/// of the entities in the order of their ids.
macro_rules! run {
    ($($jobs:tt)*) => {{
        solver! { Game { jobs { $($jobs)* } } }
        on_every_executor(|executor| {
            let mut world = World::new();
            world.insert_resource(Seen::default());
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(executor);
            game.update(&mut world).unwrap();
            let seen = sorted(world.resource::<Seen>().unwrap().0.lock().unwrap().clone());
            let made = sorted(world.query::<(Entity, &Number)>().iter().map(|(id, it)| (id, it.0)));
            (Vec::from_iter(seen.iter().map(|it| it.1)), Vec::from_iter(made.iter().map(|it| it.1)))
        })
    }};
}

#[test]
fn in_a_list_commands_apply_before_the_next_entry() {
    let (seen, made) = run!(
        look::<0>, make::<1>, look::<1>, make::<2>, look::<2>, make::<3>
    );
    assert_eq!((seen, made), (vec![0, 1, 2], vec![1, 2, 3]));
}

#[test]
fn deferred_commands_apply_at_the_end_of_their_own_list() {
    let (seen, made) = run!({ make::<1>.deferred(), look::<0>, make::<2>, look::<1> }, look::<2>);
    assert_eq!((seen, made), (vec![0, 1, 2], vec![1, 2]));
}

#[test]
fn in_parallel_commands_apply_at_the_end_of_the_block_with_ids_in_written_order() {
    let (seen, made) =
        run!(parallel { make::<3>, look::<0>, make::<1>, make::<2>, look::<1> }, look::<2>);
    assert_eq!((seen, made), (vec![0, 0, 3], vec![3, 1, 2]));
}

#[test]
fn in_parallel_a_member_sees_the_commands_of_one_that_it_is_after() {
    assert_eq!(
        run!(parallel { look::<0>.after(make::<1>), make::<1> }).0,
        [1]
    );
}

#[test]
fn each_pass_of_a_loop_sees_the_commands_of_the_last() {
    assert_eq!(
        run!(repeat(3) { look::<0>, make::<1>.deferred() }, look::<1>).0,
        [0, 1, 2, 3]
    );
}

#[test]
fn ids_depend_only_on_the_spawns_that_happen() {
    #[system]
    fn idle(_: Commands) {}
    solver! { Game { jobs { parallel { make::<1>, idle, make::<2> }, make::<3> } } }
    let (mut world, mut plain) = (World::new(), World::new());
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(
        Vec::from_iter(world.query::<Entity>()),
        [(); 3].map(|()| plain.spawn(()))
    );
    assert_eq!(world.spawn(()), plain.spawn(()));
}

#[test]
fn commands_apply_in_order_and_spawn_gives_the_real_id_at_once() -> Result<(), Error> {
    #[resource]
    struct Chosen(Entity);
    #[system]
    fn script(mut commands: Commands, all: Query<Entity>) {
        let [kept, gone] = [1, 2].map(|it| commands.spawn((Number(it), Tag)));
        assert!(all.get(kept).is_err(), "it is not alive yet");
        commands.insert(kept, Number(3));
        commands.queue(move |world| world.get_mut::<Number>(kept).unwrap().0 *= 10);
        commands.remove::<Tag>(kept);
        commands.despawn(gone);
        commands.insert_resource(Chosen(kept));
    }
    let mut world = World::new();
    world.run_system::<script>(())?;
    let kept = world.resource::<Chosen>().unwrap().0;
    assert_eq!(
        (
            world.get::<Number>(kept).unwrap().0,
            world.has::<Tag>(kept),
            world.len()
        ),
        (30, false, 1)
    );
    Ok(())
}

#[test]
fn a_queued_closure_may_spawn_while_other_ids_are_still_reserved() -> Result<(), Error> {
    #[system]
    fn script(mut commands: Commands) {
        commands.queue(|world| {
            let all = world.spawn_batch((0..3).map(Number));
            world.despawn(all[0]).unwrap();
            world.shrink_to_fit();
            world.spawn(Number(3));
        });
        for number in 4..7 {
            commands.spawn(Number(number));
        }
    }
    let mut world = World::new();
    world.spawn_batch([(), ()]);
    world.clear();
    world.run_system::<script>(())?;
    assert_eq!(
        sorted(world.query::<&Number>().iter().map(|it| it.0)),
        [1, 2, 3, 4, 5, 6]
    );
    assert!(world.query::<Entity>().iter().all(|it| world.contains(it)));
    Ok(())
}

#[test]
fn commands_on_an_entity_that_a_sibling_despawned_do_nothing_and_are_no_failure() {
    #[system(with(Tag))]
    fn kill(entity: Entity, mut commands: Commands) {
        commands.despawn(entity);
    }
    #[system(with(Tag))]
    fn late(entity: Entity, tokens: In<Tokens>, mut commands: Commands) {
        let other = commands.spawn(Number(1));
        commands.insert(entity, Held(tokens.issue()));
        commands.remove::<Tag>(entity);
        commands.set_parent(entity, Some(other));
        commands.set_parent(other, Some(entity));
        commands.despawn(entity);
        commands.despawn_hierarchy(entity);
        commands.queue(|world| Log::note_in(world, "behind"));
    }
    solver! { Game { jobs(&Tokens) { parallel { kill, late } } } }
    let result = on_every_executor(|executor| {
        let (mut world, tokens) = (World::new(), Tokens::default());
        world.spawn(Tag);
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        game.update(&mut world, &tokens).unwrap();
        (world.len(), tokens.live(), Log::take(&mut world))
    });
    assert_eq!(result, (1, 0, "behind".into()));
}

#[test]
fn the_commands_of_an_action_apply_before_the_next_one() -> Result<(), Error> {
    #[solver_action]
    fn place(mut commands: Commands) {
        commands.spawn(Tag);
    }
    #[solver_action]
    fn count(tags: Query<&Tag>, mut log: ResMut<Log>) {
        log.note(tags.count());
    }
    solver! { Game { on_scheduling { place, count } on_jobs_complete { place } group later { count } } }
    let mut world = World::new();
    let mut game = Game::new(&mut world)?;
    game.update(&mut world)?;
    game.later(&mut world)?;
    assert_eq!(Log::take(&mut world), "1 2");
    Ok(())
}
