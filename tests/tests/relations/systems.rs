//! `Links`, `Pairs`, `Began` and `Ended` as parameters, on any number of threads.

use ecs::prelude::*;
use ecs_tests::{Rendezvous, on_every_executor, with_threads};

use crate::*;

/// Depends on the order of all that was mixed into it.
#[component]
struct History(u32);

fn mix(a: u32, b: u32) -> u32 {
    (a.rotate_left(7) ^ b).wrapping_mul(0x9e37_79b9)
}

#[system]
fn gather(entity: Entity, history: &mut History, likes: Links<&Likes>) {
    history.0 = (likes.sources(entity)).fold(history.0, |all, (_, it)| mix(all, it.0));
}

#[system]
fn wear(entity: Entity, history: &History, mut likes: Links<&mut Likes>) {
    if let Some((target, _)) = likes.target(entity) {
        likes.get_mut(entity, target).unwrap().0 ^= history.0;
    }
}

#[system]
fn pull(mut likes: Pairs<&mut Likes, &mut History, &mut History>) {
    likes.par_for_each(|it, a, b| {
        (it.0, a.0, b.0) = (mix(it.0, a.0), mix(a.0, b.0), mix(b.0, it.0))
    });
}

#[system]
fn rewire(entity: Entity, history: &History, likes: Links<&Likes>, mut commands: Commands) {
    match (history.0 % 32, likes.target(entity), likes.source(entity)) {
        (0, ..) => commands.despawn(entity),
        (1, Some((target, _)), _) => commands.unlink::<Likes>(entity, target),
        (2, _, Some((source, _))) => commands.link(entity, source, Likes(history.0)),
        _ => {}
    }
}

solver! { Web { jobs { gather, wear, pull, rewire } } }

#[test]
fn systems_that_read_write_and_change_links_give_one_result_on_any_threads() {
    let histories = on_every_executor(|executor| {
        let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(3));
        let all = world.spawn_batch((0..600).map(History));
        for number in 0..900 {
            let source = random.usize(..600);
            let target = (source + random.usize(1..600)) % 600;
            world.link(all[source], all[target], Likes(number)).unwrap();
        }
        let mut web = Web::new(&mut world).unwrap();
        web.set_executor(executor);
        (0..5).for_each(|_| web.update(&mut world).unwrap());
        Vec::from_iter(world.query::<&History>().iter().map(|it| it.0))
    });
    assert!((300..600).contains(&histories.len()));
}

#[test]
fn a_system_that_only_reads_links_splits() {
    let splitting = Web::PLAN
        .systems()
        .filter_map(|it| Some(it.splitting()?.to_string()));
    assert_eq!(
        Vec::from_iter(splitting),
        ["splits", "one thread: `likes`", "splits"]
    );
}

#[test]
fn two_readers_run_at_once_also_straight_after_a_restore() {
    #[resource(transient)]
    struct Meeting(Rendezvous, Entity);

    #[system]
    fn read<const N: u8>(meeting: Res<Meeting>, likes: Links<&Likes>) {
        meeting.0.meet();
        assert_eq!(likes.target(meeting.1).unwrap().1, &Likes(4));
    }

    solver! { Game { needs(Meeting) jobs { parallel { read::<0>, read::<1> } } } }

    with_threads(2, || {
        let (mut world, [a, b]) = world_of();
        let mut game = Game::new(&mut world, Meeting(Rendezvous::default(), a)).unwrap();
        game.set_executor(Executor::Parallel);
        world.link(a, b, Likes(4)).unwrap();
        let snapshot = game.snapshot(&world).unwrap();
        game.restore(&mut world, &snapshot).unwrap();
        game.update(&mut world).unwrap();
    });
}

#[test]
fn the_plan_lists_relations_apart_from_tuples() {
    assert_eq!(
        Vec::from_iter(Web::PLAN.relations().map(|it| it.name())),
        ["Likes"]
    );
    assert_eq!(Web::PLAN.tuples().count(), 0);
}

#[test]
fn a_link_that_begins_and_ends_between_two_runs_is_reported_by_both() {
    let (mut world, [a, b]) = world_of();
    reports::<Likes>(&mut world);
    world.link(b, a, Likes(1)).unwrap();
    world.unlink::<Likes>(b, a).unwrap();
    let Reports { began, ended } = reports::<Likes>(&mut world);
    assert_eq!([began, ended], [[(b, a)]; 2]);
}

#[test]
fn links_gives_disabled_entities_and_pairs_skips_them() {
    let (mut world, [a, b, c]) = world_of();
    world.disable(b).unwrap();
    world.link(a, b, Likes(1)).unwrap();
    world.link(a, c, Likes(2)).unwrap();
    assert_eq!(targets::<Likes>(&world, a), [b, c]);
    assert_eq!(pairs::<Likes>(&mut world), [(a, c)]);
    assert_eq!(
        world.pairs::<&Likes, (), Has<Disabled>>().unwrap().count(),
        2
    );
    world.enable(b).unwrap();
    assert_eq!(pairs::<Likes>(&mut world), [(a, b), (a, c)]);
}

#[test]
fn a_param_set_sees_the_links_that_its_world_has_just_made() {
    #[solver_action]
    fn act(mut set: ParamSet<(&mut World, Links<&Likes>)>) {
        let a = set.p0().spawn(());
        for count in 1..20 {
            let b = set.p0().spawn(());
            set.p0().link(a, b, Likes(count)).unwrap();
            assert_eq!(set.p1().targets(a).last(), Some((b, &Likes(count))));
        }
    }

    let mut world = World::new();
    world.run_system::<act>(()).unwrap();
    assert_eq!(world.links::<Likes>().count(), 19);
}

#[test]
fn a_contract_merges_relations_and_tuples_by_age() {
    #[contract]
    trait Joint {
        fn name(&self) -> char;
    }

    #[relation(implements(Joint))]
    struct Manual<const N: u8>(char);

    impl<const N: u8> Joint for Manual<N> {
        fn name(&self) -> char {
            self.0
        }
    }

    #[tuple(History, History, unordered, implements(Joint))]
    #[derive(Default)]
    struct Found;

    impl Joint for Found {
        fn name(&self) -> char {
            '-'
        }
    }

    #[system]
    fn list(mut joints: Pairs<&dyn Joint, (), ()>, mut names: InMut<String>) {
        joints.for_each(|joint, (), ()| names.push(joint.name()));
    }

    solver! { Game { jobs(&mut String) { recheck::<Found>, list } } }

    let (mut world, mut names) = (World::new(), String::new());
    let mut game = Game::new(&mut world).unwrap();
    let [a, b] = [0, 1].map(|it| world.spawn(History(it)));
    world.link(b, a, Manual::<1>('a')).unwrap();
    game.update(&mut world, &mut names).unwrap();
    world.link(b, a, Manual::<0>('b')).unwrap();
    world.link(a, b, Manual::<1>('c')).unwrap();
    game.update(&mut world, &mut names).unwrap();
    world.unlink::<Manual<1>>(b, a).unwrap();
    game.update(&mut world, &mut names).unwrap();
    assert_eq!(names, ["a-", "a-bc", "-bc"].concat());
}
