//! Reading, spawning and capturing prefabs.

use std::collections::BTreeMap;

use ecs::SaveErrorKind::{Unknown, Value};
use ecs::prelude::*;
use ecs::transform::{LocalToWorld, LocalTransform};
use ecs::{Error, Name};

use crate::town::{Grave, Health, Mood, Path, Screen, Visitor};
use crate::{assert_fails, fresh, saved};

saved! {
    #[component] pub struct Wields(pub Entity);
    #[component] pub struct Speed(pub f32);
    #[component] pub enum Stance { Guard, Charge { at: Option<Entity> } }
    #[component(on_insert = |it, me, commands| commands.insert(me, Met(it.list.clone())))]
    pub struct Knows { pub one: Option<Entity>, pub list: Vec<Entity>, pub map: BTreeMap<Entity, u8> }
    #[component] pub struct Met(pub Vec<Entity>);
    #[relation(one_target, acyclic)] pub struct HeldBy { pub equipped: bool }
    #[relation(symmetric)] pub struct Tied(pub Entity);
    #[entity_kind] pub struct Horse {}
    #[component(on(Horse))] pub struct Saddle {}
}

#[component]
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Blade;

#[component]
pub struct Socket;

solver! {
    pub Game {
        stores(Health, Wields, Speed, Stance, Knows, Met, HeldBy, Tied, Horse, Saddle, Blade, Socket, Path, Grave, Screen)
    }
}

pub const KNIGHT: &str = r#"{
    "knight": { "Health": (now: 10, max: 10), "Wields": ("sword"), "Speed": (1.0) },
    "sword": { "Parent": "knight", "Blade": (), "HeldBy": { "knight": (equipped: true) } },
}"#;

pub fn spawn(world: &mut World, text: &str) -> Entity {
    world
        .spawn_prefab(&Prefab::parse::<Game>(text).unwrap())
        .unwrap()
}

#[test]
fn an_instance_has_its_components_its_hierarchy_and_its_links() {
    let mut world = World::new();
    let knight = spawn(&mut world, KNIGHT);
    let Wields(sword) = *world.get(knight).unwrap();
    assert_eq!(
        (world.get(knight), world.get(knight)),
        (Some(&Health { now: 10, max: 10 }), Some(&Mood(0)))
    );
    assert!(world.descendants(knight).eq([sword]) && world.has::<Blade>(sword));
    assert_eq!(
        world.links::<HeldBy>().target(sword),
        Some((knight, &HeldBy { equipped: true }))
    );
    world.despawn(knight).unwrap();
    assert_eq!(world.links::<HeldBy>().count(), 0);
}

#[test]
fn each_reference_names_the_entity_of_its_label_before_any_hook_runs() {
    let text = r#"{
        "a": { "Name": "a", "Knows": (one: Some("c"), list: ["b", "a", "PLACEHOLDER"], map: { "c": 1, "a": 2 }) },
        "c": { "Name": "c", "Parent": "b", "Tied": { "a": ("b") } },
        "b": { "Name": ("b"), "Parent": "a" },
    }"#;
    let (prefab, mut world) = (Prefab::parse::<Game>(text).unwrap(), World::new());
    // The first instance has the very ids that stand in for them.
    for _ in 0..3 {
        let a = world.spawn_prefab(&prefab).unwrap();
        let [b, c] = Vec::from_iter(world.descendants(a)).try_into().unwrap();
        assert_eq!(
            [a, b, c].map(|it| world.get::<Name>(it).unwrap().as_str()),
            ["a", "b", "c"]
        );
        let list = vec![b, a, Entity::PLACEHOLDER];
        assert_eq!(world.get(a), Some(&Met(list.clone())));
        let (one, map) = (Some(c), [(c, 1), (a, 2)].into());
        assert_eq!(world.get(a), Some(&Knows { one, list, map }));
        assert_eq!(world.links::<Tied>().get(a, c), Some(&Tied(b)));
        world.despawn(b).unwrap();
    }
}

#[test]
fn siblings_keep_their_order_and_an_entry_with_no_parent_is_a_root() {
    let text = r#"{
        "root": { "Wields": ("free"), "Path": () },
        "z": { "Parent": "root", "Name": "z", "Disabled": () },
        "free": { "ecs::LocalTransform": (position: (1, 2, 3)), "DespawnOnExit<Screen>": Play },
        "below": { "ecs::Parent": "z", "Name": "below" },
        "a": { "Parent": "root", "Name": "a" },
    }"#;
    let mut world = World::new();
    let root = spawn(&mut world, text);
    let below = world.descendants(root).map(|it| {
        (
            world.get::<Name>(it).unwrap().as_str(),
            world.has::<Disabled>(it),
        )
    });
    assert!(below.eq([("z", true), ("below", true), ("a", false)]));
    let Wields(free) = *world.get(root).unwrap();
    assert!(
        !world.has::<Parent>(free) && world.has::<LocalToWorld>(free) && world.has::<Path>(root)
    );
    assert_eq!(
        world.get(free),
        Some(&LocalTransform::from_xyz(1.0, 2.0, 3.0))
    );
    assert_eq!(world.get(free), Some(&DespawnOnExit(Screen::Play)));
}

