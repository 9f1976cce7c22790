//! `set_parent`, `Parent`, `Children` and despawning.

use crate::stage::{bare_chain, children, command, parent};
use ecs::Error;
use ecs::prelude::*;

#[test]
fn set_parent_updates_both_sides_at_once() {
    let mut world = World::new();
    let [old, child] = bare_chain(&mut world);
    let new = world.spawn(());
    assert_eq!(
        (parent(&world, child), children(&world, old)),
        (Some(old), vec![child])
    );

    world.set_parent(child, Some(new)).unwrap();
    assert_eq!(
        (parent(&world, child), children(&world, new)),
        (Some(new), vec![child])
    );
    assert!(!world.has::<Children>(old));

    world.set_parent(child, None).unwrap();
    assert!(!world.has::<Parent>(child) && !world.has::<Children>(new));
}

#[test]
fn the_iterator_of_children_knows_its_length_from_both_ends_across_gaps() {
    let mut world = World::new();
    let root = world.spawn(());
    let all = world.spawn_batch([(); 5]);
    for child in &all {
        world.set_parent(*child, Some(root)).unwrap();
    }
    world.despawn(all[1]).unwrap();
    world.despawn(all[3]).unwrap();

    let mut left = world.get::<Children>(root).unwrap().iter();
    assert_eq!((left.len(), left.next_back()), (3, Some(all[4])));
    assert_eq!((left.len(), left.next()), (2, Some(all[0])));
    assert_eq!((left.len(), left.next_back()), (1, Some(all[2])));
    assert_eq!((left.len(), left.next(), left.next_back()), (0, None, None));
}

#[test]
fn children_keep_the_order_in_which_they_came_whoever_leaves() {
    for stride in [0, 1, 7, 39] {
        let mut world = World::new();
        let root = world.spawn(());
        let mut expected = Vec::new();
        for round in 0..120 {
            if round < 40 || round % 4 == 0 {
                expected.push(world.spawn(()));
                world
                    .set_parent(*expected.last().unwrap(), Some(root))
                    .unwrap();
            } else if !expected.is_empty() {
                let leaving = expected.remove(round * stride % expected.len());
                world.set_parent(leaving, None).unwrap();
            }
            assert_eq!(children(&world, root), expected);
            let list = world.get::<Children>(root);
            assert_eq!(list.map_or(0, Children::len), expected.len());
            assert!(expected.iter().all(|it| list.unwrap().contains(*it)));
        }
    }
}

#[test]
fn a_cycle_is_refused_and_changes_nothing() {
    let mut world = World::new();
    let chain = bare_chain::<6>(&mut world);
    for descendant in &chain[1..] {
        let error = world.set_parent(chain[1], Some(*descendant)).unwrap_err();
        assert!(matches!(error, Error::Cycle { .. }));
        let text = error.to_string();
        assert!(
            text.contains(&format!("{descendant:?}")) && text.contains("cycle"),
            "{text}"
        );
    }
    assert!(world.descendants(chain[0]).eq(chain[1..].iter().copied()));
    assert_eq!(parent(&world, chain[1]), Some(chain[0]));
}

#[test]
fn a_cycle_through_commands_is_a_failure_and_later_commands_apply() {
    let mut world = World::new();
    let [root, middle, leaf] = bare_chain(&mut world);
    let result = command(&mut world, move |commands| {
        commands.set_parent(root, Some(leaf));
        commands.set_parent(middle, Some(middle));
        commands.set_parent(leaf, Some(root));
    });
    let error = result.unwrap_err();
    let is_cycle =
        |it: &ecs::Failure| matches!(it.error().downcast_ref(), Some(Error::Cycle { .. }));
    assert_eq!(
        error.failures().iter().map(is_cycle).collect::<Vec<_>>(),
        [true, true]
    );
    assert_eq!(
        (parent(&world, root), children(&world, root)),
        (None, vec![middle, leaf])
    );
}

#[test]
fn the_same_parent_again_lists_the_child_once_in_its_old_place() {
    let mut world = World::new();
    let [root, first] = bare_chain(&mut world);
    let second = world.spawn(());
    world.set_parent(second, Some(root)).unwrap();
    world.set_parent(first, Some(root)).unwrap();
    command(&mut world, move |commands| {
        commands.set_parent(first, Some(root))
    })
    .unwrap();
    assert_eq!(children(&world, root), [first, second]);
}

#[test]
fn a_dead_parent_or_child_is_an_error_on_the_world_and_nothing_through_commands() {
    let mut world = World::new();
    let [root, child] = bare_chain(&mut world);
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    for result in [
        world.set_parent(child, Some(dead)),
        world.set_parent(dead, Some(root)),
        world.set_parent(dead, None),
        world.despawn_hierarchy(dead),
    ] {
        assert!(matches!(result, Err(Error::DeadEntity { entity, .. }) if entity == dead));
    }
    let result = command(&mut world, move |commands| {
        commands.set_parent(child, Some(dead));
        commands.set_parent(dead, Some(root));
        commands.despawn_hierarchy(dead);
    });
    result.unwrap();
    assert_eq!(
        (parent(&world, child), children(&world, root)),
        (Some(root), vec![child])
    );
}

