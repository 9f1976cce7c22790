//! Structs that derive `SystemParam`.

use std::ops::AddAssign;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Rendezvous, on_every_executor, with_threads};
use rand::RngExt;

use crate::{Blue, Hit, Number, Ping, Red, Trail, all_differ, crowd, hit};

#[derive(SystemParam)]
struct Nursery<'w> {
    random: Random<'w>,
    commands: Commands<'w>,
}

#[derive(SystemParam)]
struct Parenthood<'w> {
    nursery: Nursery<'w>,
    hits: Inbox<'w, Hit>,
    pings: EventWriter<'w, Ping>,
    trail: Reduce<'w, Trail>,
}

impl Parenthood<'_> {
    fn breed(&mut self) {
        for hit in &self.hits {
            let child = self.nursery.commands.spawn(Red);
            self.pings.send(Ping(hit.amount));
            (self.trail.0).extend([child.to_bits(), self.nursery.random.random()]);
        }
    }
}

#[test]
fn nested_fields_do_what_the_same_parameters_would() {
    #[system(name = "breed")]
    fn nested(mut parenthood: Parenthood) {
        parenthood.breed();
    }
    #[system(name = "breed")]
    fn flat(
        random: Random,
        commands: Commands,
        hits: Inbox<Hit>,
        pings: EventWriter<Ping>,
        trail: Reduce<Trail>,
    ) {
        let nursery = Nursery { random, commands };
        Parenthood {
            nursery,
            hits,
            pings,
            trail,
        }
        .breed();
    }
    let play = |world: &mut World, run: &mut crate::Run| {
        let (all, mut pings) = (crowd(world, 600), world.event_reader::<Ping>());
        for index in (0..600).step_by(3).rev() {
            hit(world, all[index], index as u64);
        }
        run(world).unwrap();
        assert!(pings.read(world).map(|it| it.0).eq((0..600).step_by(3)));
        Trail::take(world)
    };
    let trail = on_every_route!(nested, play);
    assert!(trail.len() == 400 && all_differ(&trail));
    assert_eq!(on_every_route!(flat, play), trail);
}

#[test]
fn a_struct_is_split_if_all_its_fields_are() {
    #[system]
    fn meet(mut parenthood: Parenthood, rendezvous: Res<Rendezvous>) {
        parenthood.breed();
        rendezvous.meet();
    }
    solver! { Game { jobs { meet } } }
    for threads in [2, 8] {
        with_threads(threads, || {
            let mut world = World::new();
            let both = crowd(&mut world, 2);
            let mut game = start!(Game, &mut world, Executor::Parallel);
            both.iter().for_each(|it| hit(&mut world, *it, 0));
            game.update(&mut world).unwrap();
            assert_eq!(world.len(), 4);
        });
    }
}

#[derive(SystemParam)]
struct Counted<'w, P> {
    inner: P,
    calls: Local<'w, u64>,
}

#[test]
fn one_field_that_cannot_be_shared_keeps_the_rows_in_order() {
    #[system]
    fn count(number: &Number, mut counted: Counted<Reduce<Trail>>) {
        *counted.calls += 1;
        counted.inner.0.push(*counted.calls - number.0);
    }
    on_every_route!(count, |world, run| {
        crowd(world, 2000);
        run(world).unwrap();
        assert_eq!(Trail::take(world), [1; 2000]);
    });
}

#[test]
fn a_generic_struct_has_the_access_of_its_fields() {
    #[derive(SystemParam)]
    struct Scaler<'w, T: Component, const BY: u64 = 2> {
        numbers: Query<'w, &'w mut Number, With<T>>,
    }
    impl<T: Component, const BY: u64> Scaler<'_, T, BY> {
        fn scale(&mut self) {
            self.numbers.for_each(|number| number.0 *= BY);
        }
    }
    #[system]
    fn double(mut scaler: Counted<Scaler<Red>>) {
        scaler.inner.scale();
    }
    #[system]
    fn scale<T: Component>(mut scaler: Scaler<T, 10>) {
        scaler.scale();
    }
    #[system]
    fn shift(number: &mut Number) {
        number.0 += 1;
    }
    solver! { Game { jobs { double, shift, scale::<Red>, scale::<Blue> } } }
    on_every_executor(|executor| {
        let mut world = World::new();
        crowd(&mut world, 7);
        start!(Game, &mut world, executor)
            .update(&mut world)
            .unwrap();
        let numbers = world.query::<&Number>();
        assert!(numbers.iter().map(|it| it.0).eq([1, 2, 3, 70, 50, 60, 70]));
    });
}

