//! Bevy: a `DynamicWorld`, as MessagePack with named fields. It makes no trial decode.

use crate::units::{Health, PartRefs, Position, Velocity, digest, parts};
use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::world::World;
use bevy_reflect::TypeRegistry;
use bevy_world_serialization::DynamicWorld;
use bevy_world_serialization::serde::{DynamicWorldSerializer, WorldDeserializer};
use serde::de::DeserializeSeed;
use std::any::TypeId;
use workloads::saves::units;
use workloads::{Checksum, Contender, Trial};

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, _: AssetPath<'static>) -> UntypedHandle {
        unreachable!("no component holds a handle")
    }
}

#[derive(Default)]
struct Game {
    world: World,
    file: Vec<u8>,
    loaded: World,
}

fn save_and_load(game: &mut Game, registry: &TypeRegistry) {
    let scene = DynamicWorld::from_world_with(&game.world, registry);
    let serializer = DynamicWorldSerializer::new(&scene, registry);
    rmp_serde::encode::write_named(&mut game.file, &serializer).expect("it is plain data");
    drop(scene);

    let reader = WorldDeserializer {
        type_registry: registry,
        load_from_path: &mut NoAssets,
    };
    let mut input = rmp_serde::Deserializer::from_read_ref(game.file.as_slice());
    let scene = reader.deserialize(&mut input).expect("it was just saved");
    let mut ids = EntityHashMap::with_capacity(scene.entities.len());
    (scene.write_to_world_with(&mut game.loaded, &mut ids, registry))
        .expect("all types are registered");
}

/// A scene's entities get new ids, so only the values are compared.
fn checksum(game: &mut Game) -> Checksum {
    let [saved, loaded] = [&mut game.world, &mut game.loaded]
        .map(|world| -> Checksum { world.query::<PartRefs>().iter(world).map(digest).sum() });
    assert!(loaded == saved, "the loaded world differs");
    loaded
}

/// Saves `count` units into a new `Vec`, and loads them into a new world. Both are dropped off the clock.
pub fn scenes(count: usize) -> Contender {
    Contender::peer("Bevy", "", move || {
        let mut registry = TypeRegistry::new();
        registry.register::<Position>();
        registry.register::<Velocity>();
        registry.register::<Health>();
        let mut game = Game::default();
        game.world.spawn_batch(units(count).map(parts));
        Trial::new(game, move |it| save_and_load(it, &registry), checksum)
            .prepared_by(|game| (game.file, game.loaded) = (Vec::new(), World::new()))
    })
}
