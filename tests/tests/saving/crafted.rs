//! Files whose checksums are right, and whose contents are not.

use ecs::SaveErrorKind::{self, Invalid};
use ecs::prelude::*;
use rmpv::Value;

use crate::surgery::{Parts, join};
use crate::{assert_fails, bytes, fresh, saved};

saved! {
    #[entity_kind] struct Ship {}
    #[entity_kind] struct Rock {}
    #[component(on(Ship))] struct Sail {}
    #[component(sparse, on(Ship))] struct Flag {}
    #[component] struct Cargo(Vec<u64>);
    #[component] struct Chain(Option<Box<Chain>>);
    #[relation(one_target, acyclic)] struct Tows {}
    #[relation(one_source)] struct Guards {}
    #[tuple(Ship, Ship)] #[derive(Default)] struct Sees {}
    #[event] struct Horn {}
}

#[system]
fn hear(_: EventReader<Horn>, _: Query<Entity, Changed<Cargo>>, _: Pairs<&Sees, (), ()>) {}

solver! { Sea { stores(Rock, Sail, Flag, Chain, Tows, Guards) jobs { hear } } }

/// Three ships in one table, a rock, and a line of three entities in a hierarchy.
fn sea() -> (World, Sea, Vec<Entity>) {
    let (mut world, mut game) = fresh!(Sea);
    let mut all = world.spawn_batch((0..3).map(|_| (Ship {}, Sail {}, Cargo(vec![1]))));
    all.push(world.spawn((Rock {}, Chain(None))));
    all.extend(world.spawn_batch([(), (), ()]));
    world.set_parent(all[5], Some(all[4])).unwrap();
    world.set_parent(all[6], Some(all[5])).unwrap();
    world.insert(all[0], Flag {}).unwrap();
    world.insert(all[1], Flag {}).unwrap();
    for pair in all[..3].windows(2) {
        world.link(pair[0], pair[1], Tows {}).unwrap();
        world.link(pair[0], pair[1], Guards {}).unwrap();
    }
    world.send(Horn {});
    game.update(&mut world).unwrap();
    (world, game, all)
}

/// Asserts that a save is refused once `edit` has changed it, and that the world is as it was.
#[track_caller]
fn refused(
    kind: SaveErrorKind,
    word: &str,
    edit: impl FnOnce(&mut Parts, &dyn Fn(usize) -> Value),
) {
    let (mut world, mut game, all) = sea();
    let save = bytes(&game, &world);
    let mut parts = Parts::of(&save);
    game.load(&mut world, &parts.to_save()[..]).unwrap();
    edit(&mut parts, &|position| all[position].to_bits().into());
    assert_fails(game.load(&mut world, &parts.to_save()[..]), kind, &[word]);
    assert!(bytes(&game, &world) == save);
}

const SHIPS: &str = "image.storage.tables.0.entities";
const FLAGS: &str = "image.storage.sparse.0.entities";
// The stores are in the order of their names.
const GUARDS: &str = "image.pairs.0.links.ends.1";
const TOWS: &str = "image.pairs.2.links.ends.1";

#[test]
fn an_id_may_not_be_doubled_or_free() {
    refused(Invalid, "id twice", |save, id| save.list(SHIPS)[1] = id(0));
    refused(Invalid, "id twice", |save, id| save.list(SHIPS)[1] = id(3));
    refused(Invalid, "id twice", |save, id| {
        save.list("image.storage.free_ids.dead").push(id(2))
    });
    refused(Invalid, "id twice", |save, _| {
        save.list(SHIPS)[2] = (4_000_000_000 << 32 | 1_u64).into()
    });
    refused(Invalid, "id twice", |save, _| {
        save.list(SHIPS)[2] = Entity::PLACEHOLDER.to_bits().into()
    });
    refused(Invalid, "free ids", |save, _| {
        save.list("image.storage.free_ids.ranges").clear()
    });
    refused(Invalid, "generation 0", |save, _| {
        save.list(SHIPS)[0] = 0.into()
    });
    refused(Invalid, "twice on one", |save, id| {
        save.list(FLAGS)[1] = id(0)
    });
    refused(Invalid, "dead entity", |save, _| {
        save.list(FLAGS)[1] = (99 << 32 | 1_u64).into()
    });
}

#[test]
fn ids_may_not_lie_too_far_apart() {
    refused(Invalid, "too far apart", |save, _| {
        let ids = (1..20_000_u64).map(|it| Value::from(it << 42 | 1));
        save.list("image.storage.tables.2.entities").extend(ids);
    });
}

