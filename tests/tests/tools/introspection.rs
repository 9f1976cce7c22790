//! Reading a world without naming its types.

use ecs::ValueRef;
use ecs::prelude::*;

#[entity_kind]
#[derive(Debug)]
struct Ship {
    crew: u8,
}
#[component]
#[derive(Debug)]
struct Position([f32; 2]);
#[component]
struct Secret(u64);
#[component(sparse)]
#[derive(Debug)]
struct Burning(u32);
#[component(cleanup)]
struct Handle;
#[component(debug)]
#[derive(Debug)]
struct Tank<T>(T);
#[resource]
#[derive(Debug)]
struct Score(u32);
#[configuration]
struct Gravity;

fn texts<'w>(values: impl Iterator<Item = ValueRef<'w>>) -> Vec<String> {
    values.map(|value| format!("{value:?}")).collect()
}

#[test]
fn entities_are_listed_in_ascending_order_with_hidden_ones_and_without_dead_ones() {
    let mut world = World::new();
    let [dead, disabled] = [(); 2].map(|()| world.spawn(Secret(0)));
    let (lingering, bare) = (world.spawn(Handle), world.spawn(()));
    world.disable(disabled).unwrap();
    world.despawn(lingering).unwrap();
    world.despawn(dead).unwrap();
    assert!(world.entities().eq([disabled, lingering, bare]));

    let newcomer = world.spawn(Position([0.0; 2]));
    let mut expected = [newcomer, disabled, lingering, bare];
    expected.sort();
    assert!(world.entities().eq(expected));
}

#[test]
fn components_print_their_values_where_they_can_and_their_names_elsewhere() {
    let mut world = World::new();
    let ship = world.spawn((Burning(3), Position([1.0, 2.0]), Secret(7), Tank(5_u8)));
    let mut found: Vec<_> = world
        .components_of(ship)
        .map(|it| (it.name(), it.has_debug(), format!("{it:?}")))
        .collect();
    found.sort();
    let expected = [
        ("Burning", true, "Burning(3)"),
        ("Position", true, "Position([1.0, 2.0])"),
        ("Secret", false, "Secret"),
        ("Tank<u8>", true, "Tank(5)"),
    ];
    assert_eq!(
        found,
        expected.map(|(name, has, text)| (name.to_owned(), has, text.to_owned()))
    );
    assert!(
        world
            .components_of(ship)
            .all(|it| it.module() == module_path!())
    );
}

#[test]
fn only_a_live_entity_with_a_kind_has_one() {
    let mut world = World::new();
    let (ship, plain) = (
        world.spawn((Secret(0), Ship { crew: 4 })),
        world.spawn(Secret(0)),
    );
    assert_eq!(texts(world.kind_of(ship).into_iter()), ["Ship { crew: 4 }"]);
    assert!(world.kind_of(plain).is_none());
    world.despawn(ship).unwrap();
    assert!(world.kind_of(ship).is_none());
}

#[test]
fn resources_are_listed_by_name_until_they_are_removed() {
    let mut world = World::new();
    world.insert_resource(Score(9));
    world.insert_resource(Gravity);
    assert!(
        world
            .resources()
            .map(|it| it.name())
            .eq(["Gravity", "Score", "Time"])
    );
    assert_eq!(texts(world.resources())[..2], ["Gravity", "Score(9)"]);
    world.remove_resource::<Gravity>().unwrap();
    assert!(world.resources().map(|it| it.name()).eq(["Score", "Time"]));
}

#[test]
fn tables_give_their_components_entities_and_memory() {
    let mut world = World::new();
    let ships = world.spawn_batch((0..100).map(|_| (Position([0.0; 2]), Tank(0_u16))));
    world.insert(ships[5], Burning(0)).unwrap();
    world.shrink_to_fit();
    let tables: Vec<_> = world
        .tables()
        .filter(|table| table.entities().len() > 0)
        .collect();
    let [dense, sparse] = tables[..] else {
        panic!("{tables:?}")
    };
    assert!(dense.components().eq(["Position", "Tank<u16>"]) && !dense.is_sparse());
    assert!(dense.entities().eq(ships.iter().copied()));
    assert_eq!(dense.bytes(), 100 * (8 + 8 + 2));
    assert!(sparse.components().eq(["Burning"]) && sparse.is_sparse());
    assert!(sparse.entities().eq([ships[5]]));
    // One row, one page of the index, and the pointer to that page.
    assert_eq!(sparse.bytes(), 8 + 4 + 1024 * 4 + size_of::<usize>());
}

#[test]
fn an_emptied_table_shows_its_memory_until_it_is_given_back() {
    let bytes = |world: &World| world.tables().map(|table| table.bytes()).sum::<usize>();
    let mut world = World::new();
    for entity in world.spawn_batch((0..100).map(Secret)) {
        world.despawn(entity).unwrap();
    }
    assert!(bytes(&world) >= 100 * 16);
    world.shrink_to_fit();
    assert_eq!(bytes(&world), 0);
}

#[test]
fn a_worlds_debug_text_sums_it_up() {
    let mut world = World::new();
    world.spawn_batch((0..1000).map(|_| (Ship { crew: 1 }, Secret(0))));
    world.insert_resource(Score(0));
    world.shrink_to_fit();
    let text = format!("{world:?}");
    for part in [
        "entities: 1000",
        "(Ship, Secret) x 1000 in 17000 bytes",
        "resources: [Score, Time]",
    ] {
        assert!(text.contains(part), "{text}");
    }
    assert!(text.len() < 200, "{text}");
}

#[system(changed(Secret))]
fn pry(
    secret: &Secret,
    ship: &Ship,
    burning: Option<&Burning>,
    position: &Position,
    score: Option<Res<Score>>,
) {
    let _ = (
        secret.0,
        ship.crew,
        burning.map(|it| it.0),
        position.0,
        score.map(|it| it.0),
    );
}

#[test]
fn nothing_listed_depends_on_what_was_asked_for_earlier() {
    let listing = |ask_first: bool| {
        let mut world = World::new();
        if ask_first {
            world.run_system::<pry>(()).unwrap();
            assert!(world.query::<(&Tank<u8>, &Burning)>().is_empty());
            assert!(world.resource_mut::<Score>().is_none());
        }
        world.insert_resource(Gravity);
        world.insert_resource(Score(1));
        world.spawn((Position([0.0; 2]), Burning(1), Secret(2)));
        world.spawn((Ship { crew: 1 }, Tank(1_u8), Secret(2)));
        let entities: Vec<_> = world
            .entities()
            .map(|it| (it, texts(world.components_of(it))))
            .collect();
        format!(
            "{world:?} {entities:?} {:?} {:?}",
            world.tables().collect::<Vec<_>>(),
            texts(world.resources())
        )
    };
    assert_eq!(listing(false), listing(true));
}

#[tuple(Ship, Secret)]
#[derive(Default)]
struct Knows;

#[tuple(Ship, Ship, unordered)]
#[derive(Default)]
struct Convoy;

#[test]
fn tuples_are_listed_by_name_with_their_counts() {
    let mut world = World::new();
    world.spawn_batch((0..4).map(|crew| Ship { crew }));
    world.spawn_batch((0..2).map(Secret));
    world.pairs::<&Knows, Entity, Entity>().unwrap();
    world.pairs::<&Convoy, Entity, Entity>().unwrap();
    let counts: Vec<_> = world
        .tuples()
        .map(|it| format!("{} {}", it.name(), it.count()))
        .collect();
    assert_eq!(counts, ["Convoy 6", "Knows 8"]);
}
