//! Which threads jobs and actions run on. Overlap is proved by meeting, never by timing.

use std::rc::Rc;
use std::sync::Mutex;
use std::thread::{self, ThreadId};

use ecs::prelude::*;
use ecs_tests::{Rendezvous, on_every_executor, with_threads};
use rayon::prelude::*;

#[component]
struct Visits(u32);
#[component]
struct Other(u32);
#[component]
struct Tag;
#[component(sparse)]
struct Rare;

#[system]
fn meet_writing<T: Component>(_: Query<&mut T>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_with<T: Component>(_: Query<&mut Visits, With<T>>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_without<T: Component>(_: Query<&mut Visits, Without<T>>, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_commanding(_: Commands, rendezvous: Res<Rendezvous>) {
    rendezvous.meet();
}

#[system]
fn meet_in_rows(visits: &mut Visits, _: Query<&Other>, rendezvous: Res<Rendezvous>) {
    visits.0 += 1;
    rendezvous.meet();
}

#[system]
fn meet_in_query(mut all: Query<&mut Visits>, rendezvous: Res<Rendezvous>) {
    all.par_for_each(|_| rendezvous.meet());
}

#[system]
fn visit(visits: &mut Visits) {
    visits.0 += 1;
}

/// Each of these passes only if two calls are inside `meet` at once.
macro_rules! overlaps {
    ($($test:ident { $($jobs:tt)* })*) => {$(
        #[test]
        fn $test() {
            solver! { Game { jobs { $($jobs)* } } }
            for threads in [2, 8] {
                with_threads(threads, || {
                    let mut world = World::new();
                    world.spawn_batch([Visits(0), Visits(0)]);
                    let mut game = Game::new(&mut world).unwrap();
                    game.set_executor(Executor::Parallel);
                    (0..3).for_each(|_| game.update(&mut world).unwrap());
                });
            }
        }
    )*};
}

overlaps! {
    members_of_parallel_overlap { parallel { meet_writing::<Visits>, meet_writing::<Other> } }
    jobs_of_a_list_overlap_if_they_do_not_conflict { meet_writing::<Other>, visit, meet_writing::<Visits> }
    writers_of_one_type_overlap_if_their_filters_are_disjoint { meet_with::<Tag>, meet_without::<Tag> }
    a_sparse_filter_is_as_disjoint_as_any { meet_with::<Rare>, meet_without::<Rare> }
    a_job_with_commands_overlaps_its_siblings { parallel { meet_commanding, meet_writing::<Other> } }
    jobs_overlap_inside_a_loop { repeat(2) { meet_writing::<Visits>, meet_writing::<Other> } }
    a_per_entity_job_is_split_down_to_one_entity { meet_in_rows }
    a_per_entity_job_is_split_beside_its_neighbours { visit, meet_in_rows }
    par_for_each_is_split_down_to_one_entity { meet_in_query }
}

#[test]
fn split_work_visits_each_match_once_whatever_the_number_of_rows() {
    #[system]
    fn visit_all(mut all: Query<&mut Visits>) {
        all.par_for_each(|visits| visits.0 += 10);
    }
    #[system(without(Rare))]
    fn visit_common(visits: &mut Visits) {
        visits.0 += 100;
    }
    solver! { Game { jobs { visit, visit_common, visit_all } } }
    on_every_executor(|executor| {
        for rows in [0, 1, 2, 7, 63, 65, 513, 2049, 8200] {
            let mut world = World::new();
            let emptied = world.spawn((Visits(0), Other(0)));
            let all = world.spawn_batch((0..rows).map(|_| Visits(0)));
            world.despawn(emptied).unwrap();
            all.iter()
                .skip(1)
                .step_by(5)
                .for_each(|it| world.insert(*it, Tag).unwrap());
            all.iter()
                .skip(2)
                .step_by(9)
                .for_each(|it| world.insert(*it, Rare).unwrap());
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(executor);
            game.update(&mut world).unwrap();
            for (visits, rare) in world.query::<(&Visits, Has<Rare>)>() {
                assert_eq!(visits.0, if rare { 11 } else { 111 }, "of {rows} rows");
            }
        }
    });
}

#[resource(default)]
#[derive(Default)]
struct Threads(Mutex<Vec<ThreadId>>);

impl Threads {
    fn note(&self) {
        self.0.lock().unwrap().push(thread::current().id());
    }

    fn all_were_this_one(world: &World, count: usize) -> bool {
        *world.resource::<Self>().unwrap().0.lock().unwrap() == vec![thread::current().id(); count]
    }
}

#[test]
fn actions_stay_on_the_calling_thread_and_may_keep_state_that_cannot_leave_it() {
    #[derive(Default)]
    struct Local(Rc<()>);
    #[solver_action]
    impl Local {
        fn for_each(&self, _: &Visits, threads: Res<Threads>) {
            drop(Rc::clone(&self.0));
            threads.note();
        }
    }
    solver! { Game { on_scheduling { Local } jobs { visit } on_jobs_complete { visit, Local } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn_batch((0..5000).map(|_| Visits(0)));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        game.update(&mut world).unwrap();
        assert!(Threads::all_were_this_one(&world, 10_000));
    });
}

#[test]
fn serial_keeps_jobs_and_par_for_each_on_the_calling_thread() {
    #[system]
    fn rows(_: &Visits, threads: Res<Threads>) {
        threads.note();
    }
    #[system]
    fn query(mut all: Query<&Visits>, threads: Res<Threads>) {
        all.par_for_each(|_| threads.note());
    }
    solver! { Game { jobs { parallel { rows, query } } } }
    with_threads(8, || {
        let mut world = World::new();
        world.spawn_batch((0..5000).map(|_| Visits(0)));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(Executor::Serial);
        game.update(&mut world).unwrap();
        assert!(Threads::all_were_this_one(&world, 10_000));
    });
}

#[test]
fn jobs_run_on_the_current_pool_and_may_use_rayon_themselves() {
    #[system]
    fn inside(visits: &mut Visits) {
        visits.0 = (0..100)
            .into_par_iter()
            .map(|_| rayon::current_num_threads() as u32)
            .sum();
    }
    #[system]
    fn beside(other: &mut Other) {
        other.0 = (0..100_u32).into_par_iter().sum();
    }
    solver! { Game { jobs { parallel { inside, beside } } } }
    for threads in [1, 3] {
        with_threads(threads, || {
            let mut world = World::new();
            world.spawn_batch((0..50).map(|_| (Visits(0), Other(0))));
            let mut game = Game::new(&mut world).unwrap();
            game.set_executor(Executor::Parallel);
            game.update(&mut world).unwrap();
            let all = world.query::<(&Visits, &Other)>();
            assert_eq!(
                Vec::from_iter(all.iter().map(|(a, b)| (a.0, b.0))),
                [(100 * threads as u32, 4950); 50]
            );
        });
    }
}

#[test]
fn a_simulation_that_spawns_and_despawns_has_the_same_ids_order_and_bits_everywhere() {
    #[component]
    struct Heat(f32);
    #[resource(default)]
    #[derive(Default)]
    struct Total(f32);
    #[system]
    fn warm(heat: &mut Heat, total: Res<Total>) {
        heat.0 = heat.0 * 1.07 + total.0 * 1e-6;
    }
    #[system]
    fn burst(entity: Entity, heat: &Heat, mut commands: Commands) {
        if heat.0 > 10.0 {
            commands.despawn(entity);
            commands.spawn((Heat(heat.0 / 7.0), Visits(0)));
        }
    }
    #[system(without(Tag))]
    fn seed(entity: Entity, visits: &Visits, mut commands: Commands) {
        if visits.0 == 2 {
            let child = commands.spawn(Heat(entity.to_bits() as f32 % 9.0));
            commands.insert(child, Rare);
            commands.insert(entity, Tag);
        }
    }
    #[system]
    fn sum(heat: &Heat, mut total: ResMut<Total>) {
        total.0 = total.0 * 0.999 + heat.0;
    }
    solver! { Game { jobs { parallel { warm, visit }, parallel { burst, seed, sum } } } }
    let (_, rows) = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn_batch((0..4500).map(|it| Heat(it as f32 / 450.0)));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        (0..8).for_each(|_| game.update(&mut world).unwrap());
        let rows = world
            .query::<(Entity, &Heat)>()
            .into_iter()
            .map(|(id, it)| (id, it.0.to_bits()));
        (
            world.resource::<Total>().unwrap().0.to_bits(),
            Vec::from_iter(rows),
        )
    });
    assert!(rows.len() > 5000, "{} entities", rows.len());
}