#[test]
fn commands_link_entities_that_they_have_just_spawned() {
    let mut world = World::new();
    let root = world.spawn(());
    let result = command(&mut world, move |commands| {
        let (child, grandchild) = (commands.spawn(()), commands.spawn(()));
        commands.set_parent(grandchild, Some(child));
        commands.set_parent(child, Some(root));
    });
    result.unwrap();
    assert_eq!(
        (
            children(&world, root).len(),
            world.descendants(root).count()
        ),
        (1, 2)
    );
}

#[test]
fn what_the_world_keeps_cannot_be_removed_or_taken() {
    let mut world = World::new();
    let [root, middle, leaf] = bare_chain(&mut world);
    world.disable(middle).unwrap();
    for result in [
        world.remove::<Parent>(middle),
        world.remove::<Children>(middle),
        world.remove::<Disabled>(middle),
        world.remove::<Despawned>(middle),
    ] {
        assert!(matches!(result, Err(Error::Reserved { .. })));
    }
    assert!(world.take::<Parent>(middle).is_none() && world.take::<Children>(middle).is_none());
    assert!(
        command(&mut world, move |commands| commands
            .remove::<Parent>(middle))
        .is_err()
    );
    assert_eq!(
        (parent(&world, middle), children(&world, middle)),
        (Some(root), vec![leaf])
    );
    assert!(world.has::<Disabled>(middle));
}

#[test]
fn despawning_a_parent_turns_its_children_into_roots() {
    let mut world = World::new();
    let [grandparent, middle, child, grandchild] = bare_chain(&mut world);
    world.despawn(middle).unwrap();
    assert!(!world.has::<Children>(grandparent) && !world.has::<Parent>(child));
    assert_eq!(children(&world, child), [grandchild]);
}

#[component(on_remove = note_end)]
struct Named(char);

#[resource]
struct Ends(String);

fn note_end(named: &Named, _: Entity, commands: &mut Commands) {
    let name = named.0;
    commands.queue(move |world| world.resource_mut::<Ends>().unwrap().0.push(name));
}

/// `a` has `b` and `e`, and `b` has `c` and `d`.
fn family(world: &mut World) -> [Entity; 5] {
    world.insert_resource(Ends(String::new()));
    let all @ [a, b, c, d, e] = ['a', 'b', 'c', 'd', 'e'].map(|name| world.spawn(Named(name)));
    for (child, parent) in [(b, a), (c, b), (d, b), (e, a)] {
        world.set_parent(child, Some(parent)).unwrap();
    }
    all
}

#[test]
fn despawn_hierarchy_takes_the_subtree_children_first() {
    let mut world = World::new();
    let [a, b, _, _, e] = family(&mut world);
    world.despawn_hierarchy(b).unwrap();
    assert_eq!(world.resource::<Ends>().unwrap().0, "cdb");
    assert_eq!((world.len(), children(&world, a)), (2, vec![e]));
}

#[test]
fn ancestors_go_up_and_descendants_go_depth_first() {
    let mut world = World::new();
    let [a, b, c, d, e] = family(&mut world);
    assert!(world.ancestors(d).eq([b, a]) && world.descendants(a).eq([b, c, d, e]));
    assert!(world.query::<&Parent>().ancestors(d).eq([b, a]));
    assert!(world.query::<&Children>().descendants(a).eq([b, c, d, e]));
    assert_eq!(world.ancestors(a).chain(world.descendants(e)).count(), 0);
    world.despawn(b).unwrap();
    assert_eq!(world.ancestors(b).chain(world.descendants(b)).count(), 0);
}

#[system(with(Named))]
fn fell(entity: Entity, mut commands: Commands) {
    commands.despawn_hierarchy(entity);
}

#[test]
fn despawning_hierarchies_while_visiting_their_children_ends_each_once() {
    let mut world = World::new();
    family(&mut world);
    world.run_system::<fell>(()).unwrap();
    let mut ends: Vec<_> = world.resource::<Ends>().unwrap().0.chars().collect();
    ends.sort_unstable();
    assert_eq!((world.len(), String::from_iter(ends)), (0, "abcde".into()));
}

#[test]
fn a_chain_can_be_built_from_its_leaf_up_and_a_distant_cycle_is_still_found() {
    let mut world = World::new();
    let chain = world.spawn_batch((0..20_000).map(|_| ()));
    for pair in chain.windows(2) {
        world.set_parent(pair[0], Some(pair[1])).unwrap();
    }
    let (leaf, root) = (chain[0], chain[19_999]);
    assert_eq!(world.ancestors(leaf).last(), Some(root));
    assert!(matches!(
        world.set_parent(root, Some(leaf)),
        Err(Error::Cycle { .. })
    ));
}
