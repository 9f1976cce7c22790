//! Values as text, for tools.

use std::any::TypeId;

use ecs::SaveErrorKind::{Edit, Value};
use ecs::prelude::*;
use ecs::{Error, Name, ValueRef};

use crate::town::Screen;
use crate::{assert_fails, fresh, saved};

saved! {
    #[component(on_remove = |_, _, commands| _ = commands.spawn(()))]
    struct Guard { post: Option<Entity>, rounds: Vec<u8>, motto: String }
    #[component(sparse)] struct Fuse(u8);
    #[component(read_only, on_insert = |_, _, commands| _ = commands.spawn(()))] struct Rank(u8);
    #[entity_kind] struct Tower(u8);
    #[configuration] struct Wind(f32);
}

#[component]
struct Socket;

fn text(value: ValueRef<'_>) -> String {
    let mut text = String::new();
    value.write_ron(&mut text).unwrap();
    text
}

fn edit<T: Component>(world: &mut World, entity: Entity, text: &str) -> Result<(), Error> {
    world.edit_component(entity, TypeId::of::<T>(), text)
}

fn guard(post: Entity) -> Guard {
    Guard {
        post: Some(post),
        rounds: vec![1, 2],
        motto: "\"Halt\"\n".into(),
    }
}

#[test]
fn what_is_written_reads_back_and_ids_are_as_they_print() {
    let mut world = World::new();
    let [gate, wall] = [(); 2].map(|()| world.spawn(()));
    let entity = world.spawn(guard(gate));
    let written = text(world.components_of(entity).next().unwrap());
    let expected = "(\n  post: Some(\"0v1\"),\n  rounds: [1, 2],\n  motto: \"\\\"Halt\\\"\\n\",\n)";
    assert_eq!(written, expected);

    for (id, post) in [("1v1", wall), ("PLACEHOLDER", Entity::PLACEHOLDER)] {
        let typed = format!(
            "\u{feff}{} // Moved",
            written.replace("0v1", id).replace('\n', "\r\n")
        );
        edit::<Guard>(&mut world, entity, &typed).unwrap();
        assert_eq!(world.get(entity), Some(&guard(post)));
    }
    assert_eq!(world.len(), 3, "a write calls no hook");
}

#[test]
fn an_edit_is_a_change_to_a_sparse_component_a_kind_and_an_index() {
    #[system(changed(Fuse))]
    fn count(_: &Fuse, mut seen: InMut<u32>) {
        *seen += 1;
    }
    #[index]
    fn by_height(tower: &Tower) -> u8 {
        tower.0
    }

    let (mut world, mut seen) = (World::new(), 0);
    let [tower, _] = [1, 2].map(|it| world.spawn((Tower(it), Fuse(it))));
    world.run_system::<count>(&mut seen).unwrap();
    assert_eq!(world.lookup::<by_height>().get(&9).len(), 0);
    edit::<Fuse>(&mut world, tower, "(7)").unwrap();
    edit::<Tower>(&mut world, tower, "Tower(9)").unwrap();
    world.run_system::<count>(&mut seen).unwrap();
    assert_eq!((seen, world.get(tower)), (3, Some(&Fuse(7))));
    assert_eq!(world.lookup::<by_height>().single(&9).unwrap(), tower);
}

#[test]
fn a_read_only_component_is_inserted_with_its_hooks() {
    let mut world = World::new();
    let entity = world.spawn((Rank(1), Name::new("Ann")));
    edit::<Rank>(&mut world, entity, "(2)").unwrap();
    edit::<Name>(&mut world, entity, "\"Bea\"").unwrap();
    assert_eq!((world.get(entity), world.len()), (Some(&Rank(2)), 3));
    assert_eq!(world.get(entity), Some(&Name::new("Bea")));
}

#[test]
fn a_bad_edit_says_why_and_changes_nothing() {
    let mut world = World::new();
    let entity = world.spawn((guard(Entity::PLACEHOLDER), Socket));
    let child = world.spawn_child(entity, ()).unwrap();
    for (typed, words) in [
        ("", "line 1"),
        ("(post: None,\nrounds: [256], motto: \"\")", "line 2"),
        ("(post: None, rounds: [1.5], motto: \"\")", "a whole number"),
        ("(post: None, rounds: [])", "the field `motto` is missing"),
        (
            "(post: None, round: [], motto: \"\")",
            "Did you mean `rounds`?",
        ),
        (
            "(post: Some(\"Ann\"), rounds: [], motto: \"\")",
            "`Ann` is not the id",
        ),
        (
            "(post: Some(\"1v0\"), rounds: [], motto: \"\")",
            "generation 0",
        ),
        ("(post: None, rounds: [], motto: \"\") 1", "trailing"),
        (&"(".repeat(100_000), "line 1"),
    ] {
        assert_fails(edit::<Guard>(&mut world, entity, typed), Edit, &[words]);
    }
    assert_eq!(world.get(entity), Some(&guard(Entity::PLACEHOLDER)));

    assert_fails(
        edit::<Fuse>(&mut world, entity, "(1)"),
        Edit,
        &["has no component"],
    );
    assert_fails(
        edit::<Socket>(&mut world, entity, "()"),
        Value,
        &["`Socket`", "derive"],
    );
    assert!(edit::<Parent>(&mut world, child, &format!("(\"{child}\")")).is_err());
    assert_eq!(world.get::<Parent>(child).unwrap().get(), entity);
    let dead = edit::<Guard>(&mut world, Entity::PLACEHOLDER, "()");
    assert!(matches!(dead, Err(Error::DeadEntity { .. })));
}

#[test]
fn a_resource_is_written_and_a_state_is_asked_for() {
    #[system]
    fn note(mut notes: InMut<String>) {
        notes.push('x');
    }
    solver! {
        Game {
            entering(Screen::Play) { note }
            jobs(&mut String) { when(resource_changed::<Wind>) { note } }
        }
    }
    let ((mut world, mut game), mut notes) = (fresh!(Game), String::new());
    let (wind, screen) = (TypeId::of::<Wind>(), TypeId::of::<Screen>());
    assert_fails(world.edit_resource(wind, "(1)"), Edit, &["no resource"]);
    world.insert_resource(Wind(0.0));
    game.update(&mut world, &mut notes).unwrap();

    assert_fails(world.edit_resource(wind, "(calm)"), Edit, &["`Wind`"]);
    game.update(&mut world, &mut notes).unwrap();
    assert_eq!(notes, "x");

    world.edit_resource(wind, "(2.5)").unwrap();
    world.edit_resource(screen, "Play").unwrap();
    assert_ne!(world.resource(), Some(&Screen::Play));
    game.update(&mut world, &mut notes).unwrap();
    assert_eq!(
        (&*notes, world.resource(), world.resource()),
        ("xxx", Some(&Wind(2.5)), Some(&Screen::Play))
    );
}
