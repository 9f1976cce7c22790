//! A restore in the middle of another solver's run, or of a hook's commands.

use ecs::prelude::*;

use super::{A, B, Idle, Notes, idle, rows, take_notes};

#[resource(transient)]
struct Rewind(Locked);

/// A solver is not `Sync`, so a resource holds it in a lock.
type Locked = std::sync::Mutex<(Idle, Snapshot)>;

fn rewindable(prepare: impl FnOnce(&mut World)) -> World {
    let (mut world, solver) = idle();
    prepare(&mut world);
    let snapshot = solver.snapshot(&world).unwrap();
    world.insert_resource(Rewind((solver, snapshot).into()));
    world
}

fn rewind(world: &mut World) {
    let mut kept = world.remove_resource::<Rewind>().unwrap().unwrap();
    let (solver, snapshot) = kept.0.get_mut().unwrap();
    solver.restore(world, snapshot).unwrap();
    world.insert_resource(kept);
}

fn values(world: &World) -> Vec<u32> {
    rows(world).into_iter().map(|(_, value)| value).collect()
}

#[test]
fn commands_from_before_a_restore_are_dropped_and_the_run_goes_on() {
    #[system]
    fn early(mut commands: Commands) {
        commands.spawn(A(1));
    }
    #[system]
    fn back(world: &mut World) {
        rewind(world);
    }
    #[system]
    fn late(mut commands: Commands) {
        commands.spawn(A(2));
    }
    solver! { Outer { jobs { early.deferred(), back, late } } }

    let mut world = rewindable(|_| ());
    Outer::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(values(&world), [2]);
}

#[test]
fn a_param_set_keeps_only_the_commands_from_after_a_restore_and_its_query_follows() {
    #[system]
    fn juggle(mut set: ParamSet<(Commands, &mut World, Query<&A>)>) {
        set.p0().spawn(A(1));
        assert_eq!(set.p2().iter().count(), 100);
        rewind(set.p1());
        assert_eq!(set.p2().iter().count(), 0);
        set.p0().spawn(A(2));
    }

    let mut world = rewindable(|world| _ = world.spawn(B(0)));
    world.spawn_batch((0..100).map(A));
    world.run_system::<juggle>(()).unwrap();
    assert_eq!(values(&world), [2]);
}

#[test]
fn a_command_that_restores_drops_those_behind_it() {
    fn around(commands: &mut Commands<'_>) {
        commands.queue(rewind);
        commands.spawn(A(1));
    }
    #[system]
    fn by_system(mut commands: Commands) {
        around(&mut commands);
    }
    #[component(on_insert = |_, _, commands| around(commands))]
    struct ByHook;

    let mut world = rewindable(|world| _ = world.spawn(A(0)));
    world.run_system::<by_system>(()).unwrap();
    world.spawn(ByHook);
    world.spawn(A(2));
    assert_eq!((values(&world), world.len()), (vec![0, 2], 2));
}

#[test]
fn a_system_that_the_world_keeps_may_restore_while_it_borrows_its_state() {
    #[derive(Clone, Default)]
    struct Diary(Vec<String>);
    #[system]
    impl Diary {
        fn update(&mut self, world: &mut World, past: In<Past>) {
            self.0.push(format!("{} rows", rows(world).len()));
            let last = self.0.last().unwrap();
            if let Some((solver, snapshot)) = &mut *past.lock().unwrap() {
                solver.restore(world, snapshot).unwrap();
            }
            world.insert_resource(Notes(vec![last.clone()]));
        }
    }
    type Past = std::sync::Mutex<Option<(Idle, Snapshot)>>;

    let (mut world, solver) = idle();
    world.run_system::<Diary>(&Past::default()).unwrap();
    let snapshot = solver.snapshot(&world).unwrap();
    world.spawn(A(1));
    let past = Past::new(Some((solver, snapshot)));
    world.run_system::<Diary>(&past).unwrap();
    assert_eq!(take_notes(&mut world), ["1 rows"]);
    world.run_system::<Diary>(&past).unwrap();
    assert_eq!(take_notes(&mut world), ["0 rows"]);
}