#[test]
fn kinds_are_checked() {
    refused(Invalid, "Flag", |save, id| save.list(FLAGS)[1] = id(3));
    refused(Invalid, "Sail", |save, _| {
        let position = save.frames_of("Ship")[0];
        *save.at(&format!("values.{position}.name")) = "Rock".into();
        *save.at("image.storage.tables.0.columns.0.name") = "Rock".into();
    });
}

#[test]
fn the_hierarchy_is_checked() {
    let set = |save: &mut Parts, name, values: [Value; 2]| {
        for (frame, value) in save.frames_of(name).into_iter().zip(values) {
            save.frames[frame][0] = value;
        }
    };
    let one = |child| Value::Array(vec![child]);
    refused(Invalid, "disagree", |save, id| {
        set(save, "ecs::Parent", [id(4), id(4)])
    });
    refused(Invalid, "disagree", |save, id| {
        set(save, "ecs::Children", [one(id(3)), one(id(6))])
    });
    // The middle one becomes its own parent, and the first has the last as its child.
    refused(Invalid, "cycle", |save, id| {
        set(save, "ecs::Children", [one(id(6)), one(id(5))]);
        set(save, "ecs::Parent", [id(4), id(5)]);
    });
}

#[test]
fn the_options_of_relations_are_checked() {
    for (path, [source, target], word) in [
        (TOWS, [1, 0], "cycle"),
        (TOWS, [0, 2], "one_target"),
        (TOWS, [0, 1], "twice"),
        (TOWS, [2, 2], "itself"),
        (GUARDS, [2, 1], "one_source"),
    ] {
        refused(Invalid, word, |save, id| {
            *save.list(path) = vec![id(source), id(target)]
        });
    }
    refused(Invalid, "dead entity", |save, _| {
        save.list(TOWS)[1] = (99 << 32 | 1_u64).into()
    });
    refused(Invalid, "one time", |save, _| {
        *save.at("image.pairs.2.links.born") = save.at("image.pairs.0.links.born").clone();
    });
}

#[test]
fn a_pair_has_two_members_and_is_there_once() {
    let set = |save: &mut Parts, members: [u8; 2], ends: [Value; 2]| {
        *save.list("image.pairs.1.matcher.links.1") = members.map(Value::from).into();
        *save.list("image.pairs.1.links.ends.1") = ends.into();
    };
    refused(Invalid, "wrong members", |save, id| {
        set(save, [0, 0], [id(0), id(0)])
    });
    refused(Invalid, "wrong members", |save, id| {
        set(save, [0, 200], [id(0), id(1)])
    });
    refused(Invalid, "pair twice", |save, id| {
        set(save, [0, 1], [id(0), id(1)])
    });
}

#[test]
fn no_count_or_position_is_trusted() {
    refused(SaveErrorKind::Value, "too short", |save, _| {
        *save.at("values.1.counts.0") = u32::MAX.into()
    });
    refused(Invalid, "too few", |save, _| save.list(SHIPS).truncate(2));
    refused(Invalid, "lacks", |save, _| {
        *save.at("image.storage.tables.0.columns.0.values") = 999.into()
    });
    refused(Invalid, "wrong type", |save, _| {
        let position = save.frames_of("Chain")[0];
        *save.at("image.storage.tables.0.columns.0.values") = position.into();
    });
    refused(Invalid, "wrong length", |save, _| {
        *save.at("image.storage.tables.0.columns.2.changed.Runs.0.1") = u32::MAX.into()
    });
    refused(Invalid, "positions", |save, _| {
        *save.at("image.world.events.0.log.end") = 0.into()
    });
    refused(Invalid, "positions", |save, _| {
        *save.at("image.world.events.0.log.readers.0.1.next") = 5.into()
    });
    refused(Invalid, "no `Time`", |save, _| {
        save.list("image.world.resources").clear()
    });
}

#[test]
fn a_huge_length_or_deep_nesting_in_a_value_is_refused() {
    let (mut world, mut game, _) = sea();
    let mut parts = Parts::of(&bytes(&game, &world));
    // A `Chain` that is not nil recurses without reading a byte.
    for (name, frame, word) in [
        ("Cargo", &b"\xdd\xff\xff\xff\xff\x01"[..], "Cargo"),
        ("Chain", b"\x01", "128 levels"),
    ] {
        let mut frames = parts.to_frames();
        frames[1 + parts.frames_of(name)[0]] = frame.to_vec();
        assert_fails(
            game.load(&mut world, &join(&frames)[..]),
            SaveErrorKind::Value,
            &[word],
        );
    }
    let nested = [b"\x81\xa6values".to_vec(), vec![0x91; 1_000_000]].concat();
    assert_fails(game.load(&mut world, &join(&[nested])[..]), Invalid, &[]);
}
