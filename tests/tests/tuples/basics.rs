//! Declaring tuples, and when their pairs come and go.

use ecs::prelude::*;

#[contract]
trait Collider {
    fn layer(&self) -> u8;
}

#[component]
struct Cloth {
    layer: u8,
}

#[component]
struct Points(Vec<u32>);

#[component(implements(Collider))]
struct Ground(u8);

#[component(implements(Collider), sparse)]
struct Fence(u8);

impl Collider for Ground {
    fn layer(&self) -> u8 {
        self.0
    }
}

impl Collider for Fence {
    fn layer(&self) -> u8 {
        self.0 % 10
    }
}

#[tuple(Cloth, dyn Collider, when = |cloth, collider| cloth.layer == collider.layer())]
#[derive(Default)]
struct Contact {
    touches: u32,
}

#[system]
fn collide(mut pairs: Pairs<&mut Contact, &mut Points, &dyn Collider>) {
    pairs.for_each(|contact, points, collider| {
        contact.touches += 1;
        points.0.push(collider.layer().into());
    });
}

#[resource(default)]
#[derive(Default)]
struct News {
    began: Vec<(Entity, Entity)>,
    ended: Vec<(Entity, Entity)>,
}

#[system]
fn listen(mut began: Began<Contact>, mut ended: Ended<Contact>, mut news: ResMut<News>) {
    news.began.extend(began.read().map(|pair| (pair.a, pair.b)));
    news.ended.extend(ended.read().map(|pair| (pair.a, pair.b)));
}

solver! { Game { jobs { collide, listen } } }
solver! { Rechecking { jobs { recheck::<Contact>, collide, listen } } }

fn cloth(world: &mut World, layer: u8) -> Entity {
    world.spawn((Cloth { layer }, Points(Vec::new())))
}

fn contacts(world: &mut World) -> Vec<(Entity, Entity, u32)> {
    let mut all = Vec::new();
    let mut pairs = world.pairs::<&Contact, Entity, Entity>().unwrap();
    pairs.for_each(|contact, a, b| all.push((a, b, contact.touches)));
    all
}

fn take_news(world: &mut World) -> [Vec<(Entity, Entity)>; 2] {
    let news = std::mem::take(world.resource_mut::<News>().unwrap());
    [news.began, news.ended]
}

#[test]
fn members_are_paired_where_when_holds_and_keep_their_state() {
    let mut world = World::new();
    let (flag, sail) = (cloth(&mut world, 1), cloth(&mut world, 2));
    let mut game = Game::new(&mut world).unwrap();
    let ground = world.spawn(Ground(1));
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), [(flag, ground, 2)]);
    assert_eq!(world.get::<Points>(flag).unwrap().0, [1, 1]);
    assert_eq!(world.get::<Points>(sail).unwrap().0, []);
    assert_eq!(take_news(&mut world), [vec![(flag, ground)], vec![]]);
}

#[tuple(
    (Entity, Cloth),
    (Entity, Cloth),
    unordered,
    bounds = (|(_, a)| ([a.layer.into()], [f32::from(a.layer) + 1.0]), |(_, b)| ([b.layer.into()], [f32::from(b.layer) + 1.0])),
    init = |(a, _), (b, _)| Self(a, b),
)]
struct Near(Entity, Entity);

#[test]
fn a_tuple_with_bounds_gains_pairs_only_in_recheck() {
    let mut world = World::new();
    let [a, b, _] = [2, 1, 5].map(|layer| cloth(&mut world, layer));
    assert_eq!(world.pairs::<&Near, (), ()>().unwrap().count(), 0);
    world.run_system::<recheck<Near>>(()).unwrap();
    let mut pairs = world.pairs::<&Near, Entity, ()>().unwrap();
    assert_eq!(pairs.count(), 1);
    let (near, first, ()) = pairs.get(b, a).unwrap();
    assert_eq!((near.0, near.1, first), (a, b, b));
}

