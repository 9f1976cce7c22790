//! `on_insert` and `on_remove`.

use std::sync::{Arc, Mutex};

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, panic_of};

/// Notes each call of its hooks at once, and not through a command.
type Calls = Arc<Mutex<Vec<String>>>;

/// The same test, for a component in a table and for a sparse one.
macro_rules! every_path {
    ($test:ident $(, $sparse:ident)?) => {
        #[test]
        fn $test() -> Result<(), Error> {
            #[component(on_insert = came, on_remove = went $(, $sparse)?)]
            struct Noisy(u32, Calls);
            fn came(noisy: &Noisy, _: Entity, _: &mut Commands) {
                noisy.1.lock().unwrap().push(format!("+{}", noisy.0));
            }
            fn went(noisy: &Noisy, _: Entity, _: &mut Commands) {
                noisy.1.lock().unwrap().push(format!("-{}", noisy.0));
            }
            #[system]
            fn by_commands(calls: In<Calls>, mut commands: Commands) {
                let entity = commands.spawn(Noisy(8, calls.clone()));
                commands.despawn(entity);
            }
            let (mut world, calls) = (World::new(), Calls::default());
            let noisy = |number| Noisy(number, calls.clone());
            let heard = || calls.lock().unwrap().split_off(0).join(" ");

            let one = world.spawn(noisy(1));
            let batch = world.spawn_batch([noisy(2), noisy(3)]);
            let built = EntityBuilder::new().add(noisy(4)).spawn(&mut world)?;
            assert_eq!(heard(), "+1 +2 +3 +4");
            world.insert(one, noisy(5))?;
            world.insert(one, (noisy(6), Tag))?;
            assert_eq!(heard(), "-1 +5 -5 +6");
            world.remove::<Tag>(one)?;
            world.disable(one)?;
            world.get_mut::<Noisy>(one).unwrap().0 = 7;
            assert_eq!(heard(), "", "moving and writing call none");
            world.remove::<Noisy>(one)?;
            world.remove::<Noisy>(one)?;
            world.take::<Noisy>(batch[0]);
            world.despawn(built)?;
            world.clear();
            assert_eq!(heard(), "-7 -2 -4 -3");
            world.run_system::<by_commands>(&calls)?;
            world.spawn(noisy(9));
            drop(world);
            assert_eq!(heard(), "+8 -8 +9", "dropping the world calls none");
            Ok(())
        }
    };
}

every_path!(hooks_are_called_on_every_path);
every_path!(hooks_of_a_sparse_component_are_called_on_every_path, sparse);

#[component]
struct Tag;

/// Notes its number and the size of the world, and then spawns the number ten higher, up to 30.
#[component(on_insert = Self::echo)]
#[derive(Default)]
struct Echo(u32);

impl Echo {
    fn echo(&self, _: Entity, commands: &mut Commands) {
        let number = self.0;
        commands.queue(move |world| Log::note_in(world, format!("{number}/{}", world.len())));
        if number < 20 {
            commands.spawn(Self(number + 10));
        }
    }
}

#[test]
fn commands_of_hooks_apply_after_the_whole_call_each_followed_by_those_that_it_causes() {
    let mut world = World::new();
    world.spawn_batch([Echo(1), Echo(2)]);
    assert_eq!(Log::take(&mut world), "1/2 11/3 21/4 2/4 12/5 22/6");
}

#[test]
fn a_required_component_calls_its_hook_only_when_it_is_added() -> Result<(), Error> {
    #[component(requires(Echo))]
    struct Cave;
    let mut world = World::new();
    let cave = world.spawn(Cave);
    assert_eq!(Log::take(&mut world), "0/1 10/2 20/3");
    world.insert(cave, Cave)?;
    assert_eq!(Log::take(&mut world), "");
    Ok(())
}

#[test]
fn commands_of_hooks_apply_before_the_next_command_of_a_system() -> Result<(), Error> {
    #[system]
    fn shout(mut commands: Commands) {
        commands.spawn(Echo(11));
        commands.queue(|world| Log::note_in(world, "next"));
    }
    let mut world = World::new();
    world.run_system::<shout>(())?;
    assert_eq!(Log::take(&mut world), "11/1 21/2 next");
    Ok(())
}

