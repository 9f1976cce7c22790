//! Ways to reach undefined behaviour that compile, and so are stopped at run time. Those that must not
//! compile are in `docs/guarantees.md` and `ui-tests`.

use std::mem;
use std::panic::{AssertUnwindSafe, catch_unwind};

use ecs::prelude::*;
use ecs::{Error, RunError};
use ecs_tests::on_every_executor;
use rayon::prelude::*;

#[component]
struct Number(u64);
#[component]
struct Text(String);

/// Lets code outside a block name a type that is declared in it.
trait Names {
    type Type;
}
struct First;
struct Second;
type Of<T> = <T as Names>::Type;

fn is_same_key<T>(result: Result<T, Error>) -> bool {
    matches!(result, Err(Error::SameKey { .. }))
}

#[test]
#[expect(non_local_definitions, reason = "nothing else can name the twins")]
fn two_systems_with_one_key_are_refused_wherever_they_stand() {
    macro_rules! twins {
        () => {
            const _: () = {
                #[system]
                fn twin(_: InMut<String>) {}
                impl Names for (First, u8) {
                    type Type = twin;
                }
            };
            const _: () = {
                #[system]
                fn twin() {}
                impl Names for (Second, u8) {
                    type Type = twin;
                }
            };
        };
    }
    twins!();
    schedule! { Nested { repeat(2) { Of<(Second, u8)> } } }
    solver! { Groups { jobs(&mut String) { Of<(First, u8)> } group bare { Of<(Second, u8)> } } }
    solver! { Deep { jobs(&mut String) { Of<(First, u8)> } group bare { Nested } } }

    assert!(is_same_key(Groups::new(&mut World::new())));
    assert!(is_same_key(Deep::new(&mut World::new())));
}

#[test]
#[expect(non_local_definitions, reason = "nothing else can name the twins")]
fn two_components_with_one_key_do_not_make_queries_disjoint() {
    macro_rules! twins {
        ($($owner:ty),*) => {$(
            const _: () = {
                #[component]
                struct Twin;
                impl Names for $owner {
                    type Type = Twin;
                }
            };
        )*};
    }
    twins!(First, Second);
    #[system]
    fn alias(_: Query<&mut Number, With<Of<First>>>, _: Query<&mut Number, Without<Of<Second>>>) {}
    solver! { Game { jobs { alias } } }

    let mut world = World::new();
    assert!(is_same_key(Game::new(&mut world)));
    let error = world.run_system::<alias>(()).unwrap_err();
    assert!(matches!(
        error.failures()[0].error().downcast_ref(),
        Some(Error::SameKey { .. })
    ));
}

#[test]
fn an_input_may_borrow_under_one_name_twice_or_under_two() {
    #[system]
    fn trade<'a>(mut pair: InMut<(&'a str, &'a str)>) {
        *pair = (pair.1, pair.0);
    }
    #[system]
    #[allow(clippy::needless_lifetimes, reason = "names are under test")]
    fn trim<'a, 'b>(mut pair: InMut<(&'a str, &'b str)>, _: Query<&Number>) {
        *pair = (pair.0.trim(), pair.1.trim());
    }
    solver! { Game { jobs(&mut (&str, &str)) { trim } } }

    let (mut world, left, right) = (World::new(), String::from(" l"), String::from(" r"));
    let mut pair = (left.as_str(), right.as_str());
    world.run_system::<trade>(&mut pair).unwrap();
    Game::new(&mut world)
        .unwrap()
        .update(&mut world, &mut pair)
        .unwrap();
    assert_eq!(pair, ("r", "l"));
}

