//! `#[entity_kind]`, and components that are only for some kinds.

use ecs::Error;
use ecs::prelude::*;

use crate::{Meeting, on_threads};

#[entity_kind]
struct Cloth {
    threads: u32,
}

#[entity_kind]
struct Rope;

#[entity_kind]
struct Stone;

#[component(on(Cloth, Rope))]
struct Fibre(u32);

#[component]
struct Wet(bool);

#[test]
fn a_kind_holds_data_and_is_lost_only_at_despawn() {
    let mut world = World::new();
    let (flag, plain) = (world.spawn(Cloth { threads: 1 }), world.spawn(()));
    world.get_mut::<Cloth>(flag).unwrap().threads = 2;
    assert!(matches!(
        world.remove::<Cloth>(flag),
        Err(Error::Reserved { .. })
    ));
    assert!(matches!(
        world.insert(flag, Rope),
        Err(Error::Reserved { .. })
    ));
    assert!(matches!(
        world.insert(plain, Rope),
        Err(Error::Reserved { .. })
    ));
    assert!(world.take::<Cloth>(flag).is_none());
    assert_eq!(world.get::<Cloth>(flag).unwrap().threads, 2);
    assert!(!world.has::<Rope>(flag) && !world.has::<Rope>(plain));
}

#[test]
fn a_component_on_the_wrong_kind_is_refused_and_nothing_changes() {
    let mut world = World::new();
    for entity in [world.spawn((Stone, Wet(false))), world.spawn(Wet(false))] {
        let error = world.insert(entity, (Wet(true), Fibre(1))).unwrap_err();
        assert!(matches!(error, Error::WrongKind { .. }));
        assert!(error.to_string().contains("Fibre"), "{error}");
        assert!(!world.has::<Fibre>(entity) && !world.get::<Wet>(entity).unwrap().0);
    }
    let rope = world.spawn(Rope);
    world.insert(rope, Fibre(3)).unwrap();
    assert_eq!(world.get::<Fibre>(rope).unwrap().0, 3);
}

#[test]
fn a_builder_with_two_kinds_or_a_misfit_spawns_nothing() {
    let mut world = World::new();
    assert!(
        EntityBuilder::new()
            .add(Rope)
            .add(Stone)
            .spawn(&mut world)
            .is_err()
    );
    assert!(
        EntityBuilder::new()
            .add(Stone)
            .add(Fibre(1))
            .spawn(&mut world)
            .is_err()
    );
    assert!(world.is_empty());
}

#[test]
fn a_command_that_breaks_a_kind_is_a_failure_of_its_system() {
    #[system(with(Stone))]
    fn weave(entity: Entity, mut commands: Commands) {
        commands.insert(entity, Fibre(1));
        commands.insert(entity, Wet(true));
    }

    let mut world = World::new();
    let stone = world.spawn(Stone);
    let error = world.run_system::<weave>(()).unwrap_err();
    assert_eq!(error.failures()[0].system(), "weave");
    assert!(!world.has::<Fibre>(stone) && world.has::<Wet>(stone));
}

#[test]
fn jobs_that_write_one_component_on_different_kinds_run_at_once() {
    #[resource(default)]
    #[derive(Default)]
    struct Place(Meeting);
    #[system]
    fn soak<K: Component>(_: &K, wet: &mut Wet, place: Res<Place>) {
        place.0.attend();
        wet.0 = true;
    }
    solver! { Rain { jobs { parallel { soak::<Rope>, soak::<Stone> } } } }

    let mut world = World::new();
    world.spawn((Rope, Wet(false)));
    world.spawn((Stone, Wet(false)));
    on_threads(2, || {
        let mut rain = Rain::new(&mut world).unwrap();
        rain.set_executor(Executor::Parallel);
        rain.update(&mut world).unwrap();
    });
    assert!(world.query::<&Wet>().into_iter().all(|wet| wet.0));
}
