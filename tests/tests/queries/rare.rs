//! Queries that require a sparse component which few entities have, and so go by its holders.

use ecs::prelude::*;

#[component]
#[derive(Clone)]
struct Number(u32);
#[component]
#[derive(Clone)]
struct Flag<const N: u8>;
#[component(sparse)]
#[derive(Clone, Default)]
struct Rare(u32);
#[component(sparse)]
#[derive(Clone)]
struct Common;
#[component(requires(Rare))]
#[derive(Clone)]
struct Bearer;

#[event]
#[derive(Clone)]
struct Visited(Entity);
#[resource(default)]
#[derive(Clone, Default)]
struct Seen(Vec<Entity>);

#[system]
fn count(rare: &mut Rare) {
    rare.0 += 1;
}

#[system(with(Rare))]
fn copy(number: &mut Number, rare: Option<&Rare>) {
    number.0 = rare.unwrap().0;
}

#[system(with(Rare))]
fn visit(entity: Entity, mut visited: EventWriter<Visited>) {
    visited.send(Visited(entity));
}

type Touched = Or<(Added<Rare>, Changed<Rare>)>;

#[system]
fn note(
    mut visited: EventReader<Visited>,
    changed: Query<Entity, (Changed<Number>, Touched)>,
    mut seen: ResMut<Seen>,
) {
    seen.0 = visited.read().map(|it| it.0).collect();
    let mut swept = Vec::new();
    changed.iter().for_each(|entity| swept.push(entity));
    assert_eq!(swept, seen.0);
    assert!(changed.iter().eq(swept));
}

solver! { Game { jobs { count, copy, visit, note } } }

/// The entities that have `Rare`, and `Common` if that is asked for, by a query that tests every row.
fn scan(world: &World, is_common: bool) -> Vec<Entity> {
    let all = world.query::<(Entity, Has<Rare>, Has<Common>)>();
    let found = all.iter().filter(|it| it.1 && (it.2 || !is_common));
    found.map(|it| it.0).collect()
}

fn assert_all_forms_agree_with_a_scan(world: &mut World, group: &ComponentGroup) {
    let (rare, both) = (scan(world, false), scan(world, true));
    let query = world.query::<(Entity, &Rare)>();
    assert!(query.iter().map(|it| it.0).eq(rare.iter().copied()));
    assert_eq!(
        (query.count(), query.is_empty()),
        (rare.len(), rare.is_empty())
    );
    assert_eq!(query.single().is_ok(), rare.len() == 1);
    let (mut rest, mut found) = (query.iter(), Vec::new());
    found.extend(rest.by_ref().take(3).map(|it| it.0));
    rest.for_each(|it| found.push(it.0));
    assert_eq!(found, rare);

    let query = world.query_filtered::<Entity, (With<Common>, With<Rare>)>();
    assert_eq!(Vec::from_iter(query), both);
    assert_eq!(Vec::from_iter(world.matching(group.filter())), rare);
    assert_eq!(Vec::from_iter(group.entities(world)), rare);
    assert_eq!(group.len(world), rare.len());
    found.clear();
    (world.query_filtered::<Entity, With<Common>>()).for_each_in(group, |it| found.push(it));
    assert_eq!(found, both);

    let total = |world: &World| world.query::<&Rare>().iter().map(|it| it.0).sum::<u32>();
    let before = total(world);
    (world.query_mut::<Mut<Rare>>()).par_for_each(|mut rare| rare.0 += 1);
    assert_eq!(total(world) - before, rare.len() as u32);
}

fn change_at_random(world: &mut World, entities: &mut Vec<Entity>, random: &mut fastrand::Rng) {
    let holders = scan(world, false);
    let pick = match random.choice(&holders).filter(|_| random.bool()) {
        Some(holder) => *holder,
        None => *random.choice(&*entities).unwrap(),
    };
    // An entity may be dead by now, and then the call fails.
    _ = match random.u8(..12) {
        0 | 1 => world.insert(pick, Rare(0)),
        2 => world.insert(pick, (Rare(0), Flag::<0>)),
        3 => world.insert(pick, Bearer),
        4 => world.remove::<Rare>(pick),
        5 => world.remove::<(Rare, Common)>(pick),
        6 => world.insert(pick, Flag::<1>),
        7 => world.remove::<(Flag<0>, Flag<1>)>(pick),
        8 => world.despawn(pick),
        9 => world.despawn(*random.choice(&entities[..5]).unwrap()),
        10 => world.clone_entity(pick).map(|copy| entities.push(copy)),
        _ => {
            entities.push(world.spawn((Number(0), Rare(0))));
            Ok(())
        }
    };
}

#[test]
fn every_way_to_ask_gives_the_rows_of_a_scan_in_its_order() {
    for (seed, executor) in [Executor::Serial, Executor::Parallel]
        .into_iter()
        .enumerate()
    {
        let (mut world, mut random) = (World::new(), fastrand::Rng::with_seed(seed as u64));
        let mut entities = world.spawn_batch((0..400).map(Number));
        entities.extend(world.spawn_batch((0..400).map(|it| (Number(it), Common))));
        let group = world.component_group(Filter::new().all_of::<Rare>());
        let mut game = Game::new(&mut world).unwrap();
        game.set_executor(executor);
        let mut snapshot = game.snapshot(&world).unwrap();
        for step in 1..400 {
            match step % 100 {
                // So many holders make a query test every row, until the restore.
                70 => (entities.iter()).for_each(|it| _ = world.insert(*it, Rare(0))),
                40 => snapshot = game.snapshot(&world).unwrap(),
                50 | 73 => game.restore(&mut world, &snapshot).unwrap(),
                90 => world.shrink_to_fit(),
                _ => change_at_random(&mut world, &mut entities, &mut random),
            }
            assert_all_forms_agree_with_a_scan(&mut world, &group);
            game.update(&mut world).unwrap();
            assert_eq!(world.resource::<Seen>().unwrap().0, scan(&world, false));
            let copies = world.query::<(&Number, &Rare)>();
            assert!(copies.iter().all(|(number, rare)| number.0 == rare.0));
        }
        assert!(scan(&world, false).len() > 10);
        world.clear();
        assert_all_forms_agree_with_a_scan(&mut world, &group);
    }
}
