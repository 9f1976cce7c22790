//! `Reduce`.

use ecs::prelude::*;
use ecs_tests::{on_every_executor, with_threads};

use crate::{Number, Trail, crowd};

#[system]
fn list(number: &Number, mut trail: Reduce<Trail>) {
    trail.0.push(number.0);
}

#[resource(default)]
#[derive(Default)]
struct Sum(f32);

impl Merge for Sum {
    fn merge(&mut self, other: Self) {
        self.0 += other.0;
    }
}

fn term(number: u64) -> f32 {
    [1.1e7, 0.37, -1.1e7, 3e-3, 913.7][number as usize % 5] * (1.0 + number as f32 / 977.0)
}

#[test]
fn parts_are_merged_in_row_order_and_nothing_is_reset() {
    for rows in [0, 1, 2, 31, 33, 2100] {
        on_every_route!(list, |world, run| {
            crowd(world, rows);
            world.insert_resource(Trail(vec![7]));
            (0..2).for_each(|_| run(world).unwrap());
            let expected = [7].into_iter().chain(0..rows).chain(0..rows);
            assert_eq!(Trail::take(world), Vec::from_iter(expected));
        });
    }
}

#[test]
fn a_float_sum_has_the_same_bits_everywhere_and_in_every_frame() {
    #[system]
    fn add(number: &Number, mut sum: Reduce<Sum>) {
        sum.0 += term(number.0);
    }
    let bits = on_every_route!(add, |world, run| {
        crowd(world, 1500);
        let mut frame = || {
            run(world).unwrap();
            std::mem::take(&mut world.resource_mut::<Sum>().unwrap().0).to_bits()
        };
        let first = frame();
        // `Auto` tries one thread and many in these frames.
        (0..30).for_each(|_| assert_eq!(frame(), first));
        first
    });
    let in_one_part: f32 = (0..1500).map(term).sum();
    assert_ne!(bits, in_one_part.to_bits(), "the terms show the parts");
}

#[test]
fn parts_depend_on_the_numbers_of_matching_rows_alone() {
    #[system]
    fn find_starts(number: &Number, mut trail: Reduce<Trail>) {
        if trail.0.is_empty() {
            trail.0.push(number.0);
        }
    }
    let starts = |others: usize| {
        on_every_route!(find_starts, |world, run| {
            world.spawn_batch((0..others).map(|_| ()));
            crowd(world, 700);
            run(world).unwrap();
            Trail::take(world)
        })
    };
    let alone = starts(0);
    assert!(alone.len() > 1 && alone[0] == 0);
    assert_eq!(starts(5000), alone);
}

#[test]
fn a_large_table_has_the_same_parts_on_one_thread_as_on_many() {
    #[system]
    fn count_rows(_: &Number, mut trail: Reduce<Trail>) {
        trail.0.resize(1, 0);
        trail.0[0] += 1;
    }
    solver! { Game { jobs { count_rows } } }
    let mut world = World::new();
    crowd(&mut world, 140_000);
    let [serial, parallel] = [Executor::Serial, Executor::Parallel].map(|executor| {
        with_threads(8, || {
            start!(Game, &mut world, executor)
                .update(&mut world)
                .unwrap();
            Trail::take(&mut world)
        })
    });
    assert_eq!(serial.iter().sum::<u64>(), 140_000);
    assert_eq!(serial, parallel);
}

#[test]
fn parts_are_merged_before_post() {
    #[derive(Default)]
    struct Census;
    #[system]
    impl Census {
        fn pre(&self, mut trail: ResMut<Trail>) {
            trail.0.clear();
        }
        fn for_each(&self, number: &Number, mut trail: Reduce<Trail>) {
            trail.0.push(number.0);
        }
        fn post(&self, mut trail: ResMut<Trail>) {
            trail.0 = vec![trail.0.iter().sum()];
        }
    }
    on_every_route!(Census, |world, run| {
        crowd(world, 100);
        (0..2).for_each(|_| run(world).unwrap());
        assert_eq!(Trail::take(world), [4950]);
    });
}

#[test]
fn a_reduce_is_a_write_that_later_jobs_wait_for() {
    #[system]
    fn mark(mut trail: Reduce<Trail>) {
        assert!(trail.0.is_empty());
        trail.0.push(1000);
    }
    #[system]
    fn measure(trail: Res<Trail>, mut sum: ResMut<Sum>) {
        sum.0 = trail.0.len() as f32;
    }
    solver! { Game { jobs { list, mark, measure } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 500);
        start!(Game, &mut world, executor)
            .update(&mut world)
            .unwrap();
        assert_eq!(world.resource::<Sum>().unwrap().0, 501.0);
        assert_eq!(Trail::take(&mut world)[499..], [499, 1000]);
    });
}

#[test]
fn a_missing_resource_fails_by_name_and_no_row_is_visited() {
    #[resource]
    #[derive(Default)]
    struct Absent;
    impl Merge for Absent {
        fn merge(&mut self, _: Self) {}
    }
    #[system]
    fn add(_: &Number, _: Reduce<Absent>) {
        panic!("a row was visited");
    }
    let mut world = World::new();
    crowd(&mut world, 3);
    let error = world.run_system::<add>(()).unwrap_err();
    assert!(error.to_string().contains("Absent"), "{error}");
}
