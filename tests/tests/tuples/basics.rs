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