#[test]
fn a_written_member_is_judged_again_only_by_recheck() {
    let mut world = World::new();
    let (mut game, mut rechecking) = (
        Game::new(&mut world).unwrap(),
        Rechecking::new(&mut world).unwrap(),
    );
    let (flag, low, high) = (
        cloth(&mut world, 1),
        world.spawn(Ground(1)),
        world.spawn(Fence(2)),
    );
    rechecking.update(&mut world).unwrap();
    world.get_mut::<Cloth>(flag).unwrap().layer = 2;
    game.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), [(flag, low, 2)]);
    rechecking.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), [(flag, high, 1)]);
    world.get_mut::<Fence>(high).unwrap().0 = 12;
    rechecking.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), [(flag, high, 2)]);
}

#[test]
fn pairs_come_oldest_first_then_by_entity_then_by_implementer() {
    #[tuple(Cloth, dyn Collider)]
    #[derive(Default)]
    struct Any;

    let mut world = World::new();
    let [early, late] = [(); 2].map(|()| world.spawn(()));
    let both = world.spawn((Ground(1), Fence(2)));
    let flag = cloth(&mut world, 0);
    world.pairs::<&Any, (), ()>().unwrap();
    world.insert(late, Ground(3)).unwrap();
    world.insert(early, Cloth { layer: 0 }).unwrap();

    let mut seen = Vec::new();
    let mut pairs = world.pairs::<&Any, Entity, &dyn Collider>().unwrap();
    pairs.for_each(|_, a, b| seen.push((a, b.layer())));
    let expected = [
        (flag, 2),
        (flag, 1),
        (early, 3),
        (early, 2),
        (early, 1),
        (flag, 3),
    ];
    assert_eq!(seen, expected);
    assert_eq!(pairs.get(flag, both).unwrap().2.layer(), 2);
    assert!(pairs.get(both, flag).is_none());
}

#[test]
fn replacing_a_member_ends_its_pairs_and_leaves_those_of_its_neighbour() {
    let mut world = World::new();
    let mut game = Game::new(&mut world).unwrap();
    let (flag, both) = (cloth(&mut world, 1), world.spawn((Ground(1), Fence(1))));
    game.update(&mut world).unwrap();
    take_news(&mut world);
    world.insert(both, Fence(1)).unwrap();
    world.insert(flag, Points(Vec::new())).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), [(flag, both, 2), (flag, both, 1)]);
    assert_eq!(take_news(&mut world), [[(flag, both)], [(flag, both)]]);
}

#[test]
fn a_pair_with_a_disabled_member_is_skipped_and_then_comes_back_with_its_state() {
    let mut world = World::new();
    let mut game = Rechecking::new(&mut world).unwrap();
    let (flag, ground) = (cloth(&mut world, 1), world.spawn(Ground(1)));
    let root = world.spawn(());
    world.set_parent(ground, Some(root)).unwrap();
    game.update(&mut world).unwrap();
    take_news(&mut world);

    world.disable(root).unwrap();
    game.update(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), []);
    let hidden = world.pairs::<&Contact, (), &Disabled>().unwrap().count();
    assert_eq!(hidden, 1);

    world.enable(root).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(contacts(&mut world), [(flag, ground, 2)]);
    assert_eq!(take_news(&mut world), [[], []]);
}

#[test]
fn an_entity_that_lingers_for_cleanup_is_outside_its_tuples() {
    #[component(cleanup)]
    struct Handle;
    #[tuple(Handle, Handle)]
    #[derive(Default)]
    struct Shared;

    let mut world = World::new();
    let [first, _] = [(); 2].map(|()| world.spawn(Handle));
    assert_eq!(world.pairs::<&Shared, (), ()>().unwrap().count(), 2);
    world.despawn(first).unwrap();
    world.spawn(Handle);
    assert!(world.has::<Handle>(first));
    assert_eq!(world.pairs::<&Shared, (), ()>().unwrap().count(), 2);
    world.clear();
    assert!(world.pairs::<&Shared, (), ()>().unwrap().is_empty());
}