fn despawn_own<T>(_: &T, entity: Entity, commands: &mut Commands) {
    commands.despawn(entity);
}

#[component(on_insert = despawn_own)]
struct Poison;
#[component(on_remove = despawn_own)]
struct Heart;

#[test]
fn a_hook_may_despawn_its_own_entity() -> Result<(), Error> {
    let mut world = World::new();
    world.spawn((Poison, Heart));
    assert_eq!(world.spawn_batch([Poison, Poison, Poison]).len(), 3);
    let hearts = world.spawn_batch([Heart, Heart, Heart, Heart]);
    world.remove::<Heart>(hearts[0])?;
    world.insert(hearts[1], Heart)?;
    assert!(world.take::<Heart>(hearts[2]).is_some());
    world.despawn(hearts[3])?;
    assert!(world.is_empty() && world.take_hook_failures().is_empty());
    Ok(())
}

#[test]
fn the_link_of_a_chain_after_a_hook_despawned_the_entity_is_an_error() -> Result<(), Error> {
    let mut world = World::new();
    let entity = world.spawn(());
    let mut chain = world.entity_mut(entity)?;
    assert!(matches!(
        chain.insert(Poison)?.insert(Tag),
        Err(Error::DeadEntity { .. })
    ));
    let entity = world.spawn(Heart);
    let mut chain = world.entity_mut(entity)?;
    assert!(matches!(
        chain.remove::<Heart>()?.insert(Tag),
        Err(Error::DeadEntity { .. })
    ));
    assert!(world.is_empty());
    Ok(())
}

#[test]
fn a_long_chain_of_hooks_ends_without_overflowing_the_stack() {
    #[component(on_insert = count_down)]
    struct Fuse(u32);
    fn count_down(fuse: &Fuse, entity: Entity, commands: &mut Commands) {
        if fuse.0 > 0 {
            commands.insert(entity, Fuse(fuse.0 - 1));
        }
    }
    let mut world = World::new();
    let entity = world.spawn(Fuse(100_000));
    assert_eq!(world.get::<Fuse>(entity).unwrap().0, 0);
    assert!(world.take_hook_failures().is_empty());
}

#[test]
fn hooks_that_trigger_one_another_without_end_are_stopped_with_an_error() {
    #[component(on_insert = twice)]
    struct Hydra;
    fn twice(_: &Hydra, entity: Entity, commands: &mut Commands) {
        commands.insert(entity, Hydra);
        commands.insert(entity, Hydra);
    }
    #[system]
    fn wake(mut commands: Commands) {
        commands.spawn(Hydra);
    }
    solver! { Game { jobs { wake } } }
    let mut world = World::new();
    let error = Game::new(&mut world)
        .unwrap()
        .update(&mut world)
        .unwrap_err();
    let [failure] = error.failures() else {
        panic!("{error}")
    };
    assert_eq!(failure.system(), "wake");
    assert!(matches!(
        failure.error().downcast_ref(),
        Some(Error::EndlessHooks { .. })
    ));
    world.spawn(Echo(20));
    assert_eq!(Log::take(&mut world), "20/2");
}

#[test]
fn the_host_can_ask_what_the_commands_of_hooks_were_refused() {
    #[component(on_insert = adopt_self)]
    struct Vain;
    fn adopt_self(_: &Vain, entity: Entity, commands: &mut Commands) {
        commands.set_parent(entity, Some(entity));
    }
    let mut world = World::new();
    world.spawn(Vain);
    assert!(matches!(
        world.take_hook_failures()[..],
        [Error::Cycle { .. }]
    ));
    assert!(world.take_hook_failures().is_empty());
}

#[test]
fn hooks_still_work_after_one_of_them_or_of_their_commands_has_panicked() {
    #[component(on_insert = blow)]
    struct Mine(bool);
    fn blow(mine: &Mine, _: Entity, commands: &mut Commands) {
        assert!(mine.0, "boom");
        commands.queue(|_| panic!("boom"));
    }
    for later in [false, true] {
        let mut world = World::new();
        assert_eq!(panic_of(|| world.spawn(Mine(later))), "boom");
        world.spawn(Echo(20));
        assert_eq!(Log::take(&mut world), "20/2");
    }
}
