//! What a despawn does to links, and to their sources.

use std::sync::{Arc, Mutex};

use ecs::prelude::*;

use crate::*;

/// The names of what was dropped, in order.
#[derive(Clone, Default)]
struct Drops(Arc<Mutex<Vec<&'static str>>>);

struct Noted(&'static str, Drops);

impl Drop for Noted {
    fn drop(&mut self) {
        self.1.0.lock().unwrap().push(self.0);
    }
}

impl Drops {
    fn of(&self, name: &'static str) -> Noted {
        Noted(name, self.clone())
    }

    fn take(&self) -> String {
        self.0.lock().unwrap().split_off(0).join(" ")
    }
}

#[component]
struct Name(#[expect(dead_code, reason = "it is only dropped")] Noted);

#[relation(acyclic, despawn_with_target)]
struct Tie<const N: u8>(#[expect(dead_code, reason = "it is only dropped")] Noted);

#[test]
fn a_link_ends_with_either_entity() {
    let (mut world, [a, b, c]) = world_of();
    for (source, target) in [(b, c), (a, b), (a, c), (b, a)] {
        world.link(source, target, Likes(0)).unwrap();
    }
    reports::<Likes>(&mut world);
    world.despawn(b).unwrap();
    assert_eq!(targets::<Likes>(&world, a), [c]);
    assert_eq!(reports::<Likes>(&mut world).ended, [(b, c), (a, b), (b, a)]);
    assert_eq!(world.len(), 2);
}

#[test]
fn links_end_and_sources_die_in_the_order_of_linking_over_all_relations() {
    let (drops, mut world) = (Drops::default(), World::new());
    let [d, c, b, a, e, hub] =
        ["d", "c", "b", "a", "e", "hub"].map(|it| world.spawn(Name(drops.of(it))));
    world.link(e, a, Tie::<1>(drops.of("e-a"))).unwrap();
    world.link(a, hub, Tie::<2>(drops.of("a-hub"))).unwrap();
    world.link(b, hub, Tie::<0>(drops.of("b-hub"))).unwrap();
    world.link(c, hub, Tie::<1>(drops.of("c-hub"))).unwrap();
    world.link(d, hub, Tie::<2>(drops.of("d-hub"))).unwrap();
    world.despawn(hub).unwrap();
    assert_eq!(drops.take(), "a-hub b-hub c-hub d-hub hub e-a a b c d e");
}

#[test]
fn a_source_dies_with_any_target_and_takes_its_descendants_disabled_or_not() {
    let (mut world, [source, child, parent, first, second, hanger]) = world_of();
    world.set_parent(child, Some(source)).unwrap();
    world.set_parent(source, Some(parent)).unwrap();
    world.disable(source).unwrap();
    world.link(source, first, PartOf(0)).unwrap();
    world.link(source, second, PartOf(0)).unwrap();
    world.link(hanger, child, PartOf(0)).unwrap();
    world.despawn(second).unwrap();
    assert_eq!(Vec::from_iter(world.entities()), [parent, first]);
    assert!(!world.has::<Children>(parent) && world.links::<PartOf>().is_empty());
}

#[test]
fn a_link_that_ends_in_another_way_despawns_nothing() {
    let (mut world, [a, b, c, d]) = world_of();
    world.link(a, b, Inside(0)).unwrap();
    world.link(a, c, Inside(0)).unwrap();
    world.unlink::<Inside>(a, c).unwrap();
    world.link(d, a, Inside(0)).unwrap();
    [b, c, d]
        .into_iter()
        .for_each(|it| world.despawn(it).unwrap());
    assert_eq!(Vec::from_iter(world.entities()), [a]);
}

#[test]
fn links_end_at_once_when_an_entity_lingers() {
    #[component(cleanup)]
    struct Handle;

    let (mut world, [plain]) = world_of();
    let [target, source] = [Handle, Handle].map(|it| world.spawn(it));
    world.link(source, target, PartOf(0)).unwrap();
    world.link(plain, source, Likes(0)).unwrap();
    world.despawn(target).unwrap();
    assert!(world.has::<Despawned>(target) && world.has::<Despawned>(source));
    assert!(world.links::<PartOf>().is_empty() && world.links::<Likes>().is_empty());
}

#[test]
fn a_ring_through_relations_and_the_hierarchy_ends_each_thing_once() {
    #[component(on_remove = |it, _, _| drop(it.1.of(it.0)))]
    struct Hooked(&'static str, Drops);

    let ends: [fn(&mut World, Entity); 3] = [
        |world, entity| world.despawn(entity).unwrap(),
        |world, entity| world.despawn_hierarchy(entity).unwrap(),
        |world, _| world.clear(),
    ];
    for (end, first) in ends.into_iter().flat_map(|end| [(end, 1), (end, 2)]) {
        let (drops, mut world) = (Drops::default(), World::new());
        let all @ [parent, child, other] =
            ["p", "c", "o"].map(|it| world.spawn(Hooked(it, drops.clone())));
        world.set_parent(child, Some(parent)).unwrap();
        world.link(parent, child, Tie::<0>(drops.of("1"))).unwrap();
        world.link(other, child, Tie::<0>(drops.of("2"))).unwrap();
        world.link(child, other, Tie::<1>(drops.of("3"))).unwrap();
        end(&mut world, all[first]);
        assert!(world.is_empty() && world.relations().all(|it| it.count() == 0));
        assert_eq!(
            ecs_tests::sorted(drops.take().split(' ')),
            ["1", "2", "3", "c", "o", "p"]
        );
    }
}

#[test]
fn clearing_ends_links_oldest_first_and_reports_them() {
    let (drops, (mut world, [a, b, c])) = (Drops::default(), world_of());
    world.link(b, c, Tie::<1>(drops.of("1"))).unwrap();
    world.link(a, c, Tie::<0>(drops.of("2"))).unwrap();
    world.link(a, b, Tie::<1>(drops.of("3"))).unwrap();
    reports::<Tie<1>>(&mut world);
    world.clear();
    assert_eq!(drops.take(), "1 2 3");
    assert_eq!(reports::<Tie<1>>(&mut world).ended, [(b, c), (a, b)]);
}

#[test]
fn the_commands_of_hooks_apply_after_the_whole_cascade() {
    #[resource]
    struct Survivors(usize);

    #[component(on_remove = |_, _, commands| commands.queue(count))]
    struct Witness;

    fn count(world: &mut World) {
        world.insert_resource(Survivors(world.len()));
    }

    let (mut world, [a, b, _]) = world_of();
    let target = world.spawn(Witness);
    world.link(a, target, PartOf(0)).unwrap();
    world.link(b, a, PartOf(0)).unwrap();
    world.despawn(target).unwrap();
    assert_eq!(world.resource::<Survivors>().unwrap().0, 1);
}

#[test]
fn a_source_that_dies_is_seen_by_tuples_and_sparse_sets() {
    #[component(sparse)]
    struct Mark;

    #[tuple(Entity, Entity, unordered)]
    #[derive(Default)]
    struct Any;

    let (mut world, [a, b, target]) = world_of();
    let source = world.spawn(Mark);
    world.link(source, target, PartOf(0)).unwrap();
    assert_eq!(pairs::<Any>(&mut world).len(), 6);
    world.despawn(target).unwrap();
    assert_eq!(pairs::<Any>(&mut world), [(a, b)]);
    assert!(world.query::<&Mark>().is_empty());
}