#[test]
fn an_input_that_borrows_may_stand_behind_a_reference_and_in_several_methods() {
    struct Frame<'a>(&'a std::sync::Mutex<Vec<&'static str>>);
    #[system]
    fn behind(frame: In<&Frame<'_>>) {
        frame.0.lock().unwrap().push("behind");
    }
    #[derive(Default)]
    struct Twice;
    #[system]
    impl Twice {
        fn pre(&self, frame: In<Frame<'_>>) {
            frame.0.lock().unwrap().push("pre");
        }
        fn post(&self, frame: In<Frame<'_>>) {
            frame.0.lock().unwrap().push("post");
        }
    }
    #[system]
    fn boxed(frames: In<Vec<&Frame<'_>>>) {
        frames[0].0.lock().unwrap().push("boxed");
    }
    schedule! { Inner(&Vec<&Frame<'_>>) { boxed } }
    solver! { Game { jobs(&Frame<'_>) { behind, Twice } group more(&Vec<&Frame<'_>>) { Inner } } }

    let (mut world, calls) = (World::new(), std::sync::Mutex::default());
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world, &Frame(&calls)).unwrap();
    game.more(&mut world, &vec![&Frame(&calls)]).unwrap();
    assert_eq!(
        calls.into_inner().unwrap(),
        ["behind", "pre", "post", "boxed"]
    );
}

/// Puts a world with other tables in the place of this one, and frees this one.
fn replace(world: &mut World) {
    *world = World::new();
    world.spawn_batch((0..3).map(|number| Text(number.to_string())));
}

#[system]
fn add(number: &mut Number, mut commands: Commands) {
    number.0 += 1;
    commands.spawn(Number(0));
}

fn assert_stops_at_the_swap<S>(
    new: fn(&mut World) -> Result<S, Error>,
    update: fn(&mut S, &mut World) -> Result<(), RunError>,
) {
    let mut world = World::new();
    world.spawn(Number(0));
    let mut solver = new(&mut world).unwrap();
    for _ in 0..2 {
        let error = update(&mut solver, &mut world).unwrap_err();
        assert!(
            matches!(
                error.failures()[0].error().downcast_ref(),
                Some(Error::WrongWorld { .. })
            ),
            "{error}"
        );
        let texts: Vec<_> = world
            .query::<&Text>()
            .iter()
            .map(|text| text.0.as_str())
            .collect();
        assert_eq!((texts, world.len()), (vec!["0", "1", "2"], 3));
    }
}

#[test]
fn a_run_stops_wherever_its_world_is_swapped() {
    #[system]
    fn by_command(mut commands: Commands) {
        commands.queue(replace);
        commands.spawn(Number(0));
    }
    #[component(on_insert = |_, _, commands| { commands.queue(replace); commands.spawn(Number(0)); })]
    struct Trap;
    #[system]
    fn by_hook(mut commands: Commands) {
        commands.spawn(Trap);
        commands.spawn(Number(0));
    }
    #[derive(Default)]
    struct InPre;
    #[system]
    impl InPre {
        fn pre(&self, world: &mut World) {
            replace(world);
        }
        fn for_each(&self, number: &mut Number) {
            number.0 += 1;
        }
    }
    #[derive(Default)]
    struct InActivate;
    #[system]
    impl InActivate {
        fn activate(&self, world: &mut World) {
            replace(world);
        }
        fn update(&self) {}
    }
    #[system]
    #[allow(clippy::type_complexity, reason = "as users write it")]
    fn in_set(
        mut set: ParamSet<(
            &mut World,
            Query<&Number, Changed<Number>>,
            Left<With<Number>>,
        )>,
    ) {
        replace(set.p0());
    }
    macro_rules! each {
        ($($system:ident),*) => {$({
            solver! { Game { jobs { add.deferred(), substeps(2) { $system }, add.again() } } }
            assert_stops_at_the_swap(Game::new, Game::update);
            let mut world = World::new();
            world.spawn(Number(0));
            let _ = world.run_system::<$system>(());
            assert_eq!(world.len(), 3);
        })*};
    }
    each!(by_command, by_hook, InPre, InActivate, in_set);
}

#[test]
fn a_param_set_never_reads_a_swapped_world_through_its_old_caches() {
    #[system]
    fn peek(mut set: ParamSet<(&mut World, Query<&Number>)>) {
        replace(set.p0());
        set.p1().for_each(|_| unreachable!());
    }
    let mut world = World::new();
    world.spawn(Number(0));
    let panic = catch_unwind(AssertUnwindSafe(|| world.run_system::<peek>(()))).unwrap_err();
    assert!(
        panic
            .downcast_ref::<&str>()
            .unwrap()
            .contains("swapped the world")
    );
}

#[test]
fn a_world_that_is_taken_changed_and_put_back_is_read_afresh() {
    #[system]
    fn grow(world: &mut World) {
        let mut taken = mem::take(world);
        taken.shrink_to_fit();
        taken.spawn_batch((0..1000).map(|_| Number(0)));
        *world = taken;
    }
    #[system]
    fn count(number: &mut Number) {
        number.0 += 1;
    }
    solver! { Game { jobs { count, grow, count.again() } } }

    let mut world = World::new();
    world.spawn(Number(0));
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(
        world
            .query::<&Number>()
            .iter()
            .map(|number| number.0)
            .sum::<u64>(),
        1002
    );
}

#[test]
#[expect(
    clippy::forget_non_drop,
    reason = "it must stay safe if one gains a destructor"
)]
fn parameters_may_be_forgotten_and_swapped() {
    #[system]
    fn careless(mut query: Query<&mut Number>, mut commands: Commands, texts: Query<Mut<Text>>) {
        mem::forget(query.iter_mut());
        let [first, second] = &mut texts.into_iter().collect::<Vec<_>>()[..] else {
            panic!("two texts")
        };
        mem::swap(first, second);
        first.0.push('!');
        commands.spawn(Number(7));
        mem::forget((query, commands));
    }
    let mut world = World::new();
    let texts = world.spawn_batch(["a", "b"].map(|text| Text(text.into())));
    (0..2).for_each(|_| world.run_system::<careless>(()).unwrap());
    assert_eq!(world.query::<&Number>().count(), 2);
    assert_eq!(world.get::<Text>(texts[1]).unwrap().0, "b!!");
}

