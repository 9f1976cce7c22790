//! `link`, `unlink` and the options, from the host.

use ecs::prelude::*;
use ecs::{Error, LinkDirection};

use crate::*;

#[test]
fn a_type_that_was_never_linked_has_no_links() {
    let (mut world, [a, b]) = world_of();
    let links = world.links::<Likes>();
    assert!(links.is_empty() && links.get(a, b).is_none());
    assert!(links.target(a).is_none() && links.source(b).is_none());
    assert!(world.links_mut::<Likes>().get_mut(a, b).is_none());
    assert_eq!(world.unlink::<Likes>(a, b).unwrap(), None);
    assert_eq!(world.relations().count(), 0);
}

#[test]
fn a_link_has_a_direction_and_belongs_to_one_relation() {
    let (mut world, [a, b]) = world_of();
    world.link(a, b, Likes(1)).unwrap();
    world.link(b, a, Needs(2)).unwrap();
    let data = world.links::<Likes>().get(a, b);
    assert_eq!(data, Some(&Likes(1)));
    assert_eq!(world.links::<Likes>().target(a), Some((b, &Likes(1))));
    assert_eq!(world.links::<Likes>().source(b), Some((a, &Likes(1))));
    assert_eq!(world.links::<Likes>().get(b, a), None);
    assert_eq!(world.unlink::<Likes>(b, a).unwrap(), None);

    world.links_mut::<Likes>().get_mut(a, b).unwrap().0 = 5;
    assert_eq!(world.unlink(a, b).unwrap(), Some(Likes(5)));
    assert_eq!(world.links::<Likes>().count(), 0);
    assert_eq!(targets::<Needs>(&world, b), [a]);
}

#[test]
fn linking_again_replaces_the_data_keeps_the_place_and_reports_nothing() {
    let (mut world, [a, b, c]) = world_of();
    world.link(a, c, Owns(1)).unwrap();
    world.link(a, b, Owns(2)).unwrap();
    assert_eq!(reports::<Owns>(&mut world).began, [(a, c), (a, b)]);
    world.link(a, c, Owns(3)).unwrap();
    let links = Vec::from_iter(world.links::<Owns>().targets(a));
    assert_eq!(links, [(c, &Owns(3)), (b, &Owns(2))]);
    assert_eq!(reports::<Owns>(&mut world), Reports::default());
}

#[test]
fn a_new_link_ends_both_rivals_oldest_first_and_despawns_nothing() {
    #[relation(one_target, one_source, despawn_with_target)]
    struct Docked;

    for is_queued in [false, true] {
        let (mut world, [a, b, c, d]) = world_of();
        world.link(c, d, Docked).unwrap();
        world.link(a, b, Docked).unwrap();
        reports::<Docked>(&mut world);
        if is_queued {
            commands::queue(&mut world, move |it| it.link(a, d, Docked)).unwrap();
        } else {
            world.link(a, d, Docked).unwrap();
        }
        let Reports { began, ended } = reports::<Docked>(&mut world);
        assert_eq!((began, ended), (vec![(a, d)], vec![(c, d), (a, b)]));
        assert_eq!(pairs::<Docked>(&mut world), [(a, d)]);
        assert!(sources::<Docked>(&world, b).is_empty() && targets::<Docked>(&world, c).is_empty());
        assert_eq!((world.len(), world.links::<Docked>().count()), (4, 1));
    }
}

#[test]
fn a_symmetric_link_serves_both_ways_and_is_visited_once() {
    let (mut world, [a, b, c]) = world_of();
    world.link(c, b, Knows(1)).unwrap();
    world.link(a, b, Knows(2)).unwrap();
    world.link(b, c, Knows(3)).unwrap();
    assert_eq!(targets::<Knows>(&world, b), [c, a]);
    assert_eq!(sources::<Knows>(&world, b), [c, a]);
    assert_eq!(world.links::<Knows>().get(c, b), Some(&Knows(3)));
    assert_eq!(pairs::<Knows>(&mut world), [(b, c), (a, b)]);
    let mut pairs = world.pairs::<&Knows, Entity, Entity>().unwrap();
    assert_eq!(pairs.get(b, a), Some((&Knows(2), b, a)));
    assert_eq!(world.unlink(b, a).unwrap(), Some(Knows(2)));
}

#[test]
fn a_symmetric_relation_with_one_target_gives_each_one_partner() {
    let (mut world, [a, b, c, d]) = world_of();
    world.link(a, b, Married(1)).unwrap();
    world.link(c, d, Married(2)).unwrap();
    world.link(c, b, Married(3)).unwrap();
    assert_eq!(pairs::<Married>(&mut world), [(b, c)]);
}

