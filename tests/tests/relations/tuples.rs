//! `Links` of a tuple.

use ecs::prelude::*;

use crate::*;

#[component]
#[derive(Clone)]
struct Spot(i32);

#[tuple(Spot, Spot, unordered, when = |a, b| (a.0 - b.0).abs() <= 2, init = |a, b| Self(a.0 + b.0))]
#[derive(Clone)]
struct Close(i32);

#[test]
fn links_shows_the_last_pairing_of_a_tuple() {
    let mut world = World::new();
    let [a, b, c] = [0, 2, 4].map(|it| world.spawn(Spot(it)));
    assert!(world.links::<Close>().is_empty());
    pairs::<Close>(&mut world);
    world.links_mut::<Close>().get_mut(c, b).unwrap().0 += 1;
    assert_eq!(world.links::<Close>().get(b, c).unwrap().0, 7);

    world.despawn(a).unwrap();
    let new = world.spawn(Spot(3));
    assert_eq!(targets::<Close>(&world, b), [a, c]);
    assert!(targets::<Close>(&world, new).is_empty());
    pairs::<Close>(&mut world);
    assert_eq!(sources::<Close>(&world, b), [c, new]);
    assert_eq!(world.links_of(b).count() + world.relations().count(), 0);
}

#[test]
fn an_ordered_tuple_has_its_first_side_as_the_source() {
    #[tuple(Spot, Spot, when = |a, b| a.0 < b.0)]
    #[derive(Default)]
    struct Before;

    #[system]
    fn rank(entity: Entity, spot: &mut Spot, before: Links<&Before>) {
        spot.0 = before.sources(entity).count() as i32;
    }

    let mut world: World = [30, 10, 20].into_iter().map(Spot).collect();
    world.run_system::<rank>(()).unwrap();
    assert!(world.query::<&Spot>().iter().map(|it| it.0).eq([2, 0, 1]));
}

#[test]
fn links_and_pairs_agree_through_rechecks_despawns_and_restores() {
    let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(4));
    let mut idle = Idle::new(&mut world).unwrap();
    world.spawn_batch((0..30).map(Spot));
    let mut snapshot = idle.snapshot(&world).unwrap();
    for _ in 0..300 {
        let chosen = random.choice(Vec::from_iter(world.entities())).unwrap();
        match random.u8(..10) {
            0 => snapshot = idle.snapshot(&world).unwrap(),
            1 => idle.restore(&mut world, &snapshot).unwrap(),
            2..6 => world.get_mut::<Spot>(chosen).unwrap().0 = random.i32(0..30),
            _ => {
                world.despawn(chosen).unwrap();
                world.spawn(Spot(random.i32(0..30)));
            }
        }
        world.run_system::<recheck<Close>>(()).unwrap();
        let listed = pairs::<Close>(&mut world);
        let spots = Vec::from_iter(
            world
                .query::<(Entity, &Spot)>()
                .iter()
                .map(|(a, it)| (a, it.0)),
        );
        for &(entity, x) in &spots {
            let other = |&(a, b)| (a == entity).then_some(b).or((b == entity).then_some(a));
            let partners = Vec::from_iter(listed.iter().filter_map(other));
            assert_eq!(targets::<Close>(&world, entity), partners);
            for &(other, y) in &spots {
                let is_close = entity != other && (x - y).abs() <= 2;
                assert_eq!(
                    world.links::<Close>().get(entity, other).is_some(),
                    is_close
                );
                assert_eq!(partners.contains(&other), is_close);
            }
        }
    }
}
