//! The declarations of components, resources, bundles and query data.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use ecs::Error;
use ecs::prelude::*;
use ecs_tests::{Log, sorted};

#[component]
#[derive(Debug, Default, PartialEq)]
struct Mass(u32);
#[derive(Component, Debug, Default, PartialEq)]
#[component(requires(Mass))]
struct Speed(u32);
#[component(requires(Speed))]
struct Rocket;
#[component]
#[derive(Debug, PartialEq)]
enum Mood {
    Calm,
    Angry { at: Entity },
}
#[component]
struct Slot<T>(T);
#[derive(Keyed)]
struct Sword;

#[test]
fn structs_enums_and_each_instance_of_a_generic_are_components_of_their_own() {
    let mut world = World::new();
    let calm = world.spawn((Mood::Calm, Slot(1_u8), Slot(2_u16), Slot(Sword)));
    let angry = world.spawn((
        Mood::Angry { at: calm },
        Slot([1.5_f32; 2]),
        Slot((3_u8, String::from("x"))),
        Slot(vec![Some(Mass(4))]),
        Slot(BTreeMap::from([(5_u8, Box::new(6_u8))])),
    ));
    assert_eq!(world.get(angry), Some(&Mood::Angry { at: calm }));
    assert_eq!(world.get::<Slot<u8>>(calm).unwrap().0, 1);
    assert_eq!(world.get::<Slot<u16>>(calm).unwrap().0, 2);
    assert!(world.has::<Slot<Sword>>(calm) && !world.has::<Slot<u32>>(calm));
    assert_eq!(world.get::<Slot<[f32; 2]>>(angry).unwrap().0, [1.5; 2]);
    assert!(!world.has::<Slot<[f32; 3]>>(angry));
}

#[test]
fn namesakes_in_two_modules_are_different_components() {
    mod other {
        #[ecs::component]
        pub struct Mass(pub u32);
    }
    #[system]
    fn copy(to: &mut Mass, from: &other::Mass) {
        to.0 = from.0;
    }
    let mut world = World::new();
    let entity = world.spawn((Mass(1), other::Mass(2)));
    world.run_system::<copy>(()).unwrap();
    assert_eq!(world.get(entity), Some(&Mass(2)));
}

#[test]
fn requirements_are_added_transitively_on_every_path() -> Result<(), Error> {
    #[system]
    fn launch(mut commands: Commands) {
        commands.spawn(Rocket);
    }
    let mut world = World::new();
    world.spawn(Rocket);
    world.spawn_batch([Rocket, Rocket]);
    EntityBuilder::new().add(Rocket).spawn(&mut world)?;
    let empty = world.spawn(());
    world.insert(empty, Rocket)?;
    world.run_system::<launch>(())?;
    let all = world.query::<(&Speed, &Mass)>();
    assert_eq!(Vec::from_iter(&all), [(&Speed(0), &Mass(0)); 6]);
    Ok(())
}

#[test]
fn a_requirement_never_replaces_a_value() -> Result<(), Error> {
    let mut world = World::new();
    let given = world.spawn((Rocket, Mass(7)));
    let had = world.spawn(Mass(8));
    world.insert(had, Rocket)?;
    assert_eq!(world.get(given), Some(&Mass(7)));
    assert_eq!(world.get(had), Some(&Mass(8)));
    Ok(())
}

#[test]
fn a_required_component_can_be_removed_and_returns_with_the_next_insertion() -> Result<(), Error> {
    let mut world = World::new();
    let entity = world.spawn(Speed(1));
    world.remove::<Mass>(entity)?;
    assert!(!world.has::<Mass>(entity));
    world.insert(entity, Speed(2))?;
    assert!(world.has::<Mass>(entity));
    Ok(())
}

#[test]
fn two_components_may_require_each_other() {
    #[component(requires(Yang))]
    #[derive(Default)]
    struct Yin;
    #[component(requires(Yin), sparse)]
    #[derive(Default)]
    struct Yang;
    let mut world = World::new();
    world.spawn(Yin);
    world.spawn(Yang);
    assert_eq!(world.query::<(&Yin, &Yang)>().count(), 2);
}

