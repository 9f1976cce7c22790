//! `Removed`.

use ecs::prelude::*;
use ecs::rand_core::Rng;
use ecs_tests::{on_every_executor, panic_of};
use std::time::Duration;

#[component]
#[derive(Clone, Default)]
struct Dense;
#[component(sparse)]
#[derive(Clone, Default)]
struct Sparse;
#[component(cleanup)]
struct Handle;

#[resource(default)]
#[derive(Clone, Default)]
struct Lost(Vec<Entity>);

#[system]
fn list<T: Component>(mut removed: Removed<T>, mut lost: ResMut<Lost>) {
    let count = removed.len();
    lost.0.extend(removed.read());
    assert!(removed.is_empty() && lost.0.len() >= count);
}

solver! { Game { jobs { list::<Dense> } } }

fn lost(world: &mut World) -> Vec<Entity> {
    world.resource_mut::<Lost>().unwrap().0.split_off(0)
}

fn lost_of<T: Component>(world: &mut World) -> Vec<Entity> {
    world.run_system::<list<T>>(()).unwrap();
    lost(world)
}

fn lose_one(world: &mut World) -> Entity {
    let entity = world.spawn(Dense);
    world.despawn(entity).unwrap();
    entity
}

fn reports_each_loss<T: Component + Default>() {
    let mut world = World::new();
    let [a, b, c, d, e, f] = [(); 6].map(|()| world.spawn(T::default()));
    // The world has planned these moves before there was a reader.
    world.remove::<T>(a).unwrap();
    world.insert(a, T::default()).unwrap();
    assert_eq!(lost_of::<T>(&mut world), []);

    world.insert(a, T::default()).unwrap();
    world.disable(b).unwrap();
    let bare = world.spawn(());
    world.remove::<T>(bare).unwrap();
    world.despawn(bare).unwrap();
    assert_eq!(lost_of::<T>(&mut world), []);

    world.take::<T>(c).unwrap();
    for _ in 0..2 {
        world.remove::<T>(a).unwrap();
        world.insert(a, T::default()).unwrap();
    }
    world.despawn(b).unwrap();
    world.set_parent(e, Some(d)).unwrap();
    world.despawn_hierarchy(d).unwrap();
    world.insert(f, Handle).unwrap();
    world.despawn(f).unwrap();
    assert_eq!(lost_of::<T>(&mut world), [c, a, a, b, e, d, f]);

    assert_eq!(lost_of::<Handle>(&mut world), []);
    world.clear();
    assert_eq!(lost_of::<T>(&mut world), [a]);
    assert_eq!(lost_of::<Handle>(&mut world), [f]);
}

#[test]
fn each_loss_of_a_table_component_is_reported_in_order() {
    reports_each_loss::<Dense>();
}

#[test]
fn each_loss_of_a_sparse_component_is_reported_in_order() {
    reports_each_loss::<Sparse>();
}

#[test]
fn a_child_loses_its_parent_once_and_not_by_getting_another() {
    let mut world = World::new();
    let [child, first, second] = [(); 3].map(|()| world.spawn(()));
    lost_of::<Parent>(&mut world);
    world.set_parent(child, Some(first)).unwrap();
    world.set_parent(child, Some(second)).unwrap();
    assert_eq!(lost_of::<Parent>(&mut world), []);
    world.despawn(child).unwrap();
    assert_eq!(lost_of::<Parent>(&mut world), [child]);
}

#[test]
fn a_loss_that_a_panicking_hook_prevents_is_not_reported() {
    #[component(on_remove = refuse)]
    struct Stubborn;
    fn refuse(_: &Stubborn, _: Entity, _: &mut Commands) {
        panic!("no");
    }
    let mut world = World::new();
    lost_of::<Dense>(&mut world);
    world.spawn(Dense);
    let entity = world.spawn((Dense, Stubborn));
    panic_of(|| world.remove::<(Dense, Stubborn)>(entity));
    panic_of(|| world.despawn(entity));
    panic_of(|| world.clear());
    assert_eq!(world.query::<&Dense>().count(), 2);
    assert_eq!(lost_of::<Dense>(&mut world), []);
}