#[test]
fn jobs_that_use_rayon_and_run_solvers_of_their_own_give_one_result() {
    #[system]
    fn double(number: &mut Number) {
        number.0 *= 2;
    }
    solver! { Inner { jobs { double } } }
    #[system]
    fn nest(number: &mut Number) {
        let inner = |part: u64| {
            let mut world = World::new();
            world.spawn_batch((0..4).map(|_| Number(part)));
            let mut solver = Inner::new(&mut world).unwrap();
            solver.set_executor(Executor::Parallel);
            solver.update(&mut world).unwrap();
            world
                .query::<&Number>()
                .iter()
                .map(|number| number.0)
                .sum::<u64>()
        };
        number.0 = (0..number.0).into_par_iter().map(inner).sum();
    }
    #[system]
    fn shout(mut texts: Query<&mut Text>) {
        texts.par_for_each(|text| text.0.push('!'));
    }
    solver! { Outer { jobs { parallel { nest, shout } } } }

    let result = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn_batch((2..5).map(|number| (Number(number), Text(String::new()))));
        let mut solver = Outer::new(&mut world).unwrap();
        solver.set_executor(executor);
        solver.update(&mut world).unwrap();
        world
            .query::<(&Number, &Text)>()
            .iter()
            .map(|(number, text)| format!("{}{}", number.0, text.0))
            .collect::<Vec<_>>()
    });
    assert_eq!(result, ["8!", "24!", "48!"]);
}

/// The set writes its members' state in each call, while the loop over rows shares the function.
/// If that breaks the rules of aliasing, only Miri can tell.
#[test]
fn a_per_entity_system_may_use_a_param_set_on_other_rows() {
    #[system]
    #[allow(clippy::type_complexity, reason = "as users write it")]
    fn tithe(
        own: &mut Number,
        _: &Text,
        mut set: ParamSet<(
            Query<&Number, Without<Text>>,
            Query<&mut Number, Without<Text>>,
        )>,
    ) {
        own.0 += set.p0().iter().map(|other| other.0).sum::<u64>();
        set.p1().for_each(|other| other.0 += 1);
    }
    solver! { Game { jobs { tithe } } }

    let numbers = on_every_executor(|executor| {
        let mut world = World::new();
        world.spawn_batch((0..3).map(|_| (Number(0), Text(String::new()))));
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        for _ in 0..2 {
            world.spawn(Number(10));
            world.shrink_to_fit();
            game.update(&mut world).unwrap();
        }
        Vec::from_iter(world.query::<&Number>().iter().map(|number| number.0))
    });
    assert_eq!(numbers, [10 + 23, 11 + 25, 12 + 27, 16, 13]);
}

#[test]
fn a_query_that_was_moved_or_swapped_looks_ids_up_in_its_own_world() {
    let (mut first, mut second) = (World::new(), World::new());
    second.spawn_batch((0..2).map(|_| Text(String::new())));
    let (low, high) = (first.spawn(Number(1)), second.spawn(Number(2)));
    let mut queries = vec![first.query::<&Number>(), second.query::<&Number>()];
    queries.swap(0, 1);
    queries.reserve(100);
    let found = |entity| Vec::from_iter(queries.iter().map(|it| Some(it.get(entity).ok()?.0)));
    assert_eq!(found(low), [None, Some(1)]);
    assert_eq!(found(high), [Some(2), None]);
}