#[test]
fn a_member_from_commands_is_paired_before_the_next_entry() {
    #[system]
    fn pave(mut commands: Commands) {
        commands.spawn(Ground(1));
    }
    solver! { Paving { jobs { pave, collide } } }

    let mut world = World::new();
    let flag = cloth(&mut world, 1);
    Paving::new(&mut world).unwrap().update(&mut world).unwrap();
    assert_eq!(world.get::<Points>(flag).unwrap().0, [1]);
}

#[test]
fn pairs_whose_entities_lack_the_terms_are_passed_over() {
    let mut world = World::new();
    let (bare, _) = (world.spawn(Cloth { layer: 1 }), cloth(&mut world, 1));
    let ground = world.spawn(Ground(1));
    let mut pairs = world.pairs::<&Contact, &Points, ()>().unwrap();
    assert_eq!(pairs.count(), 1);
    assert!(pairs.get(bare, ground).is_none());
    let optional = world.pairs::<&Contact, Option<&Points>, ()>();
    assert_eq!(optional.unwrap().count(), 2);
}

#[test]
fn a_write_through_pairs_counts_as_a_change_to_the_visited_alone() {
    #[system(changed(Points))]
    fn notice(entity: Entity, mut news: ResMut<News>) {
        news.began.push((entity, entity));
    }
    solver! { Noticing { jobs { collide, notice } } }

    let mut world = World::new();
    let mut game = Noticing::new(&mut world).unwrap();
    let (flag, _) = (cloth(&mut world, 1), cloth(&mut world, 2));
    world.spawn(Ground(1));
    game.update(&mut world).unwrap();
    take_news(&mut world);
    game.update(&mut world).unwrap();
    assert_eq!(take_news(&mut world)[0], [(flag, flag)]);
}

#[test]
fn a_first_reader_learns_of_old_pairs_and_a_disabled_one_misses_new_ones() {
    let mut world = World::new();
    let (flag, old) = (cloth(&mut world, 1), world.spawn(Ground(1)));
    contacts(&mut world);
    let mut game = Game::new(&mut world).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(take_news(&mut world)[0], [(flag, old)]);

    game.disable::<listen>();
    let missed = world.spawn(Ground(1));
    game.update(&mut world).unwrap();
    game.enable::<listen>();
    world.despawn(missed).unwrap();
    game.update(&mut world).unwrap();
    assert_eq!(take_news(&mut world), [vec![], vec![(flag, missed)]]);
}

#[test]
fn a_recheck_with_nothing_changed_calls_no_closure() {
    use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

    #[component]
    struct Counted(AtomicU32);
    fn count<T>(member: &Counted, result: T) -> T {
        member.0.fetch_add(1, Relaxed);
        result
    }
    #[tuple(Counted, Counted, key = |a| count(a, 0), bounds = |a| count(a, ([0.0], [1.0])), when = |a, _| count(a, true))]
    #[derive(Default)]
    struct Watched;

    let mut world = World::new();
    world.spawn_batch((0..10).map(|_| Counted(0.into())));
    let mut calls = || {
        world.run_system::<recheck<Watched>>(()).unwrap();
        world.spawn(Ground(0));
        let all = world.query::<&Counted>().into_iter();
        all.map(|it| it.0.swap(0, Relaxed)).sum::<u32>()
    };
    assert!(calls() >= 90);
    assert_eq!(calls(), 0);
}

#[test]
fn a_tuple_is_listed_by_the_plan_and_the_world_and_is_no_entity() {
    let names: Vec<_> = Game::PLAN
        .tuples()
        .map(|it| it.name().to_string())
        .collect();
    assert_eq!(names, ["Contact"]);

    let mut world = World::new();
    cloth(&mut world, 1);
    world.spawn(Ground(1));
    let tables = world.tables().count();
    Game::new(&mut world).unwrap().update(&mut world).unwrap();
    let listed: Vec<_> = world.tuples().map(|it| (it.name(), it.count())).collect();
    assert_eq!(listed, [("Contact".to_string(), 1)]);
    assert_eq!((world.len(), world.tables().count()), (2, tables));
}