#[test]
fn the_commands_of_a_split_job_are_reported_in_row_order() {
    #[system(with(Dense))]
    fn thin(entity: Entity, mut random: Random, mut commands: Commands) {
        match random.next_u32() % 3 {
            0 => commands.despawn(entity),
            _ => commands.remove::<Dense>(entity),
        }
    }
    solver! { Thinning { jobs { thin, list::<Dense> } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        let all = world.spawn_batch(vec![Dense; 3000]);
        let mut game = Thinning::new(&mut world).unwrap();
        game.set_executor(executor);
        game.update(&mut world).unwrap();
        assert_eq!(lost(&mut world), all);
    });
}

#[test]
fn losses_wait_for_a_fixed_step_and_are_missed_under_a_false_when() {
    #[resource]
    struct Open(bool);
    #[condition]
    fn open(open: Res<Open>) -> bool {
        open.0
    }
    solver! { Slow { needs(Open) jobs { when(open) { fixed(10) { list::<Dense> } } } } }
    let mut world = World::new();
    let mut game = Slow::new(&mut world, Open(true)).unwrap();
    let frames = [(true, 10), (true, 10), (false, 10), (true, 100)];
    let [a, b, _, d] = frames.map(|(is_open, millis)| {
        world.insert_resource(Open(is_open));
        let entity = lose_one(&mut world);
        world.advance_time(Duration::from_millis(millis));
        game.update(&mut world).unwrap();
        entity
    });
    assert_eq!(lost(&mut world), [a, b, d]);
}

#[test]
fn what_is_not_read_comes_again() {
    #[system]
    fn one(mut removed: Removed<Dense>, mut lost: ResMut<Lost>) {
        lost.0.extend(removed.read().next());
    }
    let mut world = World::new();
    world.run_system::<one>(()).unwrap();
    for entity in [(); 3].map(|()| lose_one(&mut world)) {
        world.run_system::<one>(()).unwrap();
        assert_eq!(lost(&mut world), [entity]);
    }
}

#[test]
fn a_new_reader_gets_no_earlier_loss_whoever_else_reads() {
    let mut world = World::new();
    let mut older = Game::new(&mut world).unwrap();
    let before = lose_one(&mut world);
    let mut younger = Game::new(&mut world).unwrap();
    let after = lose_one(&mut world);
    younger.update(&mut world).unwrap();
    older.update(&mut world).unwrap();
    assert_eq!(lost(&mut world), [after, before, after]);
}

#[test]
fn a_reader_that_falls_too_far_behind_fails_once_by_name() {
    solver! { Idle { jobs {} group seldom { list::<Dense> } } }
    let mut world = World::new();
    let mut game = Idle::new(&mut world).unwrap();
    let all = world.spawn_batch(vec![Dense; 1_000_002]);
    world.clear();
    let errors: Vec<_> = (0..5).flat_map(|_| game.update(&mut world).err()).collect();
    assert_eq!(errors.len(), 1);
    let text = errors[0].to_string();
    assert!(text.contains("list") && text.contains("oldest 2"), "{text}");
    game.seldom(&mut world).unwrap();
    assert!(lost(&mut world) == all[2..]);
}

#[test]
fn a_restore_brings_back_just_the_losses_that_were_waiting() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let waiting = lose_one(&mut world);
    let snapshot = game.snapshot(&world).unwrap();
    for _ in 0..2 {
        let later = lose_one(&mut world);
        assert_eq!(
            lost_of::<Dense>(&mut world),
            [],
            "younger than the snapshot"
        );
        game.update(&mut world).unwrap();
        assert_eq!(lost(&mut world), [waiting, later]);
        lose_one(&mut world);
        world.spawn(Dense);
        game.restore(&mut world, &snapshot).unwrap();
    }
}