#[test]
fn a_read_only_component_can_be_inserted_replaced_and_removed() -> Result<(), Error> {
    #[component(read_only)]
    struct Serial(u32);
    let mut world = World::new();
    let entity = world.spawn(Serial(1));
    world.insert(entity, Serial(2))?;
    assert_eq!(world.query::<&Serial>().single()?.0, 2);
    world.remove::<Serial>(entity)?;
    assert!(!world.has::<Serial>(entity));
    Ok(())
}

#[test]
fn debug_is_found_by_itself_except_on_generics_which_state_it() {
    #[component(debug)]
    #[derive(Debug)]
    struct Shown<T>(T);
    let mut world = World::new();
    let entity = world.spawn((Mass(3), Shown(4_u8), Slot(5_u8)));
    let names = sorted(world.components_of(entity).map(|it| it.name()));
    let values = sorted(world.components_of(entity).map(|it| format!("{it:?}")));
    assert_eq!(names, ["Mass", "Shown<u8>", "Slot<u8>"]);
    assert_eq!(values, ["Mass(3)", "Shown(4)", "Slot<u8>"]);
}

#[derive(Bundle)]
struct Body {
    mass: Mass,
    speed: Speed,
}
#[derive(Bundle)]
struct Tagged<B: Bundle>(Mood, B);

#[test]
fn derived_bundles_nest_with_tuples_and_can_be_removed() -> Result<(), Error> {
    let mut world = World::new();
    let body = Body {
        mass: Mass(1),
        speed: Speed(2),
    };
    let entity = world.spawn(((), (Tagged(Mood::Calm, body), (Slot(3_u8),))));
    assert_eq!(world.components_of(entity).count(), 4);
    assert_eq!(world.get(entity), Some(&Speed(2)));
    world.remove::<Tagged<Body>>(entity)?;
    assert_eq!(world.components_of(entity).count(), 1);
    Ok(())
}

#[derive(QueryData)]
struct Moving<'a> {
    entity: Entity,
    speed: &'a mut Speed,
    mood: Option<&'a Mood>,
    rocket: Has<Rocket>,
}

#[test]
fn derived_query_data_serves_the_host_and_per_entity_systems() -> Result<(), Error> {
    #[system]
    fn boost(moving: Moving) {
        moving.speed.0 += 10 * u32::from(*moving.rocket) + u32::from(moving.mood.is_some());
    }
    let mut world = World::new();
    let rocket = world.spawn(Rocket);
    let calm = world.spawn((Speed(0), Mood::Calm));
    world.run_system::<boost>(())?;
    let found = world.query_mut::<Moving>().into_iter();
    assert_eq!(
        sorted(found.map(|it| (it.entity, it.speed.0))),
        sorted([(rocket, 10), (calm, 1)])
    );
    Ok(())
}

#[derive(Resource, Default)]
#[resource(default)]
struct Count<T: Keyed + Send + Sync + Default>(u32, PhantomData<T>);
#[configuration(default)]
#[derive(Default)]
struct Step(u32);

#[system]
fn add<T: Keyed + Send + Sync + Default>(mut count: ResMut<Count<T>>, step: Res<Step>) {
    count.0 += step.0;
}

#[solver_action]
fn speed_up(mut step: ResMut<Step>, mut log: ResMut<Log>) {
    step.0 += 1;
    log.note(step.0);
}

solver! { Counting { on_scheduling { speed_up } jobs { parallel { add::<u8>, add::<u16> } } } }

#[test]
fn a_solver_creates_default_resources_only_where_they_are_absent() -> Result<(), Error> {
    let mut world = World::new();
    world.insert_resource(Count::<u8>(100, PhantomData));
    Counting::new(&mut world)?.update(&mut world)?;
    assert_eq!(world.resource::<Count<u8>>().unwrap().0, 101);
    assert_eq!(world.resource::<Count<u16>>().unwrap().0, 1);
    Ok(())
}

#[test]
fn actions_and_the_host_may_change_a_configuration() -> Result<(), Error> {
    let mut world = World::new();
    let mut game = Counting::new(&mut world)?;
    game.update(&mut world)?;
    world.resource_mut::<Step>().unwrap().0 = 10;
    game.update(&mut world)?;
    assert_eq!(Log::take(&mut world), "1 11");
    assert_eq!(world.resource::<Count<u8>>().unwrap().0, 12);
    Ok(())
}
