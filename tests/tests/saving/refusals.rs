//! What cannot be saved.

use ecs::SaveErrorKind::{SameName, Unknown, Value};
use ecs::prelude::*;
use ecs::{Error, SaveErrorKind};

use crate::town::{Path, Town, busy};
use crate::{assert_fails, bytes, fresh, loaded, saved};

#[track_caller]
fn refused(game: &impl Solver, world: &World, kind: SaveErrorKind, words: &[&str]) {
    let mut save = Vec::new();
    assert_fails(game.save(world, &mut save), kind, words);
    assert!(save.is_empty());
}

saved! {
    #[component] struct Stray {}
    #[resource] struct Weather {}
    #[event] struct Rumour {}
    #[relation] struct Owes {}
    #[state] #[derive(Default)] enum Tide { #[default] Low }
}
solver! { Empty {} }

#[test]
fn a_type_that_the_solver_does_not_know_fails_by_name() {
    type Fill = fn(&mut World);
    let cases: [(Fill, _); 7] = [
        (|world| _ = world.spawn(Stray {}), "stores(Stray)"),
        (
            |world| _ = world.spawn((Stray {}, Path(0))),
            "stores(Path, Stray)",
        ),
        (|world| _ = world.spawn(Path(0)), "stores(Path)"),
        (|world| world.insert_resource(Weather {}), "stores(Weather)"),
        (|world| world.send(Rumour {}), "stores(Rumour)"),
        (|world| world.set_state(Tide::Low), "stores(Tide)"),
        (
            |world| {
                let [a, b] = [(); 2].map(|()| world.spawn(()));
                world.link(a, b, Owes {}).unwrap();
            },
            "stores(Owes)",
        ),
    ];
    for (fill, fix) in cases {
        let (mut world, game) = fresh!(Empty);
        fill(&mut world);
        refused(&game, &world, Unknown, &["`Empty`", fix]);
    }
}

#[test]
fn a_type_with_no_values_never_fails() {
    #[component]
    struct Bare;
    solver! { Game { stores(Bare) } }

    let (mut world, mut game) = fresh!(Game);
    let [a, b] = [world.spawn((Stray {}, Bare)), world.spawn(())];
    world.link(a, b, Owes {}).unwrap();
    world.despawn(a).unwrap();
    world.insert_resource(Weather {});
    world.remove_resource::<Weather>().unwrap();
    world.send(Rumour {});
    game.update(&mut world).unwrap();
    let save = bytes(&game, &world);
    let (world, game) = loaded!(Game, save);
    assert!(world.contains(b) && bytes(&game, &world) == save);
    loaded!(Empty, save);
}

#[test]
fn a_value_with_no_serde_fails_by_name() {
    #[component]
    struct Socket;
    #[derive(Default)]
    struct Mixer;
    #[system]
    impl Mixer {
        fn update(&self) {}
    }
    #[system]
    fn cache(_mixer: Local<Mixer>) {}
    #[system(transient)]
    fn spare(_: Local<Mixer>) {}
    solver! { Stored { stores(Socket) jobs { spare } } }
    solver! { Stateful { jobs { Mixer } } }
    solver! { Caching { jobs { cache } } }

    let (mut world, game) = fresh!(Stored);
    bytes(&game, &world);
    world.spawn(Socket);
    refused(
        &game,
        &world,
        Value,
        &["`Socket`", "derive `Serialize`", "transient"],
    );
    assert_fails(game.checksum(&world), Value, &["`Socket`"]);
    let (world, game) = fresh!(Stateful);
    refused(&game, &world, Value, &["`Mixer`"]);
    let (world, game) = fresh!(Caching);
    refused(&game, &world, Value, &["`cache._mixer`", "Mixer"]);
}

#[test]
fn a_field_that_is_written_and_not_read_fails_the_save() {
    saved! { #[resource] struct Lopsided { #[serde(skip_deserializing)] kept: u8 } }
    solver! { Game { stores(Lopsided) } }
    let (mut world, game) = fresh!(Game);
    world.insert_resource(Lopsided { kept: 1 });
    refused(&game, &world, Value, &["`Lopsided`", "`kept`"]);
}

#[test]
fn two_saved_types_of_one_name_fail_a_save_and_a_load() {
    mod a {
        crate::saved! { #[ecs::component] pub struct Health {} }
    }
    saved! { #[component] struct Health {} }
    #[system]
    fn both(_: &a::Health, _: &Health) {}
    solver! { Game { jobs { both } } }

    let ((mut world, mut game), (other, empty)) = (fresh!(Game), fresh!(Empty));
    refused(&game, &world, SameName, &["a::Health", "name = "]);
    assert_fails(
        game.load(&mut world, &bytes(&empty, &other)[..]),
        SameName,
        &["a::Health"],
    );
}

#[test]
fn the_world_must_be_the_solvers_and_have_all_its_resources() {
    let ((mut world, mut game), (mut other, _)) = (busy(), fresh!(Town));
    let save = bytes(&game, &world);
    assert!(matches!(
        game.save(&other, Vec::new()),
        Err(Error::WrongWorld { .. })
    ));
    assert!(matches!(
        game.load(&mut other, &save[..]),
        Err(Error::WrongWorld { .. })
    ));
    let scoped = world.resource_scope(|world, _: &mut crate::town::Night| {
        [game.save(world, Vec::new()), game.load(world, &save[..])]
    });
    assert!(
        scoped
            .unwrap()
            .iter()
            .all(|it| matches!(it, Err(Error::ResourceScope { .. })))
    );
}