#[test]
fn commands_give_the_root_at_once_and_an_index_sees_the_instance() {
    #[index]
    fn by_health(health: &Health) -> u32 {
        health.now
    }
    #[system]
    fn recruit(horse: Entity, _: &Horse, prefab: In<Prefab>, mut commands: Commands) {
        let knight = commands.spawn_prefab(&prefab);
        commands.set_parent(knight, Some(horse));
    }
    solver! { Stable { jobs(&Prefab) { recruit } } }
    let prefab = Prefab::parse::<Game>(KNIGHT).unwrap();
    ecs_tests::on_every_executor(|executor| {
        let (mut world, mut game) = fresh!(Stable);
        let horses = world.spawn_batch((0..40).map(|_| Horse {}));
        assert_eq!(world.lookup::<by_health>().get(&10).count(), 0);
        game.set_executor(executor);
        game.update(&mut world, &prefab).unwrap();
        assert_eq!(world.lookup::<by_health>().get(&10).count(), 40);
        let riders = horses
            .iter()
            .map(|it| Vec::from_iter(world.descendants(*it)));
        Vec::from_iter(riders.inspect(|it| assert_eq!(world.get(it[0]), Some(&Wields(it[1])))))
    });
}

#[test]
fn a_capture_is_text_that_gives_the_same_subtree() {
    let mut world = World::new();
    let knight = spawn(&mut world, KNIGHT);
    let outside = world.spawn(());
    world.set_parent(knight, Some(outside)).unwrap();
    world
        .link(outside, knight, HeldBy { equipped: false })
        .unwrap();
    world
        .insert(
            knight,
            (Name::new("Sir \"É\""), Path(4), Grave("left out".into())),
        )
        .unwrap();
    let at = Some(Entity::PLACEHOLDER);
    let twin = world
        .spawn_child(knight, (Name::new("Sir \"É\""), Stance::Charge { at }))
        .unwrap();
    world.link(twin, knight, Tied(twin)).unwrap();
    world.disable(twin).unwrap();

    let prefab = Prefab::capture::<Game>(&world, knight).unwrap();
    let expected = r#"{
    "Sir \"É\"": {
        "Health": (now: 10, max: 10),
        "Wields": ("entity 1"),
        "Speed": (1.0),
        "Mood": (0),
        "Name": "Sir \"É\"",
        "Path": (),
        "Tied": { "Sir \"É\" 2": ("Sir \"É\" 2") },
    },
    "entity 1": {
        "Parent": "Sir \"É\"",
        "Blade": (),
        "HeldBy": { "Sir \"É\"": (equipped: true) },
    },
    "Sir \"É\" 2": {
        "Parent": "Sir \"É\"",
        "Disabled": (),
        "Name": "Sir \"É\"",
        "Stance": Charge(at: Some("PLACEHOLDER")),
    },
}
"#;
    assert_eq!(prefab.to_string(), expected);
    let mut other = World::new();
    let copy = spawn(&mut other, expected);
    assert_eq!(
        Prefab::capture::<Game>(&other, copy).unwrap().to_string(),
        expected
    );
}

#[test]
fn a_capture_fails_by_name_for_what_it_cannot_hold() {
    let capture = |change: fn(&mut World, Entity, Entity) -> Result<(), Error>| {
        let mut world = World::new();
        let (outside, root) = (world.spawn(()), world.spawn(()));
        let child = world.spawn_child(root, ()).unwrap();
        change(&mut world, child, outside).unwrap();
        Prefab::capture::<Game>(&world, root)
    };
    let outside = "outside the subtree";
    assert_fails(
        capture(|world, a, b| world.insert(a, Wields(b))),
        Value,
        &["`Wields`", "Entity(0v1)", outside],
    );
    assert_fails(
        capture(|world, a, b| world.link(a, b, HeldBy { equipped: true })),
        Value,
        &["`HeldBy`", outside],
    );
    assert_fails(
        capture(|world, a, b| world.link(b, a, Tied(a))),
        Value,
        &["`Tied`", outside],
    );
    assert_fails(
        capture(|world, a, _| world.insert(a, Socket)),
        Value,
        &["`Socket`", "Serialize"],
    );
    assert_fails(
        capture(|world, a, _| world.insert(a, Visitor)),
        Unknown,
        &["stores(Visitor)"],
    );
    let dead = Prefab::capture::<Game>(&World::new(), Entity::PLACEHOLDER);
    assert!(matches!(dead, Err(Error::DeadEntity { .. })));
}

#[test]
fn a_chain_may_be_long_and_written_from_its_end() {
    let links = (1..3000)
        .rev()
        .map(|it| format!(r#""{it}": {{ "Parent": "{}" }},"#, it - 1));
    let mut world = World::new();
    let root = spawn(
        &mut world,
        &format!(r#"{{ "0": {{}}, {} }}"#, String::from_iter(links)),
    );
    assert_eq!(world.descendants(root).count(), 2999);
}
