//! Links in snapshots.

use ecs::Error;
use ecs::prelude::*;

use crate::*;

#[test]
fn a_restore_brings_back_links_their_order_their_data_and_pending_reports() {
    let (mut world, all @ [hub, ..]) = world_of::<10>();
    let mut idle = Idle::new(&mut world).unwrap();
    for at in [7, 2, 9, 4, 1, 8] {
        world.link(all[at], hub, PartOf(at as u32)).unwrap();
    }
    reports::<PartOf>(&mut world);
    world.unlink::<PartOf>(all[9], hub).unwrap();
    world.link(all[2], hub, PartOf(20)).unwrap();
    let snapshot = idle.snapshot(&world).unwrap();
    for _ in 0..3 {
        let links = world.links::<PartOf>().sources(hub);
        let expected = [(7, 7), (2, 20), (4, 4), (1, 1), (8, 8)].map(|(at, it)| (all[at], it));
        assert_eq!(
            Vec::from_iter(links.map(|(source, it)| (source, it.0))),
            expected
        );
        assert_eq!(reports::<PartOf>(&mut world).ended, [(all[9], hub)]);
        world.despawn(hub).unwrap();
        assert_eq!(world.len(), 4);
        idle.restore(&mut world, &snapshot).unwrap();
    }
}

#[test]
fn a_relation_that_is_younger_than_the_snapshot_is_forgotten() {
    let (mut world, [a, b]) = world_of();
    let mut idle = Idle::new(&mut world).unwrap();
    let snapshot = idle.snapshot(&world).unwrap();
    world.link(a, b, PartOf(1)).unwrap();
    idle.restore(&mut world, &snapshot).unwrap();
    assert!(world.links::<PartOf>().is_empty());
    assert_eq!(world.relations().count(), 0);
    world.link(b, a, PartOf(2)).unwrap();
    assert_eq!(world.relations().count(), 1);
    world.despawn(b).unwrap();
    assert!(world.contains(a));
}

#[test]
fn data_must_be_clone_or_transient_while_it_has_links() {
    #[relation]
    struct Unique;

    #[relation(transient)]
    #[derive(Default)]
    struct Cached(u32);

    let (mut world, [a, b]) = world_of();
    let mut idle = Idle::new(&mut world).unwrap();
    world.link(a, b, Cached(7)).unwrap();
    world.link(a, b, Unique).unwrap();
    let error = idle.snapshot(&world).err().unwrap();
    assert!(matches!(error, Error::NotClone { name, .. } if name.ends_with("Unique")));
    world.unlink::<Unique>(a, b).unwrap();
    let snapshot = idle.snapshot(&world).unwrap();
    idle.restore(&mut world, &snapshot).unwrap();
    assert_eq!(world.links::<Cached>().get(a, b).unwrap().0, 0);
}
