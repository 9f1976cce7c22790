//! Version 1 of the format, which every later release must open.

use std::time::Duration;

use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform};
use ecs::{Name, Timer};

use crate::town::*;
use crate::{bytes, loaded};

/// The save of `busy()`. It is never written again.
const VERSION_1: &[u8] = include_bytes!("version-1.save");

fn names(world: &World, entities: impl Iterator<Item = Entity>) -> Vec<String> {
    let name = |it| {
        world
            .get::<Name>(it)
            .map_or("?".to_owned(), Name::to_string)
    };
    entities.map(name).collect()
}

#[test]
fn version_1_has_every_value() {
    let (world, mut game) = loaded!(Town, VERSION_1);
    let [ann, bob, cy, di, hat, cart, wheel, banner] =
        ["ann", "bob", "cy", "di", "hat", "cart", "wheel", "banner"].map(|it| named(&world, it));
    assert_eq!(
        (world.len(), world.seed(), ann.to_string()),
        (13, 7, "1v1".into())
    );
    for (person, now, guild) in [(ann, 90, 7), (bob, 80, 7), (cy, 70, 7), (di, 59, 9)] {
        assert_eq!(world.get(person), Some(&Health { now, max: 90 }));
        assert_eq!(
            (world.get(person), world.get(person)),
            (Some(&Guild(guild)), Some(&Mood(0)))
        );
        assert!(world.has::<Person>(person) && world.get::<Path>(person).unwrap().0 == 0);
    }
    assert_eq!(
        world.get(bob),
        Some(&Burning(Timer::repeating(Duration::from_secs(5))))
    );
    assert_eq!(world.get(banner), Some(&DespawnOnExit(Screen::Play)));
    let graves = world.query_filtered::<&Grave, With<Despawned>>();
    assert!(graves.iter().eq([&Grave("ed".into())]));

    assert_eq!(names(&world, world.descendants(di)), ["boot", "hat"]);
    assert_eq!(
        [di, hat].map(|it| world.get::<Disabled>(it).unwrap().is_own()),
        [true, false]
    );
    assert_eq!(
        world.get(cart),
        Some(&LocalTransform::from_xyz(1.0, 2.0, 3.0))
    );
    assert_eq!(
        world
            .get::<LocalToWorld>(wheel)
            .unwrap()
            .position()
            .to_array(),
        [1.5, 2.0, 3.0]
    );

    let wages: Vec<_> = world
        .links::<Serves>()
        .sources(ann)
        .map(|(_, it)| it.wage)
        .collect();
    assert_eq!(
        (wages, world.links::<Friends>().get(bob, cy)),
        (vec![3, 2, 1, 1, 1], Some(&Friends(0.5)))
    );
    assert_eq!(world.links::<Peers>().get(ann, bob), Some(&Peers(5)));
    assert_eq!(world.links::<Peers>().count(), 4);
    assert_eq!(world.get(cart), Some(&Mood(3)));

    let time = world.resource::<Time>().unwrap();
    assert_eq!(
        (time.frame(), time.elapsed(), time.delta()),
        (5, 5 * FRAME, FRAME)
    );
    assert_eq!(
        (world.resource(), world.resource()),
        (Some(&Screen::Play), Some(&Speed::Slow))
    );
    assert_eq!(
        (world.resource(), world.resource()),
        (Some(&Night(true)), Some(&Journal(vec!["so far".into()])))
    );
    assert_eq!(
        (game.is_enabled::<plague>(), game.system_mut::<Clerk>().days),
        (false, 5)
    );
}

#[test]
fn version_1_runs_on() {
    let (mut world, mut game) = loaded!(Town, VERSION_1);
    let [ann, di, cart, wheel] = ["ann", "di", "cart", "wheel"].map(|it| named(&world, it));
    world.enable(di).unwrap();
    world.resource_mut::<Night>().unwrap().0 = false;
    world.get_mut::<LocalTransform>(cart).unwrap().position.x = 10.0;
    frame(&mut game, &mut world);
    world.run_system::<audit>(()).unwrap();

    let journal = world
        .resource::<Journal>()
        .unwrap()
        .0
        .join("\n")
        .replace("Entity", "");
    let expected = "so far
day 6 [[(4v1), (12v1)], [(2v1), (12v1)], [(4v1), (12v1)], [(5v1)], [(5v1)], [(11v1), (12v1)], [(5v1), (2v1)]] true
woke
heard Some(Bell(100))
dawn
met cart in substep 11
audit 3 [5, 6]";
    assert_eq!(journal, expected);
    assert_eq!(
        (world.get::<Health>(ann).unwrap().now, world.resource()),
        (86, Some(&Speed::Fast))
    );
    assert_eq!(world.get::<LocalToWorld>(wheel).unwrap().position().x, 10.5);
    (0..20).for_each(|number| play(&mut game, &mut world, number));
}

#[test]
fn a_save_starts_with_its_magic_number_and_its_version() {
    let (world, game) = busy();
    let save = bytes(&game, &world);
    assert_eq!(save[..16], *b"\x89ECS\r\n\x1a\n\x01\0\0\0\0\0\0\0");
}