#[test]
fn a_link_that_would_close_a_cycle_is_refused_and_ends_nothing() {
    let (mut world, [a, b, c, d]) = world_of();
    for (source, target) in [(a, b), (b, c), (c, d)] {
        world.link(source, target, Inside(0)).unwrap();
    }
    reports::<Inside>(&mut world);
    let error = world.link(c, a, Inside(1)).unwrap_err();
    assert!(matches!(error, Error::LinkCycle { source, target, .. } if (source, target) == (c, a)));
    assert!(
        error.to_string().contains("Inside` is `acyclic`"),
        "{error}"
    );
    assert_eq!(targets::<Inside>(&world, c), [d]);
    assert_eq!(reports::<Inside>(&mut world), Reports::default());
}

#[test]
fn diamonds_are_no_cycles_and_each_is_searched_once() {
    let (mut world, [mut top, mut bottom]) = world_of();
    let (first, last) = (top, bottom);
    // Each of the two stacks has 2^60 paths.
    for _ in 0..60 {
        let [above, below] = [(); 2].map(|()| world.spawn(()));
        for _ in 0..2 {
            let [x, y] = [(); 2].map(|()| world.spawn(()));
            for (source, target) in [(above, x), (x, top), (bottom, y), (y, below)] {
                world.link(source, target, Needs(0)).unwrap();
            }
        }
        (top, bottom) = (above, below);
    }
    world.link(first, last, Needs(0)).unwrap();
    assert!(world.link(bottom, top, Needs(0)).is_err());
}

#[test]
fn a_link_to_itself_or_to_an_entity_that_is_gone_is_an_error() {
    #[component(cleanup)]
    struct Handle;

    let (mut world, [a, b, dead]) = world_of();
    let lingering = world.spawn(Handle);
    world.link(a, b, Follows(1)).unwrap();
    world.despawn(dead).unwrap();
    world.despawn(lingering).unwrap();

    let error = world.link(a, a, Follows(2)).unwrap_err();
    assert!(matches!(error, Error::SelfLink { entity, .. } if entity == a));
    assert_eq!(world.unlink::<Follows>(a, a).unwrap(), None);
    for gone in [dead, lingering] {
        let errors = [
            world.link(a, gone, Follows(2)).unwrap_err(),
            world.link(gone, a, Follows(2)).unwrap_err(),
            world.unlink::<Follows>(a, gone).unwrap_err(),
            world.unlink::<Follows>(gone, a).unwrap_err(),
        ];
        for error in errors {
            match error {
                Error::DeadEntity { entity, .. } => assert_eq!((entity, gone), (dead, dead)),
                Error::Despawned { entity, .. } => assert_eq!([entity, gone], [lingering; 2]),
                error => panic!("{error}"),
            }
        }
    }
    assert_eq!(pairs::<Follows>(&mut world), [(a, b)]);
}

#[test]
fn a_dead_id_does_not_see_the_links_of_the_next_entity_in_its_slot() {
    let (mut world, [a, old]) = world_of();
    world.link(a, old, Likes(1)).unwrap();
    world.despawn(old).unwrap();
    let new = world.spawn(());
    assert_eq!(new.to_bits() >> 32, old.to_bits() >> 32);
    assert!(sources::<Likes>(&world, new).is_empty());
    world.link(a, new, Likes(2)).unwrap();
    world.link(new, a, Likes(3)).unwrap();
    let links = world.links::<Likes>();
    assert!(links.source(old).is_none() && links.target(old).is_none());
    assert!(links.get(a, old).is_none() && links.get(old, a).is_none());
    assert_eq!(world.links_of(old).count(), 0);
}

#[test]
fn a_link_moves_no_entity_to_another_table() {
    let (mut world, [a, b]) = world_of();
    let before = format!("{world:?}");
    world.link(a, b, Likes(1)).unwrap();
    assert_eq!(format!("{world:?}"), before);
}

#[test]
fn tools_list_the_relations_and_the_links_of_an_entity() {
    let (mut world, [a, b, c]) = world_of();
    world.link(b, a, Owns(1)).unwrap();
    world.link(a, c, Likes(2)).unwrap();
    world.link(b, c, Likes(3)).unwrap();
    world.link(c, a, Knows(4)).unwrap();
    let relations = Vec::from_iter(world.relations());
    assert_eq!(format!("{relations:?}"), "[Knows x 1, Likes x 2, Owns x 1]");
    assert_eq!(world.tuples().count(), 0);
    let links = (world.links_of(a)).map(|it| (format!("{:?}", it.data), it.direction, it.other));
    assert_eq!(
        Vec::from_iter(links),
        [
            ("Owns(1)".into(), LinkDirection::Incoming, b),
            ("Likes(2)".into(), LinkDirection::Outgoing, c),
            ("Knows(4)".into(), LinkDirection::Both, c),
        ]
    );
}