#[test]
fn a_field_that_skips_stops_every_method_of_its_system() {
    #[derive(Default)]
    struct Guarded;
    #[system]
    impl Guarded {
        fn pre(&self, mut trail: ResMut<Trail>) {
            trail.0.push(0);
        }
        fn post(&self, number: Counted<Single<&Number>>, mut trail: ResMut<Trail>) {
            trail.0.push(number.inner.0);
        }
    }
    on_every_route!(Guarded, |world, run| {
        run(world).unwrap();
        world.spawn(Number(5));
        run(world).unwrap();
        assert_eq!(Trail::take(world), [0, 5]);
    });
}

#[test]
fn a_struct_in_a_param_set_spawns_and_draws_anew_at_each_loan() {
    #[system]
    fn act(mut set: ParamSet<(Nursery, &mut World)>) {
        let mut trail = Vec::new();
        for _ in 0..3 {
            let Nursery {
                mut random,
                mut commands,
            } = set.p0();
            trail.extend([random.random(), commands.spawn(Red).to_bits()]);
            trail.push(set.p1().spawn(Red).to_bits());
        }
        set.p1().insert_resource(Trail(trail));
    }
    on_every_route!(act, |world, run| {
        run(world).unwrap();
        let trail = Trail::take(world);
        assert!(world.len() == 6 && all_differ(&trail));
        trail
    });
}

/// What these jobs note in the update after a snapshot, which must be the same after a restore.
macro_rules! replayed {
    ($($jobs:tt)*) => {{
        solver! { Game { jobs { $($jobs)* } } }
        on_every_executor(|executor| {
            let mut world = World::new();
            let mut game = start!(Game, &mut world, executor);
            game.update(&mut world).unwrap();
            Trail::take(&mut world);
            let snapshot = game.snapshot(&world).unwrap();
            game.update(&mut world).unwrap();
            let first = Trail::take(&mut world);
            game.restore(&mut world, &snapshot).unwrap();
            game.update(&mut world).unwrap();
            assert_eq!(Trail::take(&mut world), first);
            first
        })
    }};
}

#[test]
fn a_snapshot_holds_the_locals_in_fields() {
    #[derive(SystemParam)]
    struct Memory<'w>(Counted<'w, Local<'w, Vec<u64>>>);
    #[system]
    fn remember(Memory(mut memory): Memory, mut outer: Counted<Counted<ResMut<Trail>>>) {
        *memory.calls += 1;
        *outer.calls += 10;
        *outer.inner.calls += 100;
        memory
            .inner
            .push(*memory.calls + *outer.calls + *outer.inner.calls);
        outer.inner.inner.0.clone_from(&memory.inner);
    }
    assert_eq!(replayed!(remember), [111, 222]);
}

#[test]
fn a_snapshot_holds_the_locals_of_a_generic_system_with_the_option_clone() {
    trait Counter: Default + Copy + AddAssign + From<u8> + Into<u64> + Send + Sync + 'static {}
    impl Counter for u8 {}
    impl Counter for u32 {}
    #[system(clone)]
    fn count<T: Counter>(
        mut ones: Local<T>,
        mut tens: Counted<Local<T>>,
        mut trail: ResMut<Trail>,
    ) {
        *ones += 1.into();
        *tens.inner += 10.into();
        trail.0.push((*ones).into() + (*tens.inner).into());
    }
    assert_eq!(replayed!(count::<u8>, count::<u32>), [22, 22]);
}

#[test]
fn a_local_that_is_not_known_to_be_clone_fails_the_snapshot_by_name() {
    #[derive(Default)]
    struct Unique;
    #[system]
    fn in_field(_: Counted<Local<Unique>>) {}
    #[system]
    fn generic<T: Default + Send + Sync + 'static>(_: Local<T>) {}
    solver! { Idle { jobs {} } }
    let refusal = |run: &mut crate::Run| {
        let mut world = World::new();
        run(&mut world).unwrap();
        let error = Idle::new(&mut world).unwrap().snapshot(&world).unwrap_err();
        assert!(matches!(error, Error::LocalNotClone { .. }), "{error}");
        error.to_string()
    };
    assert!(
        refusal(&mut |world| world.run_system::<in_field>(())).contains("Unique>` of `in_field`")
    );
    let of_generic = refusal(&mut |world| world.run_system::<generic<u8>>(()));
    assert!(of_generic.contains("`Local<u8>` of `generic`"));
}
