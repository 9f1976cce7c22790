//! Large values take a few copies of stack in any build, as they do in `Vec::push`.

use ecs::prelude::*;

const SIZE: usize = 1 << 20;

/// Runs `run` on a stack with room for eight values. Making one and pushing it onto a `Vec` takes three.
fn on_a_small_stack(run: impl FnOnce(&mut World) + Send) -> World {
    let mut world = World::new();
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(8 * SIZE + SIZE / 2);
        thread.spawn_scoped(scope, || run(&mut world)).unwrap();
    });
    world
}

#[component]
#[derive(Clone)]
struct Chunk([u8; SIZE]);
#[component(sparse)]
struct Overlay([u8; SIZE]);
#[resource]
struct Atlas([u8; SIZE]);
#[event]
struct Picture([u8; SIZE]);

#[system]
fn spawn(mut commands: Commands) {
    commands.spawn(Chunk([7; SIZE]));
}

#[system]
fn insert(mut commands: Commands) {
    let entity = commands.spawn(());
    commands.insert(entity, Chunk([7; SIZE]));
}

#[component(on_insert = load)]
struct Loader;

fn load(_: &Loader, entity: Entity, commands: &mut Commands) {
    commands.insert(entity, Chunk([7; SIZE]));
}

#[test]
fn a_large_component_arrives_by_every_road() {
    let roads: [fn(&mut World); 8] = [
        |world| _ = world.spawn(Chunk([7; SIZE])),
        |world| _ = world.spawn_batch((0..1).map(|_| Chunk([7; SIZE]))),
        |world| _ = EntityBuilder::new().add(Chunk([7; SIZE])).spawn(world),
        |world| {
            let entity = world.spawn(());
            world.insert(entity, Chunk([7; SIZE])).unwrap();
        },
        |world| {
            let entity = world.spawn(());
            world
                .entity_mut(entity)
                .unwrap()
                .insert(Chunk([7; SIZE]))
                .unwrap();
        },
        |world| world.run_system::<spawn>(()).unwrap(),
        |world| world.run_system::<insert>(()).unwrap(),
        |world| _ = world.spawn(Loader),
    ];
    for road in roads {
        let world = on_a_small_stack(road);
        assert_eq!(world.query::<&Chunk>().single().unwrap().0[SIZE - 1], 7);
    }
}

#[test]
fn a_large_sparse_component_is_replaced_taken_and_removed() {
    fn overlay(world: &mut World, entity: Entity, byte: u8) {
        world.insert(entity, Overlay([byte; SIZE])).unwrap();
    }
    fn take(world: &mut World, entity: Entity) -> Option<u8> {
        world
            .take::<Overlay>(entity)
            .as_ref()
            .map(|it| it.0[SIZE - 1])
    }
    let world = on_a_small_stack(|world| {
        let [a, b] = [(); 2].map(|()| world.spawn(()));
        for (entity, byte) in [(a, 1), (b, 2), (a, 3)] {
            overlay(world, entity, byte);
        }
        assert_eq!(take(world, a), Some(3));
        world.remove::<Overlay>(b).unwrap();
    });
    assert_eq!(world.query::<&Overlay>().count(), 0);
}

#[test]
fn a_large_resource_or_event_arrives_by_every_road() {
    #[system]
    fn pack(mut commands: Commands) {
        commands.insert_resource(Atlas([7; SIZE]));
    }
    #[system]
    fn post(mut commands: Commands) {
        commands.send(Picture([7; SIZE]));
    }
    #[system]
    fn shoot(mut pictures: EventWriter<Picture>) {
        pictures.send(Picture([7; SIZE]));
    }
    let resources: [fn(&mut World); 2] = [
        |world| (0..2).for_each(|_| world.insert_resource(Atlas([7; SIZE]))),
        |world| world.run_system::<pack>(()).unwrap(),
    ];
    for road in resources {
        assert_eq!(
            on_a_small_stack(road).resource::<Atlas>().unwrap().0[SIZE - 1],
            7
        );
    }
    let events: [fn(&mut World); 3] = [
        |world| world.send(Picture([7; SIZE])),
        |world| world.run_system::<post>(()).unwrap(),
        |world| world.run_system::<shoot>(()).unwrap(),
    ];
    for road in events {
        let mut world = on_a_small_stack(road);
        let mut pictures = world.event_reader::<Picture>();
        assert_eq!(pictures.read(&world).next().unwrap().0[SIZE - 1], 7);
    }
}
